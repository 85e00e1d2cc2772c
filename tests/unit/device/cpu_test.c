/* The cpu driver, with C functions that keep launch.h's contract in place of generated code. */
#include "daemon/device/cpu/cpu.h"
#include "daemon/device/cpu/team.h"

#include <criterion/criterion.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

enum {
    CORES = 4,
    LANES = 8,
    MAX_ITEMS = 1 << 17
};

static deopt_site site = {.record_bytes = sizeof(deopt_record)};
static compiled_kernel kernel = {.exact.lanes = LANES,
                                 .site_count = 1,
                                 .sites = &site,
                                 .max_record_bytes = sizeof(deopt_record)};
static cpu_program program = {.base.kernel = &kernel};
static record_budget budget = {.limit = UINT64_MAX};
static record_list records;
static device_run run;
static rpc_error error;
static cpu_team *team;

static atomic_uint times_run[MAX_ITEMS];
static atomic_uint_fast64_t exact_items;
static atomic_uint optimistic_calls;
static atomic_uint broken_contracts;
static int32_t declined_every;

static void start(void) {
    team = cpu_team_create((device_host){0}, CORES);
}

TestSuite(cpu, .init = start);

static bool run_range(uint32_t width, uint32_t height) {
    static const uint64_t no_arguments[1];
    record_list_init(&records, &kernel, &budget);
    run = (device_run){.program = &program.base,
                       .arguments = no_arguments,
                       .width = width,
                       .height = height,
                       .records = &records};
    return cpu_team_run(team, &run, &error);
}

static void run_items(x86_launch *launch, int32_t end) {
    for (; launch->next < end; launch->next++) {
        times_run[(uint32_t)launch->y * run.width + (uint32_t)launch->next]++;
    }
}

static void check_contract(const x86_launch *launch) {
    broken_contracts += launch->next >= launch->end || launch->next % LANES != 0 ||
                        (uint32_t)launch->end > run.width || (_mm_getcsr() & ~0x3FU) != 0x1F80;
}

static void exact(x86_launch *launch) {
    check_contract(launch);
    exact_items += (uint64_t)(launch->end - launch->next);
    run_items(launch, launch->end);
}

static void optimistic(x86_launch *launch) {
    check_contract(launch);
    optimistic_calls++;
    while (launch->end - launch->next >= LANES && launch->next % declined_every != 0) {
        run_items(launch, launch->next + LANES);
    }
}

static void use_both_versions(int32_t declining_every) {
    program.exact = exact;
    program.optimistic = optimistic;
    kernel.optimistic.lanes = LANES;
    declined_every = declining_every;
}

static void assert_each_item_runs_once(uint32_t width, uint32_t height) {
    memset(times_run, 0, sizeof times_run);
    cr_assert(run_range(width, height));
    uint32_t wrong = 0;
    for (uint32_t item = 0; item < MAX_ITEMS; item++) {
        wrong += times_run[item] != (item < width * height);
    }
    cr_assert_eq(wrong, 0, "in %u by %u", width, height);
    cr_assert_eq(broken_contracts, 0);
}

static atomic_uint scalar_calls;

static void scalar(x86_launch *launch) {
    scalar_calls++;
    while (launch->next < launch->end && launch->next % declined_every != 0) {
        run_items(launch, launch->next + 1);
    }
}

Test(cpu, every_item_runs_once_while_a_scalar_version_competes) {
    use_both_versions(1000);
    program.scalar = scalar;
    assert_each_item_runs_once(100003, 1);
    assert_each_item_runs_once(131, 977);
    cr_expect(scalar_calls > 0 && optimistic_calls > 0);
}

Test(cpu, every_item_of_any_range_runs_once_with_one_version_or_two) {
    static const uint32_t ranges[][2] = {{0, 1},  {9, 0},      {1, 1},     {63, 1},   {64, 1},
                                         {65, 1}, {100003, 1}, {1, 70001}, {131, 977}};
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON);
    program.exact = exact;
    for (int versions = 1; versions <= 2; versions++) {
        for (size_t index = 0; index < sizeof ranges / sizeof *ranges; index++) {
            assert_each_item_runs_once(ranges[index][0], ranges[index][1]);
        }
        use_both_versions(5 * LANES);
    }
}

