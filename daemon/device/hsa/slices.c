#include "daemon/device/hsa/slices.h"

#include "compiler/amdgcn/launch.h"

#include <sys/param.h>

enum {
    /* Code without a long loop never polls, so only the end of a dispatch lets it be cancelled. */
    MOST_LANES = 1 << 26,
    /* Some versions of the runtime promise no taller grid. */
    MOST_ROWS = UINT16_MAX
};

slicer slicer_make(uint32_t width, uint32_t height, uint64_t most_items) {
    most_items = MIN(MAX(most_items, AMDGCN_WAVE_LANES), MOST_LANES);
    if (width > most_items) {
        uint32_t whole_waves = (uint32_t)most_items / AMDGCN_WAVE_LANES * AMDGCN_WAVE_LANES;
        return (slicer){width, height, whole_waves, 1};
    }
    uint64_t rows = MIN(most_items / width, MOST_LANES / roundup(width, AMDGCN_WAVE_LANES));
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
