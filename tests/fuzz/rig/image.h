/* A run and all its data, as one plain structure, so that any bytes are an image.
 *
 * Each part has a segment of its own, and lies at its end. Sixteen bytes on is an inaccessible
 * page: code may load a whole word to get an array's last byte. */
#pragma once

#include "daemon/device/device.h"
#include "daemon/worker/heap.h"
#include "tests/fuzz/rig/dice.h"

enum {
    IMAGE_ARGUMENTS = 32,
    IMAGE_ARRAYS = 10,
    IMAGE_GRAPH_BYTES = 3072,
    IMAGE_ARRAY_BYTES = 208,
    IMAGE_ITEMS = 24 /* the length of most arrays */
};

typedef struct heap_image {
    uint8_t kernel; /* for the caller's use */
    uint8_t width;
    uint16_t outside_count;
    uint32_t graph;
    uint32_t outside[IMAGE_ARRAYS];
    uint64_t arguments[IMAGE_ARGUMENTS];
    uint8_t graph_part[IMAGE_GRAPH_BYTES];
    uint8_t array_parts[IMAGE_ARRAYS][IMAGE_ARRAY_BYTES];
} heap_image;

/* The device of the driver that $DRIVER names, or else cpu. It is opened once. */
device *rig_device(void);
const device_info *rig_device_info(void);
client_heap *rig_heap(void);

/* Of a byte of the image's parts, which must start a unit. */
uint32_t image_reference(const heap_image *self, const void *place);
/* The other way. NULL if it is to no part. */
void *image_place(heap_image *self, uint32_t reference);

/* Makes up an image that the worker should accept. False if there is no room for it. */
bool image_make(heap_image *self, const compiled_kernel *kernel, dice *random);

/* Validates and runs it as a worker would, and gives the number of deopts. It aborts if the run
 * changed a byte that was not its to change, or left a graph that is not valid. */
bool image_run(const heap_image *self, device_program *program, uint64_t *deopts, rpc_error *error);
