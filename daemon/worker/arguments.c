#include "daemon/worker/arguments.h"

#include "protocol/memory.h"

/* Code takes arguments that were distinct at compile time to share no byte. */
static bool check_aliasing(const bound_arguments *self, const compiled_kernel *kernel,
                           uint32_t index, rpc_error *error) {
    const heap_object *object = &self->objects[index];
    uint32_t same_as = kernel->arguments[index].fact.same_as;
    if (same_as != index) {
        return object->offset == self->objects[same_as].offset ||
               rpc_fail(error, RPC_BAD_REFERENCE,
                        "argument %u is not the same object as argument %u, as it was when the "
                        "kernel was compiled",
                        index, same_as);
    }
    for (uint32_t earlier = 0; earlier < index; earlier++) {
        const heap_object *other = &self->objects[earlier];
        if (object->offset < other->offset + other->bytes &&
            other->offset < object->offset + object->bytes) {
            return rpc_fail(error, RPC_BAD_REFERENCE,
                            "argument %u overlaps argument %u, but the kernel was compiled for "
                            "distinct objects",
                            index, earlier);
        }
    }
    return true;
}

static bool bind_reference(bound_arguments *self, const client_heap *heap,
                           const compiled_kernel *kernel, uint32_t index, rpc_error *error) {
    const kernel_argument *argument = &kernel->arguments[index];
    uint32_t reference = (uint32_t)self->values[index];
    heap_object object = {.class_id = HEAP_NULL};
    if (reference != 0 &&
        !heap_find_object(heap, self->image, reference, "argument", index, &object, error)) {
        return false;
    }
    if (object.class_id != argument->fact.class_id) {
        return rpc_fail(error, RPC_BAD_REFERENCE,
                        "argument %u is %s, but the kernel was compiled for %s", index,
                        heap_class_name(object.class_id), heap_class_name(argument->fact.class_id));
    }
    if (reference == 0) {
        return true;
    }
    self->objects[index] = object;
    self->values[index] = object.offset >> HEAP_ALIGNMENT_SHIFT;
    self->on_device[index].bytes = object.bytes;
    self->kept[index] = kept_array_find(&object);
    if (self->kept[index]) {
        self->kept[index]->holders++;
        self->on_device[index].kept = self->kept[index]->on_device;
    }
    if (object.segment) {
        object.segment->holders++;
    } else if (argument->access == ACCESS_WRITE || argument->access == ACCESS_FILL) {
        self->may_write_image = true;
    }
    return check_aliasing(self, kernel, index, error);
}

bool arguments_bind(bound_arguments *self, client_heap *heap, const compiled_kernel *kernel,
                    rpc_value params) {
    rpc_error *error = params.error;
    rpc_value given = rpc_field(params, "arguments");
    uint32_t count = rpc_array_size(given, MAX_ARGUMENTS);
    if (count != kernel->argument_count) {
        rpc_fail(error, RPC_BAD_REQUEST, "the kernel takes %u arguments, but was given %u",
                 kernel->argument_count, count);
    }
    rpc_value image = rpc_field(params, "image");
    rpc_bytes bytes = rpc_is_given(image) ? rpc_binary(image, MAX_INLINE_BYTES) : (rpc_bytes){0};
    if (error->code) {
        return false;
    }

    *self = (bound_arguments){.count = count,
                              .values = allocate(count, sizeof *self->values),
                              .objects = allocate(count, sizeof *self->objects),
                              .kept = allocate(count, sizeof *self->kept),
                              .on_device = allocate(count, sizeof *self->on_device),
                              .image = heap_place_image(heap, bytes.data, bytes.size)};
    for (uint32_t index = 0; index < count && !error->code; index++) {
        char type = kernel->arguments[index].type;
        uint64_t bits = rpc_bits(rpc_element(given, index));
        self->values[index] = type == 'J' || type == 'D' ? bits : (uint32_t)bits;
        if (type == 'L') {
            bind_reference(self, heap, kernel, index, error);
        }
    }
    if (error->code) {
        arguments_unbind(self, heap);
    }
    return error->code == RPC_OK;
}

void arguments_unbind(bound_arguments *self, client_heap *heap) {
    for (uint32_t index = 0; index < self->count; index++) {
        if (self->kept[index]) {
            kept_array_let_go(self->kept[index]);
        }
        if (self->objects[index].segment) {
            heap_let_go_of_segment(heap, self->objects[index].segment);
        }
    }
    heap_remove_image(heap, self->image);
    free(self->on_device);
    free(self->kept);
    free(self->objects);
    free(self->values);
}
