/* Spreads runs over the cores.
 *
 * The thread that asks for a run always works on it, so a run makes progress whatever the others
 * do. Helper threads, one for each further core, join a run only if it looks long enough to repay
 * waking them. All take chunks from one counter, smaller as the run nears its end (guided
 * self-scheduling, Polychronopoulos and Kuck 1987), which evens out work items of unequal cost.
 *
 * A team and its threads last until the process ends. Idle threads sleep. */
#pragma once

#include "daemon/device/cpu/runner.h"

typedef struct cpu_team cpu_team;

cpu_team *cpu_team_create(device_host host, uint32_t core_count);

/* As a device_driver's `run` and `cancel`. The run's program must be a cpu_program. */
bool cpu_team_run(cpu_team *self, device_run *run, rpc_error *error);
void cpu_team_cancel(cpu_team *self, device_run *run);
