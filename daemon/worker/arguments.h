/* A run's arguments, the extent of its graph and the arrays outside that, checked against all that
 * the kernel's code assumes of them. What is in the graph takes longer, and is left to graph_check.
 *
 * While they are bound, the inline image has its slot and no segment that they point into can be
 * unmapped, nor any kept array among them leave the device. */
#pragma once

#include "compiler/compiler.h"
#include "daemon/worker/kept.h"
#include "protocol/reader.h"

typedef struct bound_arguments {
    uint64_t *values; /* for the device: references are to where the objects really are */
    inline_image image;
    bool may_write_image;

    device_graph graph;
    segment *graph_segment; /* held; NULL if there is no graph */

    /* The objects that are not in the graph, each once, by rising reference. */
    uint32_t object_count;
    device_object *objects;
    struct held_object *held;
} bound_arguments;

/* Reads `arguments`, `image`, `graph` and `outside` from a run's params. On failure nothing is
 * bound. */
bool arguments_bind(bound_arguments *self, client_heap *heap, const compiled_kernel *kernel,
                    rpc_value params);
void arguments_unbind(bound_arguments *self, client_heap *heap);

/* Frees the monitors that deoptimized work items left taken on the objects outside the graph, which
 * a client may well use again as they are. */
void arguments_free_monitors(const bound_arguments *self, const client_heap *heap);
