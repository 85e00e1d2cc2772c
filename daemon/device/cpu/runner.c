#include "daemon/device/cpu/runner.h"

#include "protocol/limits.h"
#include "protocol/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <xmmintrin.h>

enum {
    /* Only the pages that records reach are ever touched. */
    RECORD_SPACE_BYTES = 4 * MIB,
    /* Round to nearest, keep denormals, and trap nothing: Java's arithmetic. */
    DEFAULT_MXCSR = 0x1F80
};

static_assert(MAX_ARGUMENTS <= X86_MAX_ARGUMENTS, "a launch must hold every argument");
static_assert(DEVICE_THREAD_STACK_BYTES >= 2 * X86_MAX_FRAME_BYTES, "a stack must hold a frame");

uint64_t blocks_per_row(const device_run *run) {
    return ((uint64_t)run->width + BLOCK_ITEMS - 1) / BLOCK_ITEMS;
}

void cpu_runner_begin(cpu_runner *self, const device_run *run, uint8_t *heap) {
    const compiled_kernel *kernel = run->program->kernel;
    size_t block_bytes = BLOCK_ITEMS * MAX(kernel->max_record_bytes, sizeof(deopt_record));
    size_t wanted = MAX(block_bytes, (size_t)RECORD_SPACE_BYTES);
    if (self->record_space_bytes < wanted) {
        free(self->record_space);
        self->record_space = must_exist(malloc(wanted));
        self->record_space_bytes = wanted;
    }
    self->slice_items = (uint32_t)(wanted / block_bytes * BLOCK_ITEMS);
    self->run = run;
    self->launch.heap = heap;
    memcpy(self->launch.arguments, run->arguments, kernel->argument_count * sizeof(uint64_t));
    _mm_setcsr(DEFAULT_MXCSR);
}

static bool is_cancelled(const cpu_runner *self) {
    return atomic_load_explicit(&self->launch.cancel, memory_order_relaxed);
}

/* Returns the first work item that the function did not run. */
static int64_t call(cpu_runner *self, x86_function *function, int64_t next, int64_t end) {
    self->launch.next = (int32_t)next;
    self->launch.end = (int32_t)end;
    function(&self->launch);
    return self->launch.next;
}

/* Alternates between the versions. While the optimistic one declines at once, the exact one gets
 * twice as much each time, so a kernel whose assumptions never hold loses next to nothing. */
static void run_slice(cpu_runner *self, int64_t next, int64_t end) {
    const cpu_program *program = (const cpu_program *)self->run->program;
    int64_t lanes = program->base.kernel->optimistic.lanes;
    int64_t exact_items = 0;
    while (next < end && !is_cancelled(self)) {
        int64_t exact_end = end;
        if (program->optimistic && end - next >= lanes) {
            int64_t reached = call(self, program->optimistic, next, end);
            if (reached >= end || is_cancelled(self)) {
                return;
            }
            exact_items = reached == next && exact_items ? 2 * exact_items : lanes;
            next = reached;
            exact_end = MIN(end, next + exact_items);
        }
        call(self, program->exact, next, exact_end);
        next = exact_end;
    }
}

bool cpu_runner_run_blocks(cpu_runner *self, uint64_t first, uint64_t end, rpc_error *error) {
    const device_run *run = self->run;
    uint64_t row_blocks = blocks_per_row(run);
    uint64_t y = first / row_blocks;
    uint64_t column = first % row_blocks;
    record_batch batch = {0};
    for (uint64_t left = end - first; left > 0 && !is_cancelled(self);) {
        uint64_t blocks = MIN(MIN(left, row_blocks - column), self->slice_items / BLOCK_ITEMS);
        uint64_t end_x = MIN((column + blocks) * BLOCK_ITEMS, run->width);
        self->launch.y = (int32_t)y;
        self->launch.records = self->record_space;
        run_slice(self, (int64_t)(column * BLOCK_ITEMS), (int64_t)end_x);

        size_t record_bytes = (size_t)(self->launch.records - self->record_space);
        if (record_bytes > 0 && !is_cancelled(self)) {
            record_batch_append(&batch, run->program->kernel, self->record_space, record_bytes,
                                y * run->width);
        }
        left -= blocks;
        column += blocks;
        if (column == row_blocks) {
            column = 0;
            y++;
        }
    }
    return record_list_add(run->records, &batch, error);
}
