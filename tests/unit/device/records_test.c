#include "daemon/device/records.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum {
    BARE_SITE,
    VALUE_SITE
};

/* VALUE_SITE's record has a reference for each of four lanes, and one int that strides. */
typedef struct raw_record {
    deopt_record header;
    uint32_t references[4];
    int32_t strided;
} raw_record;

static const deopt_column columns[] = {{offsetof(raw_record, references), 4, true, true, 0},
                                       {offsetof(raw_record, strided), 4, false, false, 10}};
static const deopt_slot slots[] = {
    {DEOPT_SOURCE_RECORD, 'L', 0}, {DEOPT_SOURCE_RECORD, 'I', 1}, {DEOPT_SOURCE_RECORD, 'L', 0}};
static const deopt_frame frame = {.local_count = 2, .stack_count = 1, .slots = slots};
static const deopt_site sites[] = {
    [BARE_SITE] = {.record_bytes = sizeof(deopt_record)},
    [VALUE_SITE] = {.frame_count = 1,
                    .frames = &frame,
                    .value_count = 2,
                    .columns = columns,
                    .record_bytes = sizeof(raw_record)},
};
static const compiled_kernel kernel = {.site_count = 2, .sites = sites};

static record_budget budget = {.limit = 1 << 20};
static record_list list;
static rpc_error error;

static void start(void) {
    record_list_init(&list, &kernel, &budget);
}

TestSuite(records, .init = start);

static bool add(const void *raw, size_t size, uint64_t row_start) {
    record_batch batch = {0};
    cr_assert(record_batch_append(
        &batch, &kernel, &(raw_records){.bytes = raw, .size = size, .row_start = row_start}));
    return record_list_add(&list, &batch, &error);
}

/* A record's count and site, as the one word that they make. */
#define AT(count, site) ((uint64_t)(site) << 32 | (count))
#define PAGE_IS(page_bytes, ...)                                                                   \
    assert_page(page_bytes, (const uint64_t[]){__VA_ARGS__}, sizeof(const uint64_t[]){__VA_ARGS__})

static void assert_page(size_t page_bytes, const uint64_t *expected, size_t size) {
    record_batch page = record_list_read(&list, page_bytes);
    cr_assert_eq(page.size, size);
    cr_assert_arr_eq(page.bytes, expected, size);
    free(page.bytes);
}

Test(records, lanes_that_left_at_different_sites_come_out_in_order) {
    const struct {
        raw_record with_values;
        deopt_record bare[2];
    } raw = {{{0x6, VALUE_SITE, 8}, {20, 21, 22, 23}, 100},
             {{0x9, BARE_SITE, 8}, {0xC, BARE_SITE, 4}}};
    cr_assert(add(&raw, sizeof raw, UINT64_C(1) << 40));
    cr_assert_eq(list.item_count, 6);
    const uint64_t row = UINT64_C(1) << 40;
    PAGE_IS(1000, row + 6, AT(3, BARE_SITE), row + 9, AT(1, VALUE_SITE), 21, 110, row + 10,
            AT(1, VALUE_SITE), 22, 120, row + 11, AT(1, BARE_SITE));
}

Test(records, batches_are_sorted_and_their_stretches_joined) {
    const int32_t starts[] = {128, 0, 256, 64};
    for (size_t index = 0; index < 4; index++) {
        cr_assert(add(&(deopt_record){UINT64_MAX, BARE_SITE, starts[index]}, 16, 0));
    }
    record_list_sort(&list);
    uint64_t counts[2] = {0};
    record_list_count_sites(&list, counts);
    cr_assert(counts[BARE_SITE] == list.item_count && counts[VALUE_SITE] == 0);
    PAGE_IS(1000, 0, AT(192, BARE_SITE), 256, AT(64, BARE_SITE));
}

Test(records, pages_hold_whole_records_and_give_their_memory_back) {
    cr_assert(add(&(deopt_record){0x15, BARE_SITE, 0}, 16, 0));
    PAGE_IS(17, 0, AT(1, BARE_SITE), 2, AT(1, BARE_SITE));
    cr_assert(record_list_has_more(&list) && budget.used > 0);
    PAGE_IS(17, 4, AT(1, BARE_SITE));
    cr_assert(!record_list_has_more(&list) && budget.used == 0);
}

Test(records, only_references_in_the_range_are_moved) {
    const raw_record raw = {{0xF, VALUE_SITE, 0}, {0, 100, 109, 110}, 100};
    cr_assert(add(&raw, sizeof raw, 0));
    record_list_relocate(&list, &(relocation){&(reference_move){100, 4, 10}, 1});
    const uint64_t one = AT(1, VALUE_SITE);
    PAGE_IS(1000, 0, one, 0, 100, 1, one, 4, 110, 2, one, 13, 120, 3, one, 110, 130);
}

Test(records, the_budget_is_enforced_and_restored) {
    int32_t first_x = 0;
    while (add(&(deopt_record){0x5555555555555555, BARE_SITE, first_x}, 16, 0)) {
        first_x += 64;
    }
    cr_assert_eq(error.code, RPC_LIMIT_EXCEEDED);
    cr_assert(strstr(error.message, "1 MiB (limits.memory_per_client)"));
    cr_assert_leq(budget.used, budget.limit);
    record_list_release(&list);
    cr_assert_eq(budget.used, 0);
}
