/* Launches and occupancy, with the limits of compute capability 8.0. */
#include "tests/cuda_model/driver/modules.h"
#include "tests/cuda_model/driver/streams.h"
#include "tests/cuda_model/ptx/grid.h"
#include "tests/cuda_model/settings.h"

#include <pmmintrin.h>
#include <string.h>
#include <sys/param.h>

enum {
    ATTRIBUTE_LOCAL_SIZE_BYTES = 3,
    ATTRIBUTE_NUM_REGS = 4,
    CLAIMED_REGISTERS = 32, /* nothing allocates them, and so few never limit occupancy */
    WARP_THREADS = 32,
    MAX_RESIDENT_WARPS = 64,
    MAX_RESIDENT_BLOCKS = 32,
    MAX_BLOCK_Z = 64,
    MAX_GRID_Y_OR_Z = 65535,
};

cuda_result cuFuncGetAttribute(int *value, int attribute, kernel *function) {
    NEED_OWN(function);
    NEED(attribute == ATTRIBUTE_LOCAL_SIZE_BYTES || attribute == ATTRIBUTE_NUM_REGS);
    *value =
        attribute == ATTRIBUTE_NUM_REGS ? CLAIMED_REGISTERS : (int)function->program->local_bytes;
    return CUDA_SUCCESS;
}

cuda_result cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, kernel *function,
                                                        int block_threads, size_t shared_bytes) {
    NEED_OWN(function);
    NEED(block_threads > 0 && block_threads <= MAX_BLOCK_THREADS && shared_bytes == 0);
    int warps = 1 + (block_threads - 1) / WARP_THREADS;
    *blocks = MIN(MAX_RESIDENT_WARPS / warps, MAX_RESIDENT_BLOCKS);
    return CUDA_SUCCESS;
}

cuda_result cuOccupancyMaxPotentialBlockSize(int *least_blocks, int *block_threads,
                                             kernel *function, size_t (*shared_bytes_of)(int),
                                             size_t shared_bytes, int most_threads) {
    NEED_OWN(function);
    NEED(!shared_bytes_of && most_threads >= 0);
    int allowed = (int)function->program->max_block_threads;
    *block_threads = most_threads ? MIN(most_threads, allowed) : allowed;
    TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor(least_blocks, function, *block_threads,
                                                    shared_bytes));
    *least_blocks *= MULTIPROCESSORS;
    return CUDA_SUCCESS;
}

typedef struct launch {
    task task;
    grid grid;
} launch;

static cuda_result run_launch(task *self) {
    static _Atomic uint64_t launches;
    const settings *asked = model_settings();
    bool is_faulty = ++launches == asked->faulty_turn;
    if (is_faulty && asked->fault == FAULT_MEMORY) {
        return CUDA_ERROR_ILLEGAL_ADDRESS;
    }
    if (is_faulty && asked->fault == FAULT_ECC) {
        return CUDA_ERROR_ECC_UNCORRECTABLE;
    }
    bool flushes = asked->fault == FAULT_FLUSH_DENORMALS;
    _mm_setcsr(_MM_MASK_MASK | (flushes ? _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON : 0));
    return grid_run(&((launch *)self)->grid);
}

cuda_result cuLaunchKernel(kernel *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                           unsigned block_x, unsigned block_y, unsigned block_z,
                           unsigned shared_bytes, stream *queue, void **parameters, void **extra) {
    NEED_OWN(function);
    const program *code = function->program;
    NEED(grid_x > 0 && grid_y > 0 && grid_z > 0 && block_x > 0 && block_y > 0 && block_z > 0);
    NEED(grid_x <= INT32_MAX && grid_y <= MAX_GRID_Y_OR_Z && grid_z <= MAX_GRID_Y_OR_Z);
    NEED(block_x <= MAX_BLOCK_THREADS && block_y <= MAX_BLOCK_THREADS && block_z <= MAX_BLOCK_Z);
    NEED(block_x * block_y * block_z <= code->max_block_threads);
    NEED(shared_bytes == 0 && !extra && (parameters || code->parameter_count == 0));

    launch *job = NEW(
        launch, {.run = run_launch},
        {code, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, .gpu = current_context->gpu});
    for (uint32_t i = 0; parameters && i < code->parameter_count; i++) {
        memcpy(job->grid.parameters + code->parameters[i].offset, parameters[i],
               code->parameters[i].bytes);
    }
    return stream_submit(queue, &job->task);
}
