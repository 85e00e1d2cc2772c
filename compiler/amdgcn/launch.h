/* How a host dispatches the code of the gfx90a and gfx942 targets.
 *
 * A kernel's code is an HSA code object with one kernel, whose descriptor is AMDGCN_DESCRIPTOR. Its
 * kernel arguments are a gpu_launch. A workgroup is one whole wave, 64 by 1 by 1, so the grid's
 * width must be rounded up to a multiple of 64. The work item at (gx, gy) in the grid has
 * x = first_x + gx and y = first_y + gy, and does nothing if x is not below end_x. Every workgroup
 * must have some x that is. */
#pragma once

#include "compiler/gpu_launch.h"

#define AMDGCN_KERNEL "kernel"
#define AMDGCN_DESCRIPTOR "kernel.kd"

enum {
    AMDGCN_WAVE_LANES = 64
};
