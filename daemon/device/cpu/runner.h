/* One thread's part in a run: it calls the kernel's two versions and drains their deopt records.
 *
 * A runner owns its launch block and its record space, and is reused from run to run. */
#pragma once

#include "compiler/x86/launch.h"
#include "daemon/device/device.h"

/* Work is handed out in blocks, so that only a row's last group of lanes can be partial. A block
 * lies in one row. Blocks are numbered along each row in turn. */
enum {
    BLOCK_ITEMS = 64
};

typedef struct cpu_program {
    device_program base;
    uint8_t *code;
    x86_function *exact;
    x86_function *optimistic; /* may be NULL */

    /* How long a block has taken lately. Zero until the program has run. */
    atomic_uint_fast64_t block_nanoseconds;
} cpu_program;

/* A zeroed runner is ready to begin. */
typedef struct cpu_runner {
    x86_launch launch;
    const device_run *run;
    uint8_t *record_space;
    size_t record_space_bytes;
    uint32_t slice_items; /* as many as the record space is sure to hold records for */
} cpu_runner;

uint64_t blocks_per_row(const device_run *run);

/* Prepares the runner and the calling thread. It leaves `launch.cancel` alone. */
void cpu_runner_begin(cpu_runner *self, const device_run *run, uint8_t *heap);

/* Runs the blocks from `first` up to `end`, unless `launch.cancel` is set meanwhile. Fails if their
 * records do not fit the run's list. */
bool cpu_runner_run_blocks(cpu_runner *self, uint64_t first, uint64_t end, rpc_error *error);
