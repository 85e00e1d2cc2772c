#include "daemon/worker/arguments.h"

#include "daemon/worker/graph.h"
#include "protocol/memory.h"

/* An object that is not in the graph. */
typedef struct held_object {
    heap_object object;
    array_access access;
    uint32_t rank;    /* arguments come first, since theirs is the access that counts */
    kept_array *kept; /* may be NULL */
} held_object;

typedef struct binding {
    bound_arguments *bound;
    client_heap *heap;
    const compiled_kernel *kernel;
    heap_object *arguments; /* zeros for null and for a primitive */
    uint32_t found_count;   /* of `bound->held`, which may yet name an object twice */
    rpc_error *error;
} binding;

static bool overlap(const heap_object *left, const heap_object *right) {
    return left->offset < right->offset + right->bytes &&
           right->offset < left->offset + left->bytes;
}

static bool is_written(array_access access) {
    return access == ACCESS_WRITE || access == ACCESS_FILL;
}

/* Code takes arguments that were distinct at compile time to share no byte. */
static bool check_aliasing(const binding *self, uint32_t index) {
    const heap_object *object = &self->arguments[index];
    uint32_t same_as = self->kernel->arguments[index].fact.same_as;
    if (same_as != index) {
        return object->offset == self->arguments[same_as].offset ||
               rpc_fail(self->error, RPC_BAD_REFERENCE,
                        "argument %u is not the same object as argument %u, as it was when the "
                        "kernel was compiled",
                        index, same_as);
    }
    for (uint32_t earlier = 0; earlier < index; earlier++) {
        if (overlap(object, &self->arguments[earlier])) {
            return rpc_fail(self->error, RPC_BAD_REFERENCE,
                            "argument %u overlaps argument %u, but the kernel was compiled for "
                            "distinct objects",
                            index, earlier);
        }
    }
    return true;
}

static bool changes_old_objects(const heap_layout *layout) {
    bool changes = false;
    for (uint32_t index = 0; index < layout->field_count; index++) {
        changes |= layout->fields[index].usage.written;
    }
    for (uint32_t kind = 0; kind < HEAP_CLASS_COUNT; kind++) {
        changes |= layout->elements[kind].written;
    }
    return changes;
}

static void bind_graph(binding *self, rpc_value given) {
    bound_arguments *bound = self->bound;
    uint32_t globals = rpc_unsigned(given, 0, UINT32_MAX);
    if (bound->image.bytes > 0) {
        rpc_fail(self->error, RPC_BAD_REQUEST, "a run with a graph cannot have an 'image'");
    }
    const heap_layout *layout = &self->kernel->layout;
    bound->graph_segment = graph_find(self->heap, layout, globals, &bound->graph, self->error);
    if (bound->graph_segment) {
        bound->graph_segment->holders++;
        bound->graph.is_written = changes_old_objects(layout);
    }
}

/* The device's copy has the header that the array had then. */
static bool is_as_kept(const heap_object *object) {
    const kept_array *kept = kept_array_find(object);
    return !kept || (kept->on_device->header.class_id == object->class_id &&
                     kept->on_device->header.length == object->length);
}

/* Leaves an object that is in the graph to that, and lists any other. */
static bool add_object(binding *self, const heap_object *object, array_access access,
                       const char *role, uint32_t index) {
    device_graph *graph = &self->bound->graph;
    heap_object room = {.offset = bytes_of_units(graph->globals),
                        .bytes = graph->globals ? bytes_of_units(graph->limit + 1) : 0};
    if (overlap(object, &room)) {
        graph->is_written |= is_written(access);
        bool is_within = object->offset > room.offset &&
                         object->offset + object->bytes <= room.offset + bytes_of_units(graph->top);
        return (is_within && !kept_array_find(object)) ||
               rpc_fail(self->error, RPC_BAD_REFERENCE, "%s %u overlaps the graph, but %s", role,
                        index, is_within ? "is a kept array" : "is not among its objects");
    }
    if (graph->globals && !is_primitive_array(object->class_id)) {
        return rpc_fail(self->error, RPC_BAD_REFERENCE,
                        "%s %u is no array of primitives, so it must be in the graph", role, index);
    }
    if (!is_as_kept(object)) {
        return rpc_fail(self->error, RPC_BAD_REFERENCE,
                        "%s %u is a kept array whose class or length has changed", role, index);
    }
    self->bound->may_write_image |= !object->segment && is_written(access);
    self->bound->held[self->found_count] =
        (held_object){.object = *object, .access = access, .rank = self->found_count};
    self->found_count++;
    return true;
}

