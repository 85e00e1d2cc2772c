/* What the code of every GPU target takes, and what it leaves. Each target's launch.h gives the
 * shape of its grid.
 *
 * A work item that deoptimizes adds one to `record_count` and fills that slot of `records`, without
 * looking for an end: a dispatch needs a slot for each of its work items. If there are any, then
 * `has_records` is set too, so after a clean dispatch the host has nothing to fetch or to reset.
 *
 * Loops look for `cancel` once in some thousands of iterations. Once it is set they end the work
 * item, and the heap is in no defined state. */
#pragma once

#include "compiler/deopt.h"

/* In the device's memory. A dispatch starts with zeros, and leaves them unless a flag is set. */
typedef struct gpu_status {
    uint32_t record_count;
    uint32_t cancel_relay; /* for a target whose threads take turns to read `cancel` */
} gpu_status;

/* In the host's memory, which the device does not cache. Each is 0 or 1. */
typedef struct gpu_flags {
    _Atomic uint32_t cancel;
    uint32_t has_records;
} gpu_flags;

typedef struct gpu_launch {
    uint64_t heap;       /* all four are the device's addresses */
    uint64_t records;    /* aligned to eight */
    uint64_t status;     /* of a gpu_status */
    uint64_t flags;      /* of a gpu_flags */
    uint32_t slot_bytes; /* offsetof(gpu_slot, record) + max_record_bytes */
    int32_t first_x;
    int32_t end_x;
    int32_t first_y;
    /* Raw bits, with a 32-bit value in the low half. Above each reference that is not hidden is
     * the length from its object's header. */
    uint64_t arguments[];
} gpu_launch;

/* The record is for one work item, as lane zero. Its columns follow. */
typedef struct gpu_slot {
    int32_t y;
    uint32_t unused;
    deopt_record record;
} gpu_slot;
