/* Cuts a range into the rectangles that are dispatched one after another.
 *
 * A slice is whole rows, or part of one. Either way its work items are consecutive, and come after
 * those of the slice before. */
#pragma once

#include "daemon/device/stacks.h"

typedef struct slice {
    uint32_t x;
    uint32_t y;
    uint32_t width;
    uint32_t height;
} slice;

typedef struct slicer {
    uint32_t width; /* of the range; neither is zero */
    uint32_t height;
    uint32_t most_width; /* of a slice */
    uint32_t most_height;
} slicer;

/* No slice has more work items than `most_items`, or than one wave if that is more. */
slicer slicer_make(uint32_t width, uint32_t height, uint64_t most_items);

/* The first is as large as any. */
slice slicer_first(const slicer *self);
bool slicer_is_last(const slicer *self, slice current);
slice slicer_next(const slicer *self, slice current);

/* Gives each work item of a slice a stack of its own, of at least `*bytes`, which it raises to what
 * each gets. Unless one wave's are larger, the stacks take about `budget` bytes at most, for which
 * it makes the slices smaller. It leaves the plan's `base` to the caller. */
stack_plan slicer_plan_stacks(slicer *self, uint64_t budget, uint32_t *bytes);
