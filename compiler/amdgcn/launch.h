/* How a host dispatches the code of the gfx90a and gfx942 targets.
 *
 * A kernel's code is an HSA code object with one kernel, whose descriptor is AMDGCN_DESCRIPTOR. Its
 * kernel arguments are an amdgcn_launch. A workgroup is one whole wave, 64 by 1 by 1, so the grid's
 * width must be rounded up to a multiple of 64. The work item at (gx, gy) in the grid has
 * x = first_x + gx and y = first_y + gy, and does nothing if x is not below end_x. Every workgroup
 * must have some x that is.
 *
 * A work item that deoptimizes adds one to *record_count and fills that slot of `records`, without
 * looking for an end: a dispatch needs a slot for each of its work items.
 *
 * Loops read *cancel once in some thousands of iterations. Once it is set they end the wave, and
 * the heap is in no defined state. */
#pragma once

#include "compiler/deopt.h"

#define AMDGCN_KERNEL "kernel"
#define AMDGCN_DESCRIPTOR "kernel.kd"

enum {
    AMDGCN_WAVE_LANES = 64
};

typedef struct amdgcn_launch {
    uint64_t heap;         /* all four are the device's addresses */
    uint64_t records;      /* aligned to eight */
    uint64_t record_count; /* of a uint32_t in device memory */
    uint64_t cancel;       /* of a uint32_t in fine-grained host memory */
    uint32_t slot_bytes;   /* offsetof(amdgcn_slot, record) + max_record_bytes */
    int32_t first_x;
    int32_t end_x;
    int32_t first_y;
    uint64_t arguments[]; /* raw bits; a 32-bit value is in the low half */
} amdgcn_launch;

/* The record is for one work item, as lane zero. Its columns follow. */
typedef struct amdgcn_slot {
    int32_t y;
    uint32_t unused;
    deopt_record record;
} amdgcn_slot;