Test(cpu, a_rare_decline_costs_one_exact_group) {
    use_both_versions(1024);
    assert_each_item_runs_once(100 * 1024, 1);
    cr_assert_eq(exact_items, 100 * LANES);
}

Test(cpu, a_version_that_always_declines_is_seldom_tried) {
    use_both_versions(1);
    assert_each_item_runs_once(MAX_ITEMS, 1);
    cr_assert_lt(optimistic_calls, MAX_ITEMS / LANES / 10);
}

/* Writes the most that the contract allows: a whole record for every item. */
static void deoptimize_all(x86_launch *launch) {
    for (; launch->next < launch->end; launch->next++) {
        memset(launch->records, 0xEE, site.record_bytes);
        *(deopt_record *)launch->records = (deopt_record){1, 0, launch->next};
        launch->records += site.record_bytes;
    }
}

Test(cpu, there_is_room_for_every_items_record_however_large) {
    program.exact = deoptimize_all;
    const uint32_t sizes[] = {16, 4096, 100000};
    for (size_t index = 0; index < 3; index++) {
        kernel.max_record_bytes = site.record_bytes = sizes[index];
        uint32_t width = (64 << 20) / sizes[index] / 3;
        cr_assert(run_range(width, 3));
        record_list_sort(&records);
        record_batch page = record_list_read(&records, 1000);
        const wire_record all = {0, 3 * width, 0};
        cr_assert(page.size == sizeof all && memcmp(page.bytes, &all, sizeof all) == 0);
        free(page.bytes);
    }
}

Test(cpu, a_run_fails_when_its_records_outgrow_the_budget) {
    program.exact = deoptimize_all;
    budget.limit = 1000;
    cr_assert_not(run_range(INT32_MAX, INT32_MAX));
    cr_assert_eq(error.code, RPC_LIMIT_EXCEEDED);
}

static void deoptimize_the_last_of_each_row(x86_launch *launch) {
    exact_items += (uint64_t)(launch->end - launch->next);
    if (launch->end == INT32_MAX) {
        *(deopt_record *)launch->records = (deopt_record){1, 0, INT32_MAX - 1};
        launch->records += sizeof(deopt_record);
    }
    launch->next = launch->end;
}

Test(cpu, a_range_may_have_more_items_than_32_bits_count) {
    program.exact = deoptimize_the_last_of_each_row;
    cr_assert(run_range(INT32_MAX, 3));
    cr_assert_eq(exact_items, 3 * (uint64_t)INT32_MAX);
    record_list_sort(&records);
    record_batch page = record_list_read(&records, 1000);
    cr_assert_eq(page.size, 3 * sizeof(wire_record));
    cr_assert_eq(((wire_record *)(page.bytes + 32))->work_item, 3 * (uint64_t)INT32_MAX - 1);
    free(page.bytes);
}

static atomic_uint threads_inside;

/* Returns only if every core's thread gets here, and the cancellation reaches them all. */
static void meet_then_cancel(x86_launch *launch) {
    volatile char frame[X86_MAX_FRAME_BYTES];
    frame[0] = 1;
    if (++threads_inside == CORES) {
        cpu_team_cancel(team, &run);
    }
    while (frame[0] && !launch->cancel) {
        sched_yield();
    }
}

Test(cpu, all_cores_join_a_long_run_and_all_see_its_cancellation, .timeout = 60) {
    program.exact = meet_then_cancel;
    cr_assert(run_range(1000 * 1000, 1));
    cr_assert_eq(threads_inside, CORES);
}

Test(cpu, loaded_code_is_executable_and_not_writable) {
    kernel.code = (const uint8_t *)"\xC3";
    kernel.code_bytes = 1;
    kernel.exact.lanes = LANES;
    device *host = cpu_driver.open(NULL, (device_host){0}, &error);
    cpu_program *loaded = (cpu_program *)cpu_driver.load(host, &kernel, &error);
    cr_assert(loaded->exact && !loaded->optimistic);

    char line[512] = "";
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps) && strtoull(line, NULL, 16) != (uintptr_t)loaded->code) {
    }
    fclose(maps);
    cr_assert(strstr(line, " r-xp "), "%s", line);
    cpu_driver.unload(host, &loaded->base);
}
