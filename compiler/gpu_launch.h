/* What the code of every GPU target takes, and what it leaves. Each target's launch.h gives the
 * shape of its grid.
 *
 * A work item that deoptimizes adds one to *record_count and fills that slot of `records`, without
 * looking for an end: a dispatch needs a slot for each of its work items.
 *
 * Loops read *cancel once in some thousands of iterations. Once it is set they end the work item,
 * and the heap is in no defined state. */
#pragma once

#include "compiler/deopt.h"

typedef struct gpu_launch {
    uint64_t heap;         /* all four are the device's addresses */
    uint64_t records;      /* aligned to eight */
    uint64_t record_count; /* of a uint32_t in device memory */
    uint64_t cancel;       /* of a uint32_t in host memory, which the device does not cache */
    uint32_t slot_bytes;   /* offsetof(gpu_slot, record) + max_record_bytes */
    int32_t first_x;
    int32_t end_x;
    int32_t first_y;
    uint64_t arguments[]; /* raw bits; a 32-bit value is in the low half */
} gpu_launch;

/* The record is for one work item, as lane zero. Its columns follow. */
typedef struct gpu_slot {
    int32_t y;
    uint32_t unused;
    deopt_record record;
} gpu_slot;
