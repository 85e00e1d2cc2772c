#include "daemon/device/gpu/slices.h"

#include "daemon/device/objects.h"

#include <sys/param.h>

enum {
    /* AMD's, which is a whole number of NVIDIA's warps. */
    WAVE_LANES = 64,
    /* Code without a long loop never polls, so only the end of a dispatch lets it be cancelled. */
    MOST_LANES = 1 << 26,
    /* CUDA has no taller grid, and some versions of the HSA runtime promise none. */
    MOST_ROWS = UINT16_MAX,

    SMALLEST_STACK_BYTES = 16 << 10,
    AMPLE_STACK_BYTES = 256 << 10,
    /* Stacks that no one asked to be larger than the smallest get this fraction of the budget. */
    BUDGET_PER_SPARE_BYTE = 8,
    /* Stacks an odd number of these apart spread over the cache's sets and the memory's channels.
     */
    STACK_SKEW_BYTES = 256
};

slicer slicer_make(uint32_t width, uint32_t height, uint64_t most_items) {
    most_items = MIN(MAX(most_items, WAVE_LANES), MOST_LANES);
    if (width > most_items) {
        uint32_t whole_waves = (uint32_t)most_items / WAVE_LANES * WAVE_LANES;
        return (slicer){width, height, whole_waves, 1};
    }
    uint64_t rows = MIN(most_items / width, MOST_LANES / roundup(width, WAVE_LANES));
    return (slicer){width, height, width, (uint32_t)MIN(rows, MOST_ROWS)};
}

static slice slice_at(const slicer *self, uint32_t x, uint32_t y) {
    return (slice){x, y, MIN(self->most_width, self->width - x),
                   MIN(self->most_height, self->height - y)};
}

slice slicer_first(const slicer *self) {
    return slice_at(self, 0, 0);
}

static bool ends_its_row(const slicer *self, slice current) {
    return current.x + current.width == self->width;
}

bool slicer_is_last(const slicer *self, slice current) {
    return ends_its_row(self, current) && current.y + current.height == self->height;
}

slice slicer_next(const slicer *self, slice current) {
    return ends_its_row(self, current) ? slice_at(self, 0, current.y + current.height)
                                       : slice_at(self, current.x + current.width, current.y);
}

stack_plan slicer_plan_stacks(slicer *self, uint64_t budget, uint32_t *bytes) {
    slice first = slicer_first(self);
    uint64_t items = (uint64_t)first.width * first.height;
    uint64_t count = 1;
    while (count < items) {
        count *= 2;
    }
    uint64_t spare = MIN(budget / BUDGET_PER_SPARE_BYTE / count, AMPLE_STACK_BYTES);
    *bytes = (uint32_t)MAX(*bytes, MAX(spare, SMALLEST_STACK_BYTES));
    while (count > WAVE_LANES && count * *bytes > budget) {
        count /= 2;
    }
    if (count < items) {
        *self = slicer_make(self->width, self->height, count);
    }
    uint64_t distance = roundup((uint64_t)*bytes, STACK_SKEW_BYTES) | STACK_SKEW_BYTES;
    return (stack_plan){.units = (uint32_t)units_of_bytes(distance),
                        .pitch = self->width,
                        .mask = (uint32_t)count - 1};
}
