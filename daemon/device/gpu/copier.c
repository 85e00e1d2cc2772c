#include "daemon/device/gpu/copier.h"

#include "protocol/limits.h"

#include <string.h>
#include <sys/param.h>

enum {
    /* Starting a copy takes microseconds, in which the bus could carry far more than this. */
    BRIDGED_GAP_BYTES = 16 * KIB
};

/* The stretch of device memory that one copy carries. A zeroed one lies before all the spans. */
typedef struct window {
    uint8_t *start;
    uint8_t *end;
    size_t first_span;
    size_t last_span;
} window;

bool gpu_copier_is_abandoned(const gpu_copier *self) {
    return self->abandoned && atomic_load(self->abandoned);
}

static uint8_t *end_of(const gpu_span *span) {
    return span->device + span->bytes;
}

/* Moves on to the next window, or returns false if there is none. */
static bool advance(const gpu_copier *self, window *at, const gpu_span *spans, size_t count) {
    size_t index = at->last_span;
    if (at->end && at->end == end_of(&spans[index])) {
        index++;
    }
    if (index == count || gpu_copier_is_abandoned(self)) {
        return false;
    }
    at->first_span = index;
    at->start = at->end && index == at->last_span ? at->end : spans[index].device;
    uint8_t *limit = at->start + STAGING_BYTES;
    while (index + 1 < count && spans[index + 1].device < limit &&
           spans[index + 1].device - end_of(&spans[index]) <= BRIDGED_GAP_BYTES) {
        index++;
    }
    at->last_span = index;
    at->end = MIN(limit, end_of(&spans[index]));
    return true;
}

/* The part of a span that is in the window. */
static gpu_span clip(const gpu_span *span, const window *at) {
    uint8_t *start = MAX(span->device, at->start);
    uint8_t *end = MIN(end_of(span), at->end);
    return (gpu_span){start, span->host + (start - span->device), (size_t)(end - start)};
}

static uint8_t *staging_of(const gpu_copier *self, size_t turn) {
    return self->channel->pinned->staging[turn % STAGING_COUNT];
}

static void start_copy(gpu_copier *self, size_t turn, gpu_copy copy) {
    self->channel->card->operations->start_copy(self->channel, turn % STAGING_COUNT, copy);
}

static void await_copy(gpu_copier *self, size_t turn) {
    self->channel->card->operations->await_copy(self->channel, turn % STAGING_COUNT);
}

void gpu_upload(gpu_copier *self, const gpu_span *spans, size_t count) {
    window at = {0};
    for (size_t turn = 0; advance(self, &at, spans, count); turn++) {
        uint8_t *staging = staging_of(self, turn);
        await_copy(self, turn);
        for (size_t index = at.first_span; index <= at.last_span; index++) {
            gpu_span part = clip(&spans[index], &at);
            memcpy(staging + (part.device - at.start), part.host, part.bytes);
        }
        start_copy(self, turn,
                   (gpu_copy){COPY_TO_DEVICE, at.start, staging, (size_t)(at.end - at.start)});
    }
    for (size_t turn = 0; turn < STAGING_COUNT; turn++) {
        await_copy(self, turn);
    }
}

static void unpack(gpu_copier *self, size_t turn, const window *at, const gpu_span *spans) {
    await_copy(self, turn);
    for (size_t index = at->first_span; index <= at->last_span; index++) {
        gpu_span part = clip(&spans[index], at);
        memcpy(part.host, staging_of(self, turn) + (part.device - at->start), part.bytes);
    }
}

void gpu_download(gpu_copier *self, const gpu_span *spans, size_t count) {
    window at = {0};
    bool has_next = true;
    for (size_t turn = 0; has_next; turn++) {
        window arriving = at;
        has_next = advance(self, &at, spans, count);
        if (has_next) {
            size_t bytes = (size_t)(at.end - at.start);
            start_copy(self, turn,
                       (gpu_copy){COPY_TO_HOST, staging_of(self, turn), at.start, bytes});
        }
        if (turn > 0) {
            unpack(self, turn - 1, &arriving, spans);
        }
    }
}

void gpu_clear(gpu_copier *self, uint8_t *device, size_t bytes) {
    memset(staging_of(self, 0), 0, bytes);
    start_copy(self, 0, (gpu_copy){COPY_TO_DEVICE, device, staging_of(self, 0), bytes});
    await_copy(self, 0);
}

void gpu_copy_on_device(gpu_copier *self, uint8_t *to, const uint8_t *from, size_t bytes) {
    start_copy(self, 0, (gpu_copy){COPY_ON_DEVICE, to, from, bytes});
    await_copy(self, 0);
}
