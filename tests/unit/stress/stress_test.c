/* Each stress mode shows a fault, or takes a path, that a plain run does not. The kernels are IR,
 * so that they can be faulty. That each no_PASS changes code is in the conformance suite. */
#include "daemon/device/cpu/cpu.h"
#include "daemon/device/guard_pages.h"
#include "daemon/device/objects.h"
#include "protocol/compile_options.h"
#include "protocol/limits.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    ITEMS = 64,
    ARRAY = 256 /* the reference of the kernel's one argument */
};

#define WITH(mode) ((stress_set)1 << STRESS_##mode)

static int32_t *elements;
static record_list records;

static device *open_cpu(stress_set modes, device_host host) {
    static const device_info cpu = {.driver = "cpu"};
    return modes & (WITH(PAGE_BEFORE) | WITH(PAGE_AFTER))
               ? device_open_with_guard_pages(&cpu, host, modes, &(rpc_error){0})
               : device_open(&cpu, host, &(rpc_error){0});
}

const device_driver *const device_drivers[] = {&cpu_driver, NULL};

/* The array has a zero for each work item, and more zeros around it. */
static void run(const char *source, stress_set modes) {
    uint8_t *heap = mmap(NULL, 3 * MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert(heap != MAP_FAILED && mprotect(heap, MIB, PROT_READ | PROT_WRITE) == 0);
    heap_header *header = (heap_header *)(heap + bytes_of_units(ARRAY));
    *header = (heap_header){.class_id = HEAP_INT_ARRAY, .length = ITEMS};
    elements = (int32_t *)(header + 1);

    compile_error cause;
    compiled_kernel *kernel = compile_kernel(&(compile_request){.target = target_find("x86-avx2"),
                                                                .dimensions = 1,
                                                                .ir_source = source,
                                                                .check = true,
                                                                .stress = modes},
                                             &cause);
    cr_assert_not_null(kernel, "%s", cause.message);
    device *cpu = open_cpu(modes, (device_host){heap, .own_offset = MIB, .own_bytes = 2 * MIB});
    static record_budget budget = {.limit = UINT64_MAX};
    record_list_init(&records, kernel, &budget);
    rpc_error error = {0};
    device_object array = {.reference = ARRAY,
                           .class_id = HEAP_INT_ARRAY,
                           .bytes = sizeof *header + ITEMS * sizeof *elements,
                           .access = ACCESS_WRITE};
    device_run call = {.program = cpu->driver->load(cpu, kernel, &error),
                       .arguments = (const uint64_t[]){ARRAY},
                       .objects = &array,
                       .object_count = 1,
                       .width = ITEMS,
                       .height = 1,
                       .records = &records};
    cr_assert(cpu->driver->run(cpu, &call, &error), "%s", error.message);
}

#define STORE_AT(offset)                                                                           \
    "arguments ref:I\n"                                                                            \
    "b0:\n"                                                                                        \
    " v0 = i32 add item_x, " #offset "\n"                                                          \
    " store I argument0, v0, true, 7\n"                                                            \
    " return\n"

Test(stress, stray_stores_go_unseen_without_guard_pages) {
    run(STORE_AT(1), 0);
    cr_assert_eq(elements[ITEMS], 7);
    run(STORE_AT(-5), 0);
    cr_assert_eq(elements[-5], 7);
}

Test(stress, a_store_past_the_end_meets_a_guard_page, .signal = SIGSEGV) {
    run(STORE_AT(1), WITH(PAGE_AFTER));
}

Test(stress, a_store_before_the_header_meets_a_guard_page, .signal = SIGSEGV) {
    run(STORE_AT(-5), WITH(PAGE_BEFORE));
}

Test(stress, an_array_comes_back_from_among_guard_pages) {
    run(STORE_AT(0), WITH(PAGE_AFTER));
    cr_assert(elements[0] == 7 && elements[ITEMS - 1] == 7);
}

Test(stress, junk_shows_code_that_looks_at_inactive_lanes) {
    static const char source[] = "arguments ref:I\n"
                                 "b0:\n"
                                 " v0 = i32 and item_x, 1\n"
                                 " v1 = bool eq v0, 0\n"
                                 " branch v1, b1, b2\n"
                                 "b1 <- b0:\n"
                                 " v2 = i32 load I argument0, item_x, true\n"
                                 " v3 = bool lt 0, v2\n"
                                 " v4 = bool any v3\n"
                                 " v5 = i32 select v4, 2, 1\n"
                                 " store I argument0, item_x, true, v5\n"
                                 " return\n"
                                 "b2 <- b0:\n"
                                 " return\n";
    /* A scalar version would have no inactive lanes. */
    run(source, WITH(DECLINE));
    cr_assert_eq(elements[0], 1);
    run(source, WITH(DECLINE) | WITH(JUNK_LANES));
    cr_assert_eq(elements[0], 2);
}

/* No guard fails by itself. The first comes before any store, and the other two after one. */
static const char guarded[] = "arguments ref:I\n"
                              "b0:\n"
                              " v0 = i32 load I argument0, item_x, true\n"
                              " v1 = bool lt v0, 9\n"
                              " guard v1, throw \"\" at \"K\" \"run\" \"(I)V\" 0 1\n"
                              " store I argument0, item_x, true, 1\n"
                              " v2 = i32 load I volatile argument0, item_x, true\n"
                              " v3 = bool lt v2, 9\n"
                              " guard v3, throw \"\" at \"K\" \"run\" \"(I)V\" 1 2 [item_x |]\n"
                              " store I argument0, item_x, true, 2\n"
                              " v4 = i32 load I volatile argument0, item_x, true\n"
                              " v5 = bool lt v4, 9\n"
                              " guard v5, throw \"\" at \"K\" \"run\" \"(I)V\" 2 3 [item_x |]\n"
                              " store I argument0, item_x, true, 3\n"
                              " return\n";

/* Each element tells how many guards its work item passed. */
static void assert_turns(int32_t first_to_fail) {
    int32_t turns = 4 - first_to_fail;
    uint64_t failed = 0;
    for (int32_t x = 0; x < ITEMS; x++) {
        cr_assert_eq(elements[x], first_to_fail + x % turns, "item %d", x);
        failed += elements[x] < 3;
    }
    cr_assert_eq(records.item_count, failed);
}

Test(stress, each_guard_of_the_version_that_runs_fails_in_turn) {
    run(guarded, WITH(DECLINE));
    assert_turns(3);
    run(guarded, WITH(FAIL_GUARDS));
    assert_turns(1);
    run(guarded, WITH(FAIL_GUARDS) | WITH(DECLINE));
    assert_turns(0);
}

Test(stress, one_lane_makes_each_work_item_a_group) {
    static const char source[] = "arguments ref:I\n"
                                 "b0:\n"
                                 " v0 = i32 xor item_x, 1\n"
                                 " store I argument0, v0, true, group_x\n"
                                 " return\n";
    run(source, WITH(DECLINE));
    cr_assert_eq(elements[0], 0);
    run(source, WITH(ONE_LANE));
    cr_assert_eq(elements[0], 1);
}

Test(stress, the_variable_lists_modes_and_a_wrong_one_is_named) {
    compile_options options;
    rpc_error error = {0};
    setenv("GPUJIT_STRESS", "decline, no_apply_ranges,", true);
    cr_assert(compile_options_from_environment(&options, &error));
    cr_assert_eq(options.stress, WITH(DECLINE) | WITH(WITHOUT_apply_ranges));
    setenv("GPUJIT_STRESS", "decline,junk", true);
    cr_assert(!compile_options_from_environment(&options, &error));
    cr_assert(strstr(error.message, "'junk'"), "%s", error.message);
}