static bool bind_reference(binding *self, uint32_t index) {
    const kernel_argument *argument = &self->kernel->arguments[index];
    const heap_layout *layout = &self->kernel->layout;
    uint32_t reference = (uint32_t)self->bound->values[index];
    heap_object *object = &self->arguments[index];
    if (reference != 0 && !heap_find_object(self->heap, layout, self->bound->image, reference,
                                            "argument", index, object, self->error)) {
        return false;
    }
    if (object->class_id != argument->fact.class_id) {
        return rpc_fail(self->error, RPC_BAD_REFERENCE,
                        "argument %u is %.200s, but the kernel was compiled for %.200s", index,
                        heap_class_name(layout, object->class_id),
                        heap_class_name(layout, argument->fact.class_id));
    }
    self->bound->values[index] = units_of_bytes(object->offset);
    return reference == 0 || (check_aliasing(self, index) &&
                              add_object(self, object, argument->access, "argument", index));
}

static void bind_values(binding *self, rpc_value given) {
    for (uint32_t index = 0; index < self->kernel->argument_count && !self->error->code; index++) {
        char type = self->kernel->arguments[index].type;
        uint64_t bits = rpc_bits(rpc_element(given, index));
        self->bound->values[index] = type == 'J' || type == 'D' ? bits : (uint32_t)bits;
        if (type == 'L') {
            bind_reference(self, index);
        }
    }
}

static void bind_outside(binding *self, rpc_value given, uint32_t count) {
    static const char role[] = "outside array";
    for (uint32_t index = 0; index < count && !self->error->code; index++) {
        uint32_t reference = rpc_unsigned(rpc_element(given, index), 0, UINT32_MAX);
        heap_object object;
        if (heap_find_array(self->heap, reference, role, index, &object, self->error)) {
            heap_usage usage = self->kernel->layout.elements[object.class_id];
            array_access reads = usage.read ? ACCESS_READ : ACCESS_NONE;
            add_object(self, &object, usage.written ? ACCESS_WRITE : reads, role, index);
        }
    }
}

static int compare_places(const void *left, const void *right) {
    const held_object *first = left;
    const held_object *second = right;
    if (first->object.offset != second->object.offset) {
        return first->object.offset < second->object.offset ? -1 : 1;
    }
    return first->rank < second->rank ? -1 : 1;
}

static void hold(bound_arguments *self, held_object found) {
    const heap_object *object = &found.object;
    found.kept = kept_array_find(object);
    if (found.kept) {
        found.kept->holders++;
    }
    if (object->segment) {
        object->segment->holders++;
    }
    self->objects[self->object_count] =
        (device_object){.reference = (uint32_t)units_of_bytes(object->offset),
                        .class_id = object->class_id,
                        .bytes = object->bytes,
                        .access = found.access,
                        .kept = found.kept ? found.kept->on_device : NULL};
    self->held[self->object_count++] = found;
}

