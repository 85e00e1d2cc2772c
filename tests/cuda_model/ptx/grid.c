/* Threads take turns, as those of a warp may since Volta. A turn ends at an atomic, a fence or a
 * volatile access, or after some back edges, so a thread that waits lets the others go on. */
#include "tests/cuda_model/ptx/grid.h"

#include "tests/cuda_model/ptx/handlers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RESIDENT_THREADS = 16,
    BACK_EDGES_PER_TURN = 1000,
};

const instruction *thread_fault(thread *self, const instruction *at, cuda_result result,
                                const char *format, ...) {
    char reason[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    const word *registers = self->registers;
    self->grid->result = refuse(result, "%s, at line %u, in thread %u of block (%u, %u)", reason,
                                at->line, registers[REGISTER_TID].u32,
                                registers[REGISTER_CTAID].u32, registers[REGISTER_CTAID + 1].u32);
    return NULL;
}

const instruction *run_jump(const instruction *at, word *registers, thread *self) {
    const instruction *target = at + at->offset;
    if (at->offset <= 0 && --self->patience == 0) {
        return target;
    }
    CONTINUE_AT(target);
}

const instruction *run_jump_if(const instruction *at, word *registers, thread *self) {
    if (registers[at->a].pred) {
        return run_jump(at, registers, self);
    }
    CONTINUE_AT(at + 1);
}

const instruction *run_jump_unless(const instruction *at, word *registers, thread *self) {
    if (!registers[at->a].pred) {
        return run_jump(at, registers, self);
    }
    CONTINUE_AT(at + 1);
}

const instruction *run_indexed_jump(const instruction *at, word *registers, thread *self) {
    uint32_t index = registers[at->a].u32;
    if (index >= at->c) {
        return thread_fault(self, at, CUDA_ERROR_INVALID_PC, "branch %u of %u", index, at->c);
    }
    CONTINUE_AT(at + 1 + index);
}

// NOLINTBEGIN(readability-non-const-parameter)
const instruction *run_yield(const instruction *at, word *registers, thread *self) {
    (void)registers, (void)self;
    return at + 1;
}

const instruction *run_exit(const instruction *at, word *registers, thread *self) {
    (void)at, (void)registers, (void)self;
    return NULL;
}

const instruction *run_trap(const instruction *at, word *registers, thread *self) {
    (void)registers;
    return thread_fault(self, at, CUDA_ERROR_LAUNCH_FAILED, "trap");
}
// NOLINTEND(readability-non-const-parameter)

/* Counts down through the threads of a block and then the blocks, so that nothing can rely on the
 * first coming first. The six digits are tid and ctaid. */
typedef struct countdown {
    uint32_t digits[6];
    uint32_t limits[6];
    bool is_over;
} countdown;

static void count_down(countdown *self) {
    for (int i = 0; i < 6; i++) {
        if (self->digits[i]-- > 0) {
            return;
        }
        self->digits[i] = self->limits[i] - 1;
    }
    self->is_over = true;
}

/* A thread inherits the registers and local memory of the last in its place, and the first junk. */
static void start_thread(thread *self, grid *owner, countdown *place) {
    const program *code = owner->program;
    if (!self->registers) {
        self->grid = owner;
        self->registers = allocate(code->register_count * sizeof(word));
        memcpy(self->registers, code->registers, code->register_count * sizeof(word));
        self->local = memset(allocate(code->local_bytes), (uint8_t)JUNK, code->local_bytes);
    }
    for (int axis = 0; axis < 3; axis++) {
        self->registers[REGISTER_TID + axis].u64 = place->digits[axis];
        self->registers[REGISTER_NTID + axis].u64 = place->limits[axis];
        self->registers[REGISTER_CTAID + axis].u64 = place->digits[3 + axis];
        self->registers[REGISTER_NCTAID + axis].u64 = place->limits[3 + axis];
    }
    self->next = code->code;
    count_down(place);
}

cuda_result grid_run(grid *self) {
    if (self->program->uses_read_only_cache) {
        self->written_mark = address_space_take_marks();
        self->cached_mark = self->written_mark + 1;
    }
    countdown place = {0};
    for (int i = 0; i < 6; i++) {
        place.limits[i] = i < 3 ? self->block_threads[i] : self->blocks[i - 3];
        place.digits[i] = place.limits[i] - 1;
    }

    thread threads[RESIDENT_THREADS] = {0};
    uint32_t running = 0;
    for (uint32_t turn = 0; self->result == CUDA_SUCCESS && (running > 0 || !place.is_over);) {
        thread *current = &threads[turn % RESIDENT_THREADS];
        if (!current->next && place.is_over) {
            turn++;
            continue;
        }
        if (!current->next) {
            start_thread(current, self, &place);
            running++;
        }
        current->patience = BACK_EDGES_PER_TURN;
        current->next = current->next->run(current->next, current->registers, current);
        if (current->next) {
            turn++;
        } else {
            running--;
        }
    }
    for (int i = 0; i < RESIDENT_THREADS; i++) {
        free(threads[i].registers);
        free(threads[i].local);
    }
    return self->result;
}
