/* Turns the slots that a dispatch's deoptimized work items filled into the run's records. */
#pragma once

#include "daemon/device/gpu/placement.h"
#include "daemon/device/gpu/slices.h"

uint32_t slot_bytes_of(const compiled_kernel *kernel);

/* Copies spans of the device's memory to the host, as gpu_download does. */
typedef void span_reader(void *context, const gpu_span *spans, size_t count);

typedef struct filled_slots {
    const uint8_t *bytes; /* the host's copy, in any order */
    uint32_t count;
    slice dispatched;
    span_reader *read; /* for their stacks */
    void *context;
} filled_slots;

/* The slots come from a device that may be faulty, so one that makes no sense is an error. */
bool slots_add_records(const filled_slots *slots, const placement *objects, rpc_error *error);

/* For whatever the device wrote that cannot be. Returns false. */
bool fail_with_corrupt_records(rpc_error *error);
