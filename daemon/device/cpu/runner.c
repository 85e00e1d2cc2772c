#include "daemon/device/cpu/runner.h"

#include "protocol/limits.h"
#include "protocol/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <x86intrin.h>

enum {
    /* Only the pages that records reach are ever touched. */
    RECORD_SPACE_BYTES = 4 * MIB,
    /* Records with stacks are large, so a batch is held to the budget before its chunk is done. */
    FULL_BATCH_BYTES = 4 * MIB,
    /* A first-level cache's sets repeat with each page. Five lines more than whole pages between
     * stacks gives each lane's innermost frame a set of its own. */
    SET_PERIOD_BYTES = 4 * KIB,
    STACK_SKEW_BYTES = 5 * 64,
    /* What each version runs in a round of their contest. */
    ROUND_ITEMS = 64,
    /* Round to nearest, keep denormals, and trap nothing: Java's arithmetic. */
    DEFAULT_MXCSR = 0x1F80
};

static_assert((int)MAX_LAUNCH_ARGUMENTS <= X86_MAX_ARGUMENTS, "a launch must hold every argument");
static_assert(DEVICE_THREAD_STACK_BYTES >= 2 * X86_MAX_FRAME_BYTES, "a stack must hold a frame");

uint64_t block_items(const device_run *run) {
    const compiled_kernel *kernel = run->program->kernel;
    return MAX(kernel->exact.lanes, kernel->optimistic.lanes);
}

uint64_t blocks_per_row(const device_run *run) {
    return (run->width + block_items(run) - 1) / block_items(run);
}

static bool take_stacks(cpu_runner *self, stack_space *space, rpc_error *error) {
    uint64_t bytes = roundup((uint64_t)self->run->stack_bytes, SET_PERIOD_BYTES) + STACK_SKEW_BYTES;
    /* A header must be readable at a stack's very end, where its frames start. */
    self->stack_area = stack_space_take(space, STACK_COUNT * bytes + sizeof(heap_header), error);
    if (self->stack_area) {
        self->stacks = (stack_plan){.base = (uint32_t)units_of_bytes(self->stack_area->offset),
                                    .units = (uint32_t)units_of_bytes(bytes),
                                    .mask = STACK_COUNT - 1};
    }
    return self->stack_area != NULL;
}

/* The next work item to have a stack overwrites it, so records with stacks are drained before. */
static void reserve_record_space(cpu_runner *self) {
    const cpu_program *program = (const cpu_program *)self->run->program;
    size_t block_bytes =
        block_items(self->run) * MAX(program->base.kernel->max_record_bytes, sizeof(deopt_record));
    size_t wanted = MAX(block_bytes, (size_t)RECORD_SPACE_BYTES);
    if (self->record_space_bytes < wanted) {
        free(self->record_space);
        self->record_space = must_exist(malloc(wanted));
        self->record_space_bytes = wanted;
    }
    self->slice_items = program->records_stacks
                            ? STACK_COUNT
                            : (uint32_t)(wanted / block_bytes * block_items(self->run));
}

bool cpu_runner_begin(cpu_runner *self, const device_run *run, stack_space *space,
                      rpc_error *error) {
    const compiled_kernel *kernel = run->program->kernel;
    self->run = run;
    self->stacks = (stack_plan){0};
    if (kernel->layout.needs_stack && !take_stacks(self, space, error)) {
        return false;
    }
    reserve_record_space(self);
    self->launch.heap = space->host.heap;
    memcpy(self->launch.arguments, run->arguments, kernel->argument_count * sizeof(uint64_t));
    append_hidden_arguments(self->launch.arguments, kernel, run->graph.globals, self->stacks);
    _mm_setcsr(DEFAULT_MXCSR);
    return true;
}

