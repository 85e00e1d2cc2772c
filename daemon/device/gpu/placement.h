/* Where a run's objects are on the device, and which of their bytes must cross the bus.
 *
 * Kept arrays are there already. The rest gets one block, for the length of the run:
 *
 *     object | object | ... | graph | stack | stack | ...
 *
 * References differ between the client's heap and the device's, so a placement has a relocation
 * each way, for the arguments, the graph and the deopt records. */
#pragma once

#include "daemon/device/device.h"
#include "daemon/device/gpu/heap.h"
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

/* By rising address on the device. */
typedef struct span_list {
    gpu_span *items;
    size_t count;
} span_list;

/* It points into itself, so it must not be copied. */
typedef struct placement {
    const device_run *run;
    uint8_t *device_heap;
    uint8_t *host_heap;
    relocation to_device;
    relocation to_host;
    uint32_t globals; /* these two are in the device's references */
    stack_plan stacks;

    /* All but the graph. */
    span_list inputs;
    span_list outputs;
} placement;

/* The size of the block that a run needs, with the stacks that `stacks` counts and sizes. */
uint64_t placement_bytes(const device_run *run, stack_plan stacks);

/* Lays the run out in its block. It copies nothing. */
void placement_init(placement *self, const device_run *run, stack_plan stacks,
                    const gpu_block *block, uint8_t *device_heap, uint8_t *host_heap);
void placement_release(placement *self);

/* Writes a launch's arguments, the hidden ones included. */
void placement_write_arguments(const placement *self, uint64_t *arguments);
