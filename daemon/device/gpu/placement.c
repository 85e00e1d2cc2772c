#include "daemon/device/gpu/placement.h"

#include "protocol/memory.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    HEADER_OFFSET = BLOCK_ALIGNMENT - sizeof(heap_header)
};

uint64_t object_footprint(uint64_t bytes) {
    return roundup(HEADER_OFFSET + bytes, BLOCK_ALIGNMENT);
}

uint64_t gpu_array_offset(const gpu_array *array) {
    return array->block.offset + HEADER_OFFSET;
}

/* With the header that may lie at its limit. */
static uint32_t graph_units(const device_run *run) {
    return run->graph.globals ? run->graph.limit + 1 : 0;
}

static uint64_t graph_footprint(const device_run *run) {
    return roundup(bytes_of_units(graph_units(run)), BLOCK_ALIGNMENT);
}

/* A header must be readable at a stack's very end, where its frames start. */
static uint64_t stacks_footprint(stack_plan stacks) {
    uint64_t units = stacks.units ? ((uint64_t)stacks.mask + 1) * stacks.units + 1 : 0;
    return roundup(bytes_of_units(units), BLOCK_ALIGNMENT);
}

uint64_t placement_bytes(const device_run *run, stack_plan stacks) {
    uint64_t bytes = graph_footprint(run) + stacks_footprint(stacks);
    for (uint32_t index = 0; index < run->object_count; index++) {
        bytes += run->objects[index].kept ? 0 : object_footprint(run->objects[index].bytes);
    }
    return bytes;
}

static void add_span(span_list *list, gpu_span object, uint64_t skipped, uint64_t bytes) {
    if (bytes > 0) {
        list->items[list->count++] =
            (gpu_span){object.device + skipped, object.host + skipped, bytes};
    }
}

/* No header comes back, nor do the elements that a fill does not reach. */
static void plan_copies(placement *self, const device_object *object, uint64_t offset) {
    gpu_span whole = {self->device_heap + offset,
                      self->host_heap + bytes_of_units(object->reference), object->bytes};
    uint64_t elements = object->bytes - sizeof(heap_header);
    bool is_read =
        object->access == ACCESS_READ || (object->access == ACCESS_WRITE && !object->is_unsent);
    uint64_t written = object->access == ACCESS_WRITE ? elements : 0;
    if (object->access == ACCESS_FILL) {
        written = MIN(elements, (uint64_t)self->run->width << heap_element_shift(object->class_id));
    }
    add_span(&self->inputs, whole, 0, is_read ? object->bytes : sizeof(heap_header));
    add_span(&self->outputs, whole, sizeof(heap_header), written);
}

static void add_move(placement *self, uint32_t on_host, uint64_t device_offset, uint32_t count) {
    uint32_t on_device = (uint32_t)units_of_bytes(device_offset);
    self->to_device.moves[self->to_device.count++] = (reference_move){on_host, on_device, count};
    self->to_host.moves[self->to_host.count++] = (reference_move){on_device, on_host, count};
}

void placement_init(placement *self, const device_run *run, stack_plan stacks,
                    const gpu_block *block, uint8_t *device_heap, uint8_t *host_heap) {
    size_t most = (size_t)run->object_count + 1;
    *self = (placement){.run = run,
                        .to_device.moves = allocate(most, sizeof(reference_move)),
                        .to_host.moves = allocate(most, sizeof(reference_move)),
                        .stacks = stacks,
                        .inputs.items = allocate(most, sizeof(gpu_span)),
                        .outputs.items = allocate(most, sizeof(gpu_span))};
    self->device_heap = device_heap;
    self->host_heap = host_heap;

    uint64_t offset = block->offset;
    for (uint32_t index = 0; index < run->object_count; index++) {
        const device_object *object = &run->objects[index];
        if (object->kept) {
            add_move(self, object->reference, gpu_array_offset((const gpu_array *)object->kept), 1);
        } else {
            add_move(self, object->reference, offset + HEADER_OFFSET, 1);
            plan_copies(self, object, offset + HEADER_OFFSET);
            offset += object_footprint(object->bytes);
        }
    }
    if (run->graph.globals) {
        add_move(self, run->graph.globals, offset, graph_units(run));
        self->globals = (uint32_t)units_of_bytes(offset);
    }
    self->stacks.base = (uint32_t)units_of_bytes(offset + graph_footprint(run));
    relocation_sort(&self->to_device);
    relocation_sort(&self->to_host);
}

void placement_release(placement *self) {
    free(self->outputs.items);
    free(self->inputs.items);
    free(self->to_host.moves);
    free(self->to_device.moves);
}

static uint64_t with_length(const placement *self, uint32_t reference) {
    const heap_header *header = (const heap_header *)(self->host_heap + bytes_of_units(reference));
    return (uint64_t)(uint32_t)header->length << 32 | relocate(&self->to_device, reference);
}

void placement_write_arguments(const placement *self, uint64_t *arguments) {
    const compiled_kernel *kernel = self->run->program->kernel;
    for (uint32_t index = 0; index < kernel->argument_count; index++) {
        uint64_t value = self->run->arguments[index];
        bool is_reference = kernel->arguments[index].type == 'L';
        arguments[index] = is_reference ? with_length(self, (uint32_t)value) : value;
    }
    append_hidden_arguments(arguments, kernel, self->globals, self->stacks);
}
