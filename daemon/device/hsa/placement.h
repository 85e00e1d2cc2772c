/* Where a run's objects are on the device, and which of their bytes must cross the bus.
 *
 * Kept arrays are there already. The others get one block between them, for the length of the run:
 *
 *     record count | object | object | ...
 *
 * No object holds a reference, so moving one means only changing the arguments that name it, and
 * the references in deopt records back again. */
#pragma once

#include "daemon/device/device.h"
#include "daemon/device/hsa/heap.h"
#include "protocol/limits.h"

/* A kept array. */
typedef struct gpu_array {
    device_array base;
    gpu_block block;
} gpu_array;

/* The room that an object of that size takes, when its elements start on a cache line. */
uint64_t object_footprint(uint64_t bytes);
/* Where its header is in the device's heap. */
uint64_t gpu_array_offset(const gpu_array *array);

typedef struct span_list {
    gpu_span items[1 + MAX_ARGUMENTS];
    size_t count;
} span_list;

/* It points into itself, so it must not be copied. */
typedef struct placement {
    const device_run *run;
    uint64_t arguments[MAX_ARGUMENTS]; /* with the device's references */

    /* The first span of each is the record count, and its host side is `record_count`. */
    span_list inputs;
    span_list outputs;
    uint32_t record_count;
} placement;

/* The size of the block that a run needs. */
uint64_t placement_bytes(const device_run *run);

/* Lays the run out in its block. It copies nothing. */
void placement_init(placement *self, const device_run *run, const gpu_block *block,
                    uint8_t *device_heap, uint8_t *host_heap);

/* Null for null, and for anything else that is no argument. */
uint32_t placement_host_reference(const placement *self, uint32_t device_reference);
