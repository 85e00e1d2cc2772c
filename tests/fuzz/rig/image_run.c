#include "daemon/worker/arguments.h"
#include "daemon/worker/graph.h"
#include "tests/fuzz/rig/image.h"
#include "tests/fuzz/rig/watchdog.h"

#include <assert.h>
#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 4096,
    SEGMENT_BYTES = PAGE_BYTES - HEAP_ALIGNMENT,
    PART_COUNT = 1 + IMAGE_ARRAYS
};

static struct {
    client_heap heap;
    device_list devices;
    device *device;
    uint64_t offsets[PART_COUNT]; /* of the segments */
    uint8_t expected[PART_COUNT][PAGE_BYTES];
} rig;

static _Noreturn void fail(const char *fault) {
    warnx("%s", fault);
    abort();
}

static uint64_t add_segment(void) {
    rpc_error error = {0};
    int file = memfd_create("segment", MFD_CLOEXEC);
    segment *placed = heap_place_segment(&rig.heap, PAGE_BYTES, &error);
    if (ftruncate(file, PAGE_BYTES) < 0 || !heap_map_segment(&rig.heap, placed, file, &error) ||
        mprotect(rig.heap.base + placed->offset + PAGE_BYTES, PAGE_BYTES, PROT_NONE) < 0) {
        fail("cannot map a segment");
    }
    close(file);
    placed->bytes = SEGMENT_BYTES;
    return placed->offset;
}

device *rig_device(void) {
    rpc_error error = {0};
    if (!rig.device && heap_reserve(&rig.heap, &error)) {
        device_info wanted = {0};
        const char *driver = getenv("DRIVER");
        snprintf(wanted.driver, sizeof wanted.driver, "%s", driver ? driver : "cpu");
        device_driver_of(&wanted)->probe(&rig.devices, fail);
        device_host host = {rig.heap.base, fail, HEAP_DEVICE_OFFSET, HEAP_DEVICE_BYTES};
        rig.device = device_open(rig.devices.devices, host, &error);
        for (uint32_t part = 0; part < PART_COUNT; part++) {
            rig.offsets[part] = add_segment();
        }
    }
    if (!rig.device) {
        fail(error.message);
    }
    return rig.device;
}

const device_info *rig_device_info(void) {
    rig_device();
    return rig.devices.devices;
}

client_heap *rig_heap(void) {
    rig_device();
    return &rig.heap;
}

static size_t part_bytes(uint32_t part) {
    return part ? IMAGE_ARRAY_BYTES : IMAGE_GRAPH_BYTES;
}

static const uint8_t *part_in_image(const heap_image *self, uint32_t part) {
    return part ? self->array_parts[part - 1] : self->graph_part;
}

static uint64_t part_in_heap(uint32_t part) {
    rig_device();
    return rig.offsets[part] + SEGMENT_BYTES - part_bytes(part);
}

uint32_t image_reference(const heap_image *self, const void *place) {
    uint32_t part = PART_COUNT - 1;
    while ((const uint8_t *)place < part_in_image(self, part)) {
        part--;
    }
    return units_of_bytes(part_in_heap(part) +
                          ((const uint8_t *)place - part_in_image(self, part)));
}

void *image_place(heap_image *self, uint32_t reference) {
    for (uint32_t part = 0; part < PART_COUNT; part++) {
        uint64_t distance = bytes_of_units(reference) - part_in_heap(part);
        if (distance < part_bytes(part)) {
            return (uint8_t *)part_in_image(self, part) + distance;
        }
    }
    return NULL;
}

static void place_image(const heap_image *self) {
    for (uint32_t part = 0; part < PART_COUNT; part++) {
        uint8_t *page = memset(rig.heap.base + rig.offsets[part], 0, PAGE_BYTES);
        memcpy(rig.heap.base + part_in_heap(part), part_in_image(self, part), part_bytes(part));
        memcpy(rig.expected[part], page, PAGE_BYTES);
    }
}

