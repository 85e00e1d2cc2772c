/* A run's arguments, checked against all that the kernel's code assumes of them.
 *
 * While they are bound, the inline image has its slot and no segment that they point into can be
 * unmapped, nor any kept array among them leave the device. */
#pragma once

#include "compiler/compiler.h"
#include "daemon/worker/kept.h"
#include "protocol/reader.h"

typedef struct bound_arguments {
    uint32_t count;
    uint64_t *values;     /* for the device: references are to where the objects really are */
    heap_object *objects; /* zeros for null and for a primitive */
    kept_array **kept;    /* held; NULL for any other argument */
    device_object *on_device;
    inline_image image;
    bool may_write_image;
} bound_arguments;

/* Reads `arguments` and `image` from a run's params. On failure nothing is bound. */
bool arguments_bind(bound_arguments *self, client_heap *heap, const compiled_kernel *kernel,
                    rpc_value params);
void arguments_unbind(bound_arguments *self, client_heap *heap);
