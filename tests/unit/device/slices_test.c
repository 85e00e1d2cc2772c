#include "daemon/device/gpu/slices.h"

#include <criterion/criterion.h>

/* Returns how many slices there are. */
static uint64_t assert_tiled(uint32_t width, uint32_t height, uint64_t most_items) {
    slicer slices = slicer_make(width, height, most_items);
    slice current = slicer_first(&slices);
    uint64_t first_items = (uint64_t)current.width * current.height;
    cr_assert_leq(first_items, most_items < 64 ? 64 : most_items);
    uint64_t next_item = 0;
    uint64_t count = 1;
    uint64_t wrong = 0;
    for (;; count++, current = slicer_next(&slices, current)) {
        uint64_t items = (uint64_t)current.width * current.height;
        uint64_t lanes = ((uint64_t)current.width + 63) / 64 * 64 * current.height;
        wrong += (uint64_t)current.y * width + current.x != next_item || items == 0 ||
                 items > first_items || (current.height > 1 && current.width != width) ||
                 current.x + current.width > width || current.height > UINT16_MAX ||
                 lanes > UINT32_MAX;
        next_item += items;
        if (wrong || slicer_is_last(&slices, current)) {
            break;
        }
    }
    cr_assert(wrong == 0 && next_item == (uint64_t)width * height, "in %u by %u", width, height);
    return count;
}

Test(slices, cover_a_range_in_order_within_any_bound) {
    const uint32_t sides[] = {1, 2, 63, 64, 65, 129, 1000};
    const uint64_t bounds[] = {0, 64, 100, 128, 4097, UINT64_MAX};
    for (size_t across = 0; across < 7; across++) {
        for (size_t down = 0; down < 7; down++) {
            for (size_t bound = 0; bound < 6; bound++) {
                assert_tiled(sides[across], sides[down], bounds[bound]);
            }
        }
    }
}

Test(slices, are_as_few_as_the_bound_allows) {
    cr_assert_eq(assert_tiled(1000, 1000, UINT64_MAX), 1);
    cr_assert_eq(assert_tiled(1000, 1000, 100000), 10);
    cr_assert_eq(assert_tiled(1000, 3, 640), 6);
}

Test(slices, of_the_largest_ranges_fit_a_grid) {
    assert_tiled(INT32_MAX, 3, UINT64_MAX);
    assert_tiled(1, INT32_MAX, UINT64_MAX);
    assert_tiled(65537, 65537, 10000000);
}

static void assert_stacks(uint32_t width, uint32_t height, uint32_t asked, uint32_t bytes,
                          uint32_t count) {
    slicer slices = slicer_make(width, height, UINT64_MAX);
    stack_plan plan = slicer_plan_stacks(&slices, 1 << 30, &asked);
    slice first = slicer_first(&slices);
    cr_assert_eq(asked, bytes);
    cr_assert_eq(plan.mask + 1, count);
    cr_assert(first.width * first.height <= count && plan.pitch == width);
    cr_assert(plan.units * HEAP_ALIGNMENT >= bytes && (plan.units & (plan.units - 1)));
}

Test(slices, have_a_stack_for_each_item_within_the_budget) {
    assert_stacks(20, 1, 0, 256 << 10, 32);
    assert_stacks(50, 40, 0, 64 << 10, 2048);
    assert_stacks(1000, 1000, 0, 16 << 10, 65536);
    assert_stacks(1000000, 1, 1 << 20, 1 << 20, 1024);
    assert_stacks(1000, 1, 64 << 20, 64 << 20, 64);
}