static bool bind_image(const heap_image *self, const compiled_kernel *kernel,
                       bound_arguments *bound, rpc_error *error) {
    rpc_writer params = {0};
    uint32_t count = MIN(kernel->argument_count, IMAGE_ARGUMENTS);
    rpc_write_map(&params, 3);
    rpc_put_unsigned(&params, "graph", self->graph);
    rpc_put_numbers(&params, "outside", self->outside, MIN(self->outside_count, IMAGE_ARRAYS));
    rpc_put_array(&params, "arguments", count);
    for (uint32_t index = 0; index < count; index++) {
        rpc_write_unsigned(&params, self->arguments[index]);
    }
    msgpack_unpacked message = {0};
    msgpack_unpack_next(&message, params.buffer.data, params.buffer.size, NULL);
    bool is_bound = arguments_bind(bound, &rig.heap, kernel, rpc_read_message(&message, error));
    msgpack_unpacked_destroy(&message);
    rpc_writer_release(&params);
    return is_bound;
}

static void allow_changes(uint64_t offset, uint64_t bytes) {
    uint32_t part = PART_COUNT - 1;
    while (offset < rig.offsets[part]) {
        part--;
    }
    memcpy(rig.expected[part] + (offset - rig.offsets[part]), rig.heap.base + offset, bytes);
}

static void check_unchanged(const device_run *run) {
    for (const device_object *each = run->objects; each < run->objects + run->object_count;
         each++) {
        uint64_t start = bytes_of_units(each->reference);
        allow_changes(start + offsetof(heap_header, monitor), sizeof(uint32_t));
        if (each->access == ACCESS_WRITE || each->access == ACCESS_FILL) {
            allow_changes(start + sizeof(heap_header), each->bytes - sizeof(heap_header));
        }
    }
    if (run->graph.globals) {
        allow_changes(bytes_of_units(run->graph.globals), bytes_of_units(run->graph.limit + 1));
    }
    for (uint32_t part = 0; part < PART_COUNT; part++) {
        if (memcmp(rig.expected[part], rig.heap.base + rig.offsets[part], PAGE_BYTES) != 0) {
            fail("the kernel wrote where it may not");
        }
    }
}

/* With its new objects, it must be fit for another run. */
static void check_graph_again(device_run *run) {
    heap_globals *globals = (heap_globals *)(rig.heap.base + bytes_of_units(run->graph.globals));
    object_walk walk = {.layout = &run->program->kernel->layout,
                        .bytes = (uint8_t *)globals,
                        .size = bytes_of_units(MIN(globals->top, run->graph.limit))};
    while (object_walk_step(&walk)) {
        heap_header *header = (heap_header *)((uint8_t *)globals + walk.start);
        header->monitor = MONITOR_FREE;
        header->reserved = 0;
    }
    bool ends_early = walk.start < walk.size && walk.header.class_id != HEAP_NULL;
    if (ends_early || units_of_bytes(walk.start) < run->graph.top) {
        fail("the kernel broke a header");
    }
    run->graph.top = units_of_bytes(walk.start);
    rpc_error error = {0};
    if (!graph_check(run, rig.heap.base, &error)) {
        fail(error.message);
    }
}

static void cancel(void *run) {
    rig.device->driver->cancel(rig.device, run);
}

static bool run_and_check(device_run *run, rpc_error *error) {
    watchdog_begin(cancel, run);
    bool has_run = rig.device->driver->run(rig.device, run, error);
    watchdog_end();
    if (error->code == RPC_INTERNAL) {
        fail(error->message);
    }
    check_unchanged(run);
    if (!has_run || run->cancelled) {
        return rpc_fail(error, RPC_TIMEOUT, "the kernel ran too long");
    }
    if (run->graph.globals) {
        check_graph_again(run);
    }
    record_list_sort(run->records);
    while (record_list_has_more(run->records)) {
        free(record_list_read(run->records, RECORD_PAGE_BYTES).bytes);
    }
    return true;
}

bool image_run(const heap_image *self, device_program *program, uint64_t *deopts,
               rpc_error *error) {
    static record_budget budget = {.limit = 64 * MIB};
    *error = (rpc_error){0};
    place_image(self);
    bound_arguments bound;
    if (!bind_image(self, program->kernel, &bound, error)) {
        return false;
    }
    record_list records;
    record_list_init(&records, program->kernel, &budget);
    /* A row of up to 64 stays on one thread, so that no input's outcome depends on a race. */
    device_run run = {.program = program,
                      .arguments = bound.values,
                      .objects = bound.objects,
                      .object_count = bound.object_count,
                      .graph = bound.graph,
                      .width = self->width % 64,
                      .height = 1,
                      .records = &records};
    bool has_run = graph_check(&run, rig.heap.base, error) && run_and_check(&run, error);
    *deopts = records.item_count;
    record_list_release(&records);
    arguments_unbind(&bound, &rig.heap);
    return has_run;
}
