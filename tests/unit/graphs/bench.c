#include "tests/unit/graphs/bench.h"

#include "compiler/support/vector.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define SEGMENT_BYTES (64 * MIB)

client_heap heap;
compiled_kernel *kernel;
device_run run;
record_list records;
rpc_error error;

static device *opened;
static device_list devices;
static device_object objects[4];
static uint32_t next_reference;
static uint32_t globals;

static const layout_field fields[] = {
    {{"Node", "next", "LNode;"}, HEAP_REFERENCE, offsetof(node, next), .usage = {.read = true}},
    {{"Node", "data", "[I"}, HEAP_REFERENCE, offsetof(node, data), .usage = {.read = true}},
    {{"Node", "value", "I"}, HEAP_INT_ARRAY, offsetof(node, value), .usage = {.read = true}},
    {{"Node", "unread", "LNode;"},
     HEAP_REFERENCE,
     offsetof(node, unread),
     .usage = {.read = false}},
};
static const uint32_t all_fields[] = {0, 1, 2, 3};
static const layout_class classes[CLASS_COUNT] = {
    [HEAP_GLOBALS] = {"globals", FORM_GLOBALS, .bytes = sizeof(heap_globals)},
    [NODE] = {"Node", FORM_OBJECT, sizeof(node), 0, COUNT_OF(all_fields), .fields = all_fields},
    [NODE_ARRAY] = {"[LNode;", FORM_ARRAY, .bytes = sizeof(heap_header)},
    [FRAME] = {"frame", FORM_FRAME, sizeof(node), 0, COUNT_OF(all_fields), .fields = all_fields},
};

static void on_loss(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    abort();
}

void open_bench(void) {
    cr_assert(heap_reserve(&heap, &error));
    int file = memfd_create("segment", MFD_CLOEXEC);
    cr_assert_eq(ftruncate(file, SEGMENT_BYTES), 0);
    segment *placed = heap_place_segment(&heap, SEGMENT_BYTES, &error);
    cr_assert(heap_map_segment(&heap, placed, file, &error));
    next_reference = (uint32_t)units_of_bytes(placed->offset);

    const char *driver = getenv("DRIVER");
    device_info wanted = {0};
    snprintf(wanted.driver, sizeof wanted.driver, "%s", driver ? driver : "cpu");
    device_driver_of(&wanted)->probe(&devices, on_loss);
    cr_assert_gt(devices.count, 0);
    device_host host = {heap.base, on_loss, HEAP_DEVICE_OFFSET, HEAP_DEVICE_BYTES};
    opened = device_open(devices.devices, host, &error);
    cr_assert(opened, "%s", error.message);
    run.objects = objects;
}

void load_kernel(const char *source, bool has_stack) {
    compile_request request = {.target = target_find(devices.devices[0].target),
                               .dimensions = 2,
                               .ir_source = source,
                               .check = true};
    compile_error refusal;
    kernel = compile_kernel(&request, &refusal);
    cr_assert(kernel, "%s", refusal.message);
    kernel->argument_count -= HIDDEN_ARGUMENT_COUNT;
    kernel->layout = (heap_layout){CLASS_COUNT,
                                   classes,
                                   COUNT_OF(fields),
                                   fields,
                                   .elements[HEAP_REFERENCE].read = true,
                                   .needs_graph = !has_stack,
                                   .needs_stack = has_stack};
    for (uint32_t site = 0; site < kernel->site_count; site++) {
        ((deopt_site *)kernel->sites)[site].has_stack = has_stack;
    }
    run.program = opened->driver->load(opened, kernel, &error);
    cr_assert(run.program, "%s", error.message);
}

void *at(uint32_t reference) {
    return heap.base + bytes_of_units(reference);
}

uint32_t *elements_of(uint32_t array) {
    return at(array + 1);
}

uint32_t new_object(uint32_t class_id, int32_t length) {
    uint32_t reference = next_reference;
    heap_header *header = at(reference);
    *header = (heap_header){.class_id = class_id, .length = length};
    next_reference += (uint32_t)units_of_bytes(object_bytes(&kernel->layout, *header));
    return reference;
}

uint32_t new_outside_array(int32_t length, array_access access) {
    uint32_t array = new_object(HEAP_INT_ARRAY, length);
    uint64_t bytes = object_bytes(&kernel->layout, *(heap_header *)at(array));
    objects[run.object_count++] = (device_object){array, HEAP_INT_ARRAY, bytes, .access = access};
    return array;
}

heap_globals *begin_graph(void) {
    globals = new_object(HEAP_GLOBALS, 0);
    return at(globals);
}

void end_graph(uint32_t room) {
    heap_globals *graph = at(globals);
    graph->top = next_reference - globals;
    graph->limit = graph->top + room;
    next_reference += room + 1;
}

bool launch(uint32_t width, uint32_t height) {
    static record_budget budget = {.limit = UINT64_MAX};
    record_list_init(&records, kernel, &budget);
    run.records = &records;
    run.cancelled = false;
    run.width = width;
    run.height = height;
    error = (rpc_error){0};
    bool is_written = run.graph.is_written;
    if (globals && !graph_find(&heap, &kernel->layout, globals, &run.graph, &error)) {
        return false;
    }
    run.graph.is_written = is_written;
    bool has_run =
        graph_check(&run, heap.base, &error) && opened->driver->run(opened, &run, &error);
    record_list_sort(&records);
    return has_run;
}
