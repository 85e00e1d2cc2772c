#include "daemon/device/cuda/card.h"

#include "compiler/ptx/launch.h"
#include "cuda/completion.h"
#include "cuda/context.h"
#include "cuda/disposal.h"
#include "cuda/pinning.h"
#include "protocol/memory.h"

#include <stdalign.h>
#include <stdlib.h>
#include <sys/param.h>

/* Pinning is slow, so a channel does it once. */
typedef struct mapped_block {
    pinned_block pinned;
    gpu_flags flags;
} mapped_block;

typedef struct nvidia_channel {
    gpu_channel base;
    CUstream stream;
    cuda_completion copies[STAGING_COUNT];
    cuda_completion kernel;
    alignas(gpu_launch) char launch[MAX_LAUNCH_BYTES]; /* which the driver copies */
} nvidia_channel;

typedef struct nvidia_card {
    gpu_card base;
    _Atomic(nvidia_channel *) unfinished; /* what an attempt to open a channel has left */
} nvidia_card;

static uint8_t *nvidia_allocate(gpu_card *card, size_t bytes, rpc_error *error) {
    (void)card;
    CUdeviceptr memory = 0;
    cuda_context_enter();
    CUresult status = cuda.allocate(&memory, bytes);
    if (status == CUDA_ERROR_OUT_OF_MEMORY && cuda_dispose_now()) {
        status = cuda.allocate(&memory, bytes);
    }
    if (status == CUDA_ERROR_OUT_OF_MEMORY ||
        !cuda_check(status, "allocate device memory", error)) {
        return NULL;
    }
    return (uint8_t *)(uintptr_t)memory; /* NOLINT(performance-no-int-to-ptr) */
}

static void nvidia_free(gpu_card *card, uint8_t *memory) {
    (void)card;
    cuda_discard_memory((uintptr_t)memory);
}

static bool have_stream(nvidia_channel *self, rpc_error *error) {
    return self->stream || cuda_check(cuda.stream_create(&self->stream, CU_STREAM_NON_BLOCKING),
                                      "create a stream on the GPU", error);
}

static bool have_events(nvidia_channel *self, rpc_error *error) {
    for (cuda_completion *each = self->copies; each < self->copies + STAGING_COUNT; each++) {
        if (!cuda_completion_prepare(each, error)) {
            return false;
        }
    }
    return cuda_completion_prepare(&self->kernel, error);
}

static bool map_host_memory(nvidia_channel *self, rpc_error *error) {
    void *memory = NULL;
    CUdeviceptr mapped = 0;
    if (!cuda_check(cuda.host_allocate(&memory, sizeof(mapped_block), CU_MEMHOSTALLOC_DEVICEMAP),
                    "allocate pinned host memory", error)) {
        return false;
    }
    cuda_require(cuda.host_get_device_pointer(&mapped, memory, 0), "map host memory for the GPU");
    mapped_block *block = memory;
    self->base.pinned = &block->pinned;
    self->base.flags = &block->flags;
    self->base.flags_address = mapped + offsetof(mapped_block, flags);
    return true;
}

/* Giving parts back could wait for a kernel, so the next attempt goes on where this one failed. */
static gpu_channel *nvidia_open_channel(gpu_card *card, rpc_error *error) {
    nvidia_card *owner = (nvidia_card *)card;
    nvidia_channel *self = atomic_exchange(&owner->unfinished, NULL);
    self = self ? self : allocate(1, sizeof *self);
    self->base.card = card;
    self->base.launch = (gpu_launch *)self->launch;
    cuda_context_enter();
    if (have_stream(self, error) && have_events(self, error) && map_host_memory(self, error)) {
        return &self->base;
    }
    free(atomic_exchange(&owner->unfinished, self));
    return NULL;
}

static CUresult enqueue(gpu_copy copy, CUstream stream) {
    if (copy.direction == COPY_TO_DEVICE) {
        return cuda.copy_to_device((uintptr_t)copy.to, copy.from, copy.bytes, stream);
    }
    if (copy.direction == COPY_TO_HOST) {
        return cuda.copy_to_host(copy.to, (uintptr_t)copy.from, copy.bytes, stream);
    }
    return cuda.copy_on_device((uintptr_t)copy.to, (uintptr_t)copy.from, copy.bytes, stream);
}

static void nvidia_start_copy(gpu_channel *channel, size_t turn, gpu_copy copy) {
    nvidia_channel *self = (nvidia_channel *)channel;
    cuda_context_enter();
    cuda_require(enqueue(copy, self->stream), "start a copy on the GPU");
    cuda_completion_record(&self->copies[turn], self->stream);
}

static void nvidia_await_copy(gpu_channel *channel, size_t turn) {
    cuda_completion_await(&((nvidia_channel *)channel)->copies[turn]);
}

/* A range too small to fill the GPU is spread over as many blocks as one that does. A row is then
 * cut evenly, since a block never spans two and its idle threads take up room. */
uint32_t choose_block_size(const cuda_module *module, slice items) {
    uint64_t row_warps = howmany((uint64_t)items.width, PTX_WARP_LANES);
    uint64_t spread = howmany(row_warps * items.height, (uint64_t)MAX(module->blocks_that_fill, 1));
    uint64_t most_warps = MIN(spread, (uint64_t)MAX(module->block_size / PTX_WARP_LANES, 1));
    uint64_t row_blocks = howmany(row_warps, most_warps);
    return (uint32_t)howmany(row_warps, row_blocks) * PTX_WARP_LANES;
}

/* A launch is refused if there is no memory for the kernel's spills, which harms nothing. */
static bool nvidia_launch(gpu_channel *channel, const device_program *program, slice items,
                          rpc_error *error) {
    nvidia_channel *self = (nvidia_channel *)channel;
    const cuda_module *module = &((const nvidia_program *)program)->module;
    uint32_t block_size = choose_block_size(module, items);
    void *parameters[] = {self->launch};
    cuda_context_enter();
    cuda_note_kernel_start();
    bool has_started =
        cuda_check(cuda.launch(module->kernel, howmany(items.width, block_size), items.height, 1,
                               block_size, 1, 1, 0, self->stream, parameters, NULL),
                   "launch the kernel", error);
    if (has_started) {
        cuda_completion_record(&self->kernel, self->stream);
        cuda_completion_await(&self->kernel);
    }
    cuda_note_kernel_end();
    return has_started;
}

gpu_card *nvidia_card_create(uint64_t memory_bytes) {
    static const gpu_operations operations = {.allocate = nvidia_allocate,
                                              .free = nvidia_free,
                                              .open_channel = nvidia_open_channel,
                                              .reaches = cuda_pin_range_at,
                                              .start_copy = nvidia_start_copy,
                                              .await_copy = nvidia_await_copy,
                                              .launch = nvidia_launch};
    nvidia_card *self = allocate(1, sizeof *self);
    self->base = (gpu_card){&operations, memory_bytes};
    return &self->base;
}
