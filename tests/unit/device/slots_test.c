/* What the host makes of a GPU's deopt records, sound or not. */
#include "daemon/device/gpu/slots.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum {
    WIDTH = 10,
    HOST_REFERENCE = 700,
    DEVICE_REFERENCE = 15
};

/* An int, then a reference that two words of the frame name. */
typedef struct test_slot {
    gpu_slot head;
    uint32_t number;
    uint32_t reference;
} test_slot;

static const deopt_column columns[] = {
    {.offset = sizeof(deopt_record), .element_bytes = 4},
    {.offset = sizeof(deopt_record) + 4, .element_bytes = 4, .is_reference = true}};
static const deopt_slot words[] = {
    {DEOPT_SOURCE_RECORD, 'I', 0}, {DEOPT_SOURCE_RECORD, 'L', 1}, {DEOPT_SOURCE_RECORD, 'L', 1}};
static const deopt_frame frame = {.local_count = 2, .stack_count = 1, .slots = words};
static const deopt_site site = {
    .frame_count = 1, .frames = &frame, .value_count = 2, .columns = columns};
static const compiled_kernel kernel = {.argument_count = 1,
                                       .site_count = 1,
                                       .sites = &site,
                                       .max_record_bytes = sizeof(deopt_record) + 8};
static record_budget budget = {.limit = UINT64_MAX};
static record_list records;
static rpc_error error;

static test_slot slot_of(int32_t x, int32_t y, uint32_t site_number, uint32_t reference) {
    return (test_slot){{y, 0, {1, site_number, x}}, DEVICE_REFERENCE, reference};
}

/* The slice is rows 4 and 5. */
static bool add(test_slot first, test_slot second) {
    device_run run = {.program = &(device_program){&kernel}, .width = WIDTH, .records = &records};
    placement objects = {.run = &run,
                         .to_host = {&(reference_move){DEVICE_REFERENCE, HOST_REFERENCE, 1}, 1}};
    record_list_init(&records, &kernel, &budget);
    error = (rpc_error){0};
    const test_slot slots[] = {first, second};
    filled_slots filled = {
        .bytes = (const uint8_t *)slots, .count = 2, .dispatched = {0, 4, WIDTH, 2}};
    return slots_add_records(&filled, &objects, &error);
}

static void assert_next_record(uint64_t work_item, uint64_t reference) {
    record_batch page = record_list_read(&records, 1);
    const wire_record *record = (const wire_record *)page.bytes;
    cr_assert_eq(record->work_item, work_item);
    cr_assert_eq(record->values[0], DEVICE_REFERENCE, "an int is not a reference");
    cr_assert_eq(record->values[1], reference);
    free(page.bytes);
}

Test(slots, are_sorted_and_get_the_hosts_references) {
    cr_assert(add(slot_of(2, 5, 0, DEVICE_REFERENCE), slot_of(9, 4, 0, 0)));
    assert_next_record(49, 0);
    assert_next_record(52, HOST_REFERENCE);
    cr_assert_not(record_list_has_more(&records));
}

Test(slots, that_make_no_sense_are_refused) {
    const test_slot sound = slot_of(1, 4, 0, 0);
    const test_slot unsound[] = {sound,
                                 slot_of(WIDTH, 4, 0, 0),
                                 slot_of(-1, 5, 0, 0),
                                 slot_of(0, 3, 0, 0),
                                 slot_of(0, 6, 0, 0),
                                 slot_of(0, 4, 1, 0)};
    for (size_t index = 0; index < sizeof unsound / sizeof *unsound; index++) {
        cr_assert_not(add(sound, unsound[index]), "case %zu", index);
        cr_assert_eq(error.code, RPC_INTERNAL);
        cr_assert_eq(records.item_count, 0);
    }
}
