#include "daemon/polling.h"

#include <immintrin.h>
#include <sys/param.h>
#include <uv.h>

enum {
    POLL_NANOSECONDS = 60 * 1000,
    MAX_PENALTY = 255
};

bool poll_briefly(polling *self, bool (*is_over)(void *context), void *context) {
    if (self->waits_to_skip > 0) {
        self->waits_to_skip--;
        return false;
    }
    uint64_t start = uv_hrtime();
    do {
        if (is_over(context)) {
            self->penalty /= 2;
            return true;
        }
        _mm_pause();
    } while (uv_hrtime() - start < POLL_NANOSECONDS);
    self->penalty = MIN(2 * self->penalty + 1, MAX_PENALTY);
    self->waits_to_skip = self->penalty;
    return false;
}
