#include "daemon/device/self_test.h"

#include "daemon/device/known_answers.h"

#include <inttypes.h>
#include <sodium/randombytes.h>
#include <stdlib.h>

enum {
    ITEMS = 150, /* two waves and part of a third */
    ARRAYS = 3
};

typedef struct long_array {
    _Alignas(HEAP_ALIGNMENT) heap_header header;
    uint64_t elements[ITEMS];
} long_array;

typedef struct test_heap {
    heap_header null;
    long_array a;
    long_array b;
    long_array result;
} test_heap;

typedef struct trial {
    const known_answer *known;
    device *device;
    test_heap *heap;
} trial;

/* The same every time, so that a failure can be repeated. */
static void fill_inputs(const trial *self) {
    static const unsigned char seed[randombytes_SEEDBYTES] = {0};
    test_heap *heap = self->heap;
    randombytes_buf_deterministic(heap, sizeof *heap, seed);
    heap->null = (heap_header){0};
    heap->a.header = heap->b.header = heap->result.header =
        (heap_header){.class_id = HEAP_LONG_ARRAY, .length = ITEMS};
    for (uint32_t item = 0; item < ITEMS; item++) {
        heap->a.elements[item] = (heap->a.elements[item] & self->known->input_mask) | 1;
        heap->b.elements[item] = (heap->b.elements[item] & self->known->input_mask) | 1;
    }
}

static bool check_answer(const trial *self, uint32_t item, uint64_t given, rpc_error *error) {
    uint64_t a = self->heap->a.elements[item];
    uint64_t b = self->heap->b.elements[item];
    uint64_t expected = self->known->answer(a, b);
    return given == expected ||
           rpc_fail(error, RPC_INTERNAL,
                    "%#" PRIx64 " and %#" PRIx64 " gave %#" PRIx64 ", not %#" PRIx64, a, b, given,
                    expected);
}

static bool check_next_record(const trial *self, uint32_t item, record_list *records,
                              rpc_error *error) {
    record_batch page = record_list_read(records, 1);
    const wire_record *record = (const wire_record *)page.bytes;
    bool is_right = page.size == sizeof *record + sizeof(uint64_t) && record->work_item == item
                        ? check_answer(self, item, record->values[0], error)
                        : rpc_fail(error, RPC_INTERNAL, "work item %u left no record", item);
    free(page.bytes);
    return is_right;
}

static bool check_results(const trial *self, record_list *records, rpc_error *error) {
    record_list_sort(records);
    for (uint32_t item = 0; item < ITEMS; item++) {
        bool deoptimizes =
            self->known->deoptimizes && self->known->deoptimizes(self->heap->a.elements[item]);
        if (!check_answer(self, item, self->heap->result.elements[item], error) ||
            (deoptimizes && !check_next_record(self, item, records, error))) {
            return false;
        }
    }
    return !record_list_has_more(records) ||
           rpc_fail(error, RPC_INTERNAL, "a work item deoptimized without cause");
}

static bool check_sum(const trial *self, uint64_t before, rpc_error *error) {
    uint64_t expected = before;
    for (uint32_t item = 0; item < ITEMS; item++) {
        expected += self->known->answer(self->heap->a.elements[item], self->heap->b.elements[item]);
    }
    uint64_t given = self->heap->result.elements[ITEMS - 1];
    return given == expected ||
           rpc_fail(error, RPC_INTERNAL, "the sum is %#" PRIx64 ", not %#" PRIx64, given, expected);
}

static bool run_and_check(const trial *self, device_program *program, rpc_error *error) {
    static const uint64_t references[ARRAYS] = {offsetof(test_heap, a) / HEAP_ALIGNMENT,
                                                offsetof(test_heap, b) / HEAP_ALIGNMENT,
                                                offsetof(test_heap, result) / HEAP_ALIGNMENT};
    device_object objects[ARRAYS];
    for (size_t index = 0; index < ARRAYS; index++) {
        objects[index] = (device_object){.reference = (uint32_t)references[index],
                                         .class_id = HEAP_LONG_ARRAY,
                                         .bytes = sizeof(long_array),
                                         .access = ACCESS_WRITE};
    }
    record_budget budget = {.limit = UINT64_MAX};
    record_list records;
    record_list_init(&records, program->kernel, &budget);
    device_run run = {.program = program,
                      .arguments = references,
                      .objects = objects,
                      .object_count = ARRAYS,
                      .width = ITEMS,
                      .height = 1,
                      .records = &records};
    fill_inputs(self);
    uint64_t last = self->heap->result.elements[ITEMS - 1];
    bool has_passed = self->device->driver->run(self->device, &run, error) &&
                      (self->known->is_summed ? check_sum(self, last, error)
                                              : check_results(self, &records, error));
    record_list_release(&records);
    return has_passed;
}

static bool try_kernel(const trial *self, const char *target_name, rpc_error *error) {
    compile_request request = {.target = target_find(target_name),
                               .dimensions = 1,
                               .ir_source = self->known->ir_source,
                               .max_registers = self->known->max_registers};
    compile_error refusal;
    compiled_kernel *kernel = compile_kernel(&request, &refusal);
    if (!kernel) {
        return rpc_fail(error, RPC_INTERNAL, "it does not compile: %s", refusal.message);
    }
    const device_driver *driver = self->device->driver;
    device_program *program = driver->load(self->device, kernel, error);
    if (program) {
        run_and_check(self, program, error);
        driver->unload(self->device, program);
    }
    /* A driver's own compiler may find a way not to, and is none the worse for that. */
    if (request.max_registers && !kernel->binary && kernel->spills == 0) {
        rpc_fail(error, RPC_INTERNAL, "it was meant to spill, and did not");
    }
    compiled_kernel_free(kernel);
    return error->code == RPC_OK;
}

bool device_self_test(const device_info *info, device_loss_handler *on_loss, rpc_error *error) {
    static test_heap heap; /* which the open device goes on pointing to */
    device_host host = {.heap = (uint8_t *)&heap, .on_loss = on_loss};
    trial self = {known_answers, device_open(info, host, error), &heap};
    for (; self.device && self.known->name; self.known++) {
        rpc_error cause = {0};
        if (!try_kernel(&self, info->target, &cause)) {
            return rpc_fail(error, cause.code, "%s: %s", self.known->name, cause.message);
        }
    }
    return self.device != NULL;
}
