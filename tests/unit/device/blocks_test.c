/* The size of a CUDA launch's blocks. */
#include "daemon/device/cuda/card.h"

#include <criterion/criterion.h>
#include <sys/param.h>

/* 100 multiprocessors, with room for 2,048 threads each. */
static const cuda_module module = {.block_size = 256, .blocks_that_fill = 800};

static uint32_t size_for(uint32_t width, uint32_t height) {
    return choose_block_size(&module, (slice){.width = width, .height = height});
}

Test(blocks, are_the_drivers_choice_for_a_range_that_fills_the_gpu) {
    cr_assert_eq(size_for(800 * 256, 1), 256);
    cr_assert_eq(size_for(1 << 26, 1), 256);
    cr_assert_eq(size_for(1024, 1024), 256);
}

Test(blocks, are_smaller_for_a_range_that_would_leave_multiprocessors_idle) {
    cr_assert_eq(size_for(1, 1), 32);
    cr_assert_eq(size_for(800 * 32, 1), 32);
    cr_assert_eq(size_for(800 * 128, 1), 128);
}

Test(blocks, share_a_narrow_row_evenly) {
    cr_assert_eq(size_for(3, 65535), 32);
    cr_assert_eq(size_for(90, 65535), 96);
    cr_assert_eq(size_for(257, 65535), 160);
}

Test(blocks, are_always_whole_warps_within_the_drivers_limit) {
    for (uint32_t width = 1; width < 1 << 26; width += width / 7 + 1) {
        for (uint32_t height = 1; height <= 65535; height = 4 * height + 3) {
            uint32_t size = size_for(width, height);
            cr_assert(size > 0 && size % 32 == 0 && size <= MIN(256, roundup(width, 32)));
        }
    }
}
