#include "daemon/device/gpu/copier.h"

#include "protocol/limits.h"

#include <string.h>
#include <sys/param.h>

enum {
    /* Starting a copy takes microseconds, in which the bus could carry far more than this. */
    BRIDGED_GAP_BYTES = 16 * KIB,
    /* From here on, staging a span takes longer than a copy of its own. */
    LEAST_DIRECT_BYTES = 128 * KIB,
    /* Between copies it can be abandoned. */
    MOST_DIRECT_BYTES = 64 * MIB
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

static void stage_upload(gpu_copier *self, const gpu_span *spans, size_t count) {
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

static void stage_download(gpu_copier *self, const gpu_span *spans, size_t count) {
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

static bool crosses_in_place(const gpu_copier *self, const gpu_span *span) {
    const gpu_operations *operations = self->channel->card->operations;
    return span->bytes >= LEAST_DIRECT_BYTES && operations->reaches &&
           operations->reaches(span->host);
}

static void copy_in_place(gpu_copier *self, copy_direction direction, const gpu_span *span) {
    uint8_t *to = direction == COPY_TO_DEVICE ? span->device : span->host;
    const uint8_t *from = direction == COPY_TO_DEVICE ? span->host : span->device;
    for (size_t done = 0; done < span->bytes && !gpu_copier_is_abandoned(self);
         done += MOST_DIRECT_BYTES) {
        size_t bytes = MIN(span->bytes - done, MOST_DIRECT_BYTES);
        start_copy(self, 0, (gpu_copy){direction, to + done, from + done, bytes});
        await_copy(self, 0);
    }
}

static void copy_spans(gpu_copier *self, copy_direction direction, const gpu_span *spans,
                       size_t count) {
    void (*stage)(gpu_copier *, const gpu_span *, size_t) =
        direction == COPY_TO_DEVICE ? stage_upload : stage_download;
    size_t first = 0;
    for (size_t index = 0; index < count; index++) {
        if (crosses_in_place(self, &spans[index])) {
            stage(self, spans + first, index - first);
            copy_in_place(self, direction, &spans[index]);
            first = index + 1;
        }
    }
    stage(self, spans + first, count - first);
}

void gpu_upload(gpu_copier *self, const gpu_span *spans, size_t count) {
    copy_spans(self, COPY_TO_DEVICE, spans, count);
}

void gpu_download(gpu_copier *self, const gpu_span *spans, size_t count) {
    copy_spans(self, COPY_TO_HOST, spans, count);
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