static void hold_each_once(binding *self) {
    bound_arguments *bound = self->bound;
    qsort(bound->held, self->found_count, sizeof *bound->held, compare_places);
    heap_object last = {0};
    for (uint32_t index = 0; index < self->found_count && !self->error->code; index++) {
        held_object found = bound->held[index];
        if (!overlap(&found.object, &last)) {
            last = found.object;
            hold(bound, found);
        } else if (found.object.offset != last.offset) {
            rpc_fail(self->error, RPC_BAD_REFERENCE, "the arrays %u and %u overlap",
                     (uint32_t)units_of_bytes(last.offset),
                     (uint32_t)units_of_bytes(found.object.offset));
        }
    }
}

static void mark_unsent(binding *self, rpc_value given) {
    bound_arguments *bound = self->bound;
    uint32_t count = rpc_is_given(given) ? rpc_array_size(given, self->kernel->argument_count) : 0;
    for (uint32_t at = 0; at < count && !self->error->code; at++) {
        uint32_t index = rpc_unsigned(rpc_element(given, at), 0, self->kernel->argument_count - 1);
        array_cover cover = self->kernel->arguments[index].cover;
        if (!cover.step || cover.is_read) {
            rpc_fail(self->error, RPC_BAD_REQUEST, "argument %u must be sent", index);
        }
        for (uint32_t object = 0; object < bound->object_count; object++) {
            bound->objects[object].is_unsent |=
                bound->objects[object].reference == bound->values[index];
        }
    }
}

bool arguments_bind(bound_arguments *self, client_heap *heap, const compiled_kernel *kernel,
                    rpc_value params) {
    rpc_error *error = params.error;
    rpc_value given = rpc_field(params, "arguments");
    uint32_t count = rpc_array_size(given, MAX_KERNEL_ARGUMENTS);
    if (count != kernel->argument_count) {
        rpc_fail(error, RPC_BAD_REQUEST, "the kernel takes %u arguments, but was given %u",
                 kernel->argument_count, count);
    }
    rpc_value image = rpc_field(params, "image");
    rpc_bytes bytes = rpc_is_given(image) ? rpc_binary(image, MAX_INLINE_BYTES) : (rpc_bytes){0};
    rpc_value outside = rpc_field(params, "outside");
    bool needs_graph = kernel->layout.needs_graph;
    uint32_t outside_count =
        needs_graph && rpc_is_given(outside) ? rpc_array_size(outside, UINT32_MAX) : 0;
    if (error->code) {
        return false;
    }

    *self = (bound_arguments){.values = allocate(count, sizeof *self->values),
                              .image = heap_place_image(heap, bytes.data, bytes.size),
                              .objects = allocate(count + outside_count, sizeof *self->objects),
                              .held = allocate(count + outside_count, sizeof *self->held)};
    binding work = {self, heap, kernel, allocate(count, sizeof(heap_object)), .error = error};
    if (needs_graph) {
        bind_graph(&work, rpc_field(params, "graph"));
    }
    bind_values(&work, given);
    bind_outside(&work, outside, outside_count);
    hold_each_once(&work);
    mark_unsent(&work, rpc_field(params, "unsent"));
    free(work.arguments);
    if (error->code) {
        arguments_unbind(self, heap);
    }
    return error->code == RPC_OK;
}

void arguments_unbind(bound_arguments *self, client_heap *heap) {
    for (const held_object *each = self->held; each < self->held + self->object_count; each++) {
        if (each->kept) {
            kept_array_let_go(each->kept);
        }
        if (each->object.segment) {
            heap_let_go_of_segment(heap, each->object.segment);
        }
    }
    if (self->graph_segment) {
        heap_let_go_of_segment(heap, self->graph_segment);
    }
    heap_remove_image(heap, self->image);
    free(self->held);
    free(self->objects);
    free(self->values);
}

void arguments_free_monitors(const bound_arguments *self, const client_heap *heap) {
    for (const held_object *each = self->held; each < self->held + self->object_count; each++) {
        heap_header *header = (heap_header *)(heap->base + each->object.offset);
        if (header->monitor == MONITOR_ABANDONED) {
            header->monitor = MONITOR_FREE;
        }
    }
}
