#include "daemon/device/hsa/placement.h"

#include <sys/param.h>

enum {
    HEADER_OFFSET = BLOCK_ALIGNMENT - sizeof(heap_header),
    COUNT_FOOTPRINT = BLOCK_ALIGNMENT
};

uint64_t object_footprint(uint64_t bytes) {
    return roundup(HEADER_OFFSET + bytes, BLOCK_ALIGNMENT);
}

uint64_t gpu_array_offset(const gpu_array *array) {
    return array->block.offset + HEADER_OFFSET;
}

static bool is_alias(const device_run *run, uint32_t index) {
    return run->program->kernel->arguments[index].fact.same_as != index;
}

static bool is_visitor(const device_run *run, uint32_t index) {
    return run->objects[index].bytes > 0 && !run->objects[index].kept && !is_alias(run, index);
}

uint64_t placement_bytes(const device_run *run) {
    uint64_t bytes = COUNT_FOOTPRINT;
    for (uint32_t index = 0; index < run->program->kernel->argument_count; index++) {
        bytes += is_visitor(run, index) ? object_footprint(run->objects[index].bytes) : 0;
    }
    return bytes;
}

static void add_span(span_list *list, gpu_span object, uint64_t skipped, uint64_t bytes) {
    if (bytes > 0) {
        list->items[list->count++] =
            (gpu_span){object.device + skipped, object.host + skipped, bytes};
    }
}

/* Nothing changes a header, so none comes back. Nor do the elements that a fill does not reach. */
static void plan_copies(placement *self, const kernel_argument *argument, gpu_span object) {
    uint64_t elements = object.bytes - sizeof(heap_header);
    bool is_read = argument->access == ACCESS_READ || argument->access == ACCESS_WRITE;
    uint64_t written = argument->access == ACCESS_WRITE ? elements : 0;
    if (argument->access == ACCESS_FILL) {
        unsigned shift = heap_element_shift(argument->fact.class_id);
        written = MIN(elements, (uint64_t)self->run->width << shift);
    }
    add_span(&self->inputs, object, 0, is_read ? object.bytes : sizeof(heap_header));
    add_span(&self->outputs, object, sizeof(heap_header), written);
}

void placement_init(placement *self, const device_run *run, const gpu_block *block,
                    uint8_t *device_heap, uint8_t *host_heap) {
    self->run = run;
    self->record_count = 0;
    self->inputs.count = 0;
    self->outputs.count = 0;
    uint8_t *counter = device_heap + block->offset;
    gpu_span count = {counter, (uint8_t *)&self->record_count, sizeof self->record_count};
    add_span(&self->inputs, count, 0, count.bytes);
    add_span(&self->outputs, count, 0, count.bytes);

    const compiled_kernel *kernel = run->program->kernel;
    uint64_t offset = block->offset + COUNT_FOOTPRINT + HEADER_OFFSET;
    for (uint32_t index = 0; index < kernel->argument_count; index++) {
        const device_object *object = &run->objects[index];
        uint64_t value = run->arguments[index];
        if (is_visitor(run, index)) {
            uint8_t *on_host = host_heap + value * HEAP_ALIGNMENT;
            gpu_span whole = {device_heap + offset, on_host, object->bytes};
            plan_copies(self, &kernel->arguments[index], whole);
            value = offset / HEAP_ALIGNMENT;
            offset += object_footprint(whole.bytes);
        } else if (object->kept) {
            value = gpu_array_offset((const gpu_array *)object->kept) / HEAP_ALIGNMENT;
        } else if (object->bytes > 0) {
            value = self->arguments[kernel->arguments[index].fact.same_as];
        }
        self->arguments[index] = value;
    }
}

uint32_t placement_host_reference(const placement *self, uint32_t device_reference) {
    for (uint32_t index = 0; index < self->run->program->kernel->argument_count; index++) {
        if (self->run->objects[index].bytes > 0 && self->arguments[index] == device_reference) {
            return (uint32_t)self->run->arguments[index];
        }
    }
    return 0;
}
