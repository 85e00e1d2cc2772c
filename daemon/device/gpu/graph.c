#include "daemon/device/gpu/graph.h"

#include "daemon/device/gpu/slots.h"
#include "protocol/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Relocating a window at a time keeps the copy in the cache, and its pages in use. */
#define WINDOW_BYTES (2 * MIB)

/* Both count units from the globals' header. */
static gpu_span part_of_graph(const placement *objects, uint64_t first, uint64_t end) {
    return (gpu_span){objects->device_heap + bytes_of_units(objects->globals + first),
                      objects->host_heap + bytes_of_units(objects->run->graph.globals + first),
                      bytes_of_units(end - first)};
}

static object_walk walk_of(const placement *objects, gpu_span part) {
    return (object_walk){
        .layout = &objects->run->program->kernel->layout, .bytes = part.host, .size = part.bytes};
}

bool graph_upload(gpu_copier *copier, const placement *objects, rpc_error *error) {
    const device_graph *graph = &objects->run->graph;
    if (!graph->globals) {
        return true;
    }
    gpu_span whole = part_of_graph(objects, 0, graph->top);
    object_walk walk = walk_of(objects, whole);
    uint8_t *copy = must_exist(malloc(MIN(whole.bytes, WINDOW_BYTES)));
    bool is_sound = true;
    for (uint64_t from = 0; from < whole.bytes && is_sound && !gpu_copier_is_abandoned(copier);
         from += WINDOW_BYTES) {
        gpu_span window = {whole.device + from, copy, MIN(whole.bytes - from, WINDOW_BYTES)};
        memcpy(copy, whole.host + from, window.bytes);
        is_sound = relocate_window(&objects->to_device, &walk, copy, from, from + window.bytes);
        gpu_upload(copier, &window, 1);
    }
    free(copy);
    return is_sound || rpc_fail(error, RPC_BAD_REFERENCE, "the graph changed during the run");
}

/* Gives the client the device's `top`, and returns how far objects may reach. */
static uint64_t download_top(gpu_copier *copier, const placement *objects) {
    gpu_span globals = part_of_graph(objects, 0, units_of_bytes(sizeof(heap_globals)));
    uint64_t top = objects->run->graph.top;
    gpu_span span = {globals.device + offsetof(heap_globals, top), (uint8_t *)&top, sizeof top};
    gpu_download(copier, &span, 1);
    ((heap_globals *)globals.host)->top = top;
    return MIN(top, objects->run->graph.limit);
}

/* Where there was no room for a new object, a header of class zero ends the objects. */
static bool download_part(gpu_copier *copier, const placement *objects, uint64_t first,
                          uint64_t end) {
    gpu_span part = part_of_graph(objects, first, end);
    gpu_download(copier, &part, 1);
    object_walk walk = walk_of(objects, part);
    return gpu_copier_is_abandoned(copier) ||
           relocate_window(&objects->to_host, &walk, part.host, 0, part.bytes) ||
           (walk.header.class_id == HEAP_NULL &&
            first + units_of_bytes(walk.start) >= objects->run->graph.top);
}

bool graph_download(gpu_copier *copier, const placement *objects, rpc_error *error) {
    const device_graph *graph = &objects->run->graph;
    bool allocates = graph->globals && objects->run->program->kernel->layout.allocates;
    uint64_t first = graph->is_written ? 0 : graph->top;
    uint64_t end = allocates ? download_top(copier, objects) : graph->top;
    return (end >= graph->top && (first == end || download_part(copier, objects, first, end))) ||
           fail_with_corrupt_records(error);
}
