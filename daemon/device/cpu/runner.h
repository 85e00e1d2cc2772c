/* One thread's part in a run: it calls the kernel's versions and drains their deopt records.
 *
 * A runner owns its launch block and its record space, and is reused from run to run. It borrows
 * its work items' stacks for the length of one. */
#pragma once

#include "compiler/x86/launch.h"
#include "daemon/device/cpu/contest.h"
#include "daemon/device/cpu/stack_space.h"

/* Work is handed out in blocks, so that only a row's last group of lanes can be partial. A block
 * is one of the kernel's widest groups, and lies in one row. Blocks are numbered along each row in
 * turn. */
enum {
    /* A thread's stacks: one for each lane of the widest group. */
    STACK_COUNT = 16
};

typedef struct cpu_program {
    device_program base;
    uint8_t *code;
    x86_function *exact;
    x86_function *optimistic; /* may be NULL */
    x86_function *scalar;     /* likewise */
    contest contest;
    bool records_stacks; /* whether any site has_stack */

    /* How long a block has taken lately. Zero until the program has run. */
    atomic_uint_fast64_t block_nanoseconds;
} cpu_program;

/* A zeroed runner is ready to begin. */
typedef struct cpu_runner {
    x86_launch launch;
    const device_run *run;
    uint8_t *record_space;
    size_t record_space_bytes;
    uint32_t slice_items;   /* as many as can run before their records must be drained */
    stack_area *stack_area; /* NULL if the kernel needs none */
    stack_plan stacks;
} cpu_runner;

uint64_t block_items(const device_run *run);
uint64_t blocks_per_row(const device_run *run);

/* Prepares the runner and the calling thread, and leaves `launch.cancel` alone. It returns false as
 * stack_space_take returns NULL. */
bool cpu_runner_begin(cpu_runner *self, const device_run *run, stack_space *space,
                      rpc_error *error);
void cpu_runner_end(cpu_runner *self, stack_space *space);

/* Runs the blocks from `first` up to `end`, unless `launch.cancel` is set meanwhile. Fails if their
 * records do not fit the run's list, or come with stacks that make no sense. */
bool cpu_runner_run_blocks(cpu_runner *self, uint64_t first, uint64_t end, rpc_error *error);