void cpu_runner_end(cpu_runner *self, stack_space *space) {
    if (self->stack_area) {
        stack_space_give_back(space, self->stack_area);
        self->stack_area = NULL;
    }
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
static void run_items(cpu_runner *self, bool scalar, int64_t next, int64_t end) {
    const cpu_program *program = (const cpu_program *)self->run->program;
    x86_function *optimistic = scalar ? program->scalar : program->optimistic;
    int64_t lanes = scalar ? 1 : program->base.kernel->optimistic.lanes;
    int64_t exact_items = 0;
    while (next < end && !is_cancelled(self)) {
        int64_t exact_end = end;
        if (optimistic && end - next >= lanes) {
            int64_t reached = call(self, optimistic, next, end);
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

/* Runs a round of the contest on the first items, and returns the first that is left. */
static int64_t run_round(cpu_runner *self, cpu_program *program, int64_t next, int64_t end) {
    int64_t lanes = program->base.kernel->optimistic.lanes;
    int64_t share = MIN(ROUND_ITEMS, (end - next) / (2 * lanes) * lanes);
    if (share == 0) {
        return next;
    }
    bool scalar = contest_scalar_goes_first(&program->contest);
    uint64_t ticks[2];
    uint64_t now = __rdtsc();
    for (int turn = 0; turn < 2; turn++, scalar = !scalar, next += share) {
        run_items(self, scalar, next, next + share);
        ticks[scalar] = __rdtsc() - now;
        now += ticks[scalar];
    }
    contest_record(&program->contest, ticks[false], ticks[true], now);
    return next;
}

static void run_slice(cpu_runner *self, int64_t next, int64_t end) {
    cpu_program *program = (cpu_program *)self->run->program;
    for (int64_t before = -1; program->scalar && next > before && !is_cancelled(self) &&
                              contest_is_due(&program->contest, __rdtsc());) {
        before = next;
        next = run_round(self, program, next, end);
    }
    run_items(self, contest_favours_scalar(&program->contest), next, end);
}

static bool drain(cpu_runner *self, record_batch *batch, rpc_error *error) {
    const device_run *run = self->run;
    raw_records raw = {.bytes = self->record_space,
                       .size = (size_t)(self->launch.records - self->record_space),
                       .y = (uint32_t)self->launch.y,
                       .row_start = (uint64_t)self->launch.y * run->width,
                       .heap = self->launch.heap,
                       .stacks = self->stacks};
    if (!record_batch_append(batch, run->program->kernel, &raw)) {
        free(batch->bytes);
        return rpc_fail(error, RPC_INTERNAL, "a work item deoptimized with a corrupt stack");
    }
    return batch->size < FULL_BATCH_BYTES || record_list_add(run->records, batch, error);
}

static bool run_row(cpu_runner *self, int64_t next, int64_t end, record_batch *batch,
                    rpc_error *error) {
    for (; next < end && !is_cancelled(self); next += self->slice_items) {
        if (record_list_is_full(self->run->records, batch)) {
            uint64_t row = (uint64_t)self->launch.y * self->run->width;
            record_batch_skip(batch, self->run->program->kernel, row + next, row + end);
            break;
        }
        self->launch.records = self->record_space;
        run_slice(self, next, MIN(end, next + self->slice_items));
        bool has_records = self->launch.records != self->record_space && !is_cancelled(self);
        if (has_records && !drain(self, batch, error)) {
            return false;
        }
    }
    return true;
}

bool cpu_runner_run_blocks(cpu_runner *self, uint64_t first, uint64_t end, rpc_error *error) {
    const device_run *run = self->run;
    uint64_t row_blocks = blocks_per_row(run);
    uint64_t y = first / row_blocks;
    uint64_t column = first % row_blocks;
    record_batch batch = {0};
    for (uint64_t left = end - first; left > 0 && !is_cancelled(self); y++, column = 0) {
        uint64_t blocks = MIN(left, row_blocks - column);
        uint64_t end_x = MIN((column + blocks) * block_items(run), run->width);
        self->launch.y = (int32_t)y;
        if (!run_row(self, (int64_t)(column * block_items(run)), (int64_t)end_x, &batch, error)) {
            return false;
        }
        left -= blocks;
    }
    return record_list_add(run->records, &batch, error);
}
