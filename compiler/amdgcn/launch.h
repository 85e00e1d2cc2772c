/* How a host dispatches the code of the gfx90a and gfx942 targets.
 *
 * A kernel's code is an HSA code object with one kernel, whose descriptor is AMDGCN_DESCRIPTOR. Its
 * kernel arguments are an amdgcn_launch. A workgroup is one whole wave, 64 by 1 by 1, so the grid's
 * width must be rounded up to a multiple of 64. The work item at (gx, gy) in the grid has
 * x = first_x + gx and y = first_y + gy, and does nothing if x is not below end_x. Every workgroup
 * must have some x that is. */
#pragma once

#include "compiler/gpu_launch.h"
#include "compiler/heap.h"

#include <string.h>

#define AMDGCN_KERNEL "kernel"
#define AMDGCN_DESCRIPTOR "kernel.kd"

enum {
    AMDGCN_WAVE_LANES = 64
};

/* The host works out addresses once, so that the waves need not. */
typedef struct amdgcn_argument {
    uint64_t bits;
    uint64_t address; /* of the object's header, if the bits are a reference */
} amdgcn_argument;

typedef struct amdgcn_launch {
    uint8_t fields[sizeof(gpu_launch)];
    amdgcn_argument arguments[];
} amdgcn_launch;

#define AMDGCN_LAUNCH_BYTES(count) (sizeof(amdgcn_launch) + (count) * sizeof(amdgcn_argument))

/* `count` is that of the arguments, with the hidden ones. */
static inline void amdgcn_write_launch(amdgcn_launch *to, const gpu_launch *from, uint32_t count) {
    memcpy(to->fields, from, sizeof to->fields);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t offset = (uint64_t)(uint32_t)from->arguments[i] << HEAP_ALIGNMENT_SHIFT;
        to->arguments[i] = (amdgcn_argument){from->arguments[i], from->heap + offset};
    }
}
