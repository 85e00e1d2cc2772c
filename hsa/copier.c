#include "hsa/copier.h"

#include "hsa/memory.h"
#include "protocol/limits.h"

#include <string.h>
#include <sys/param.h>

enum {
    STAGING_BYTES = 2 * MIB,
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

bool gpu_copier_create(gpu_copier *self, const gpu_agent *gpu, rpc_error *error) {
    *self = (gpu_copier){.gpu = gpu};
    for (gpu_staging *each = self->staging; each < self->staging + 2; each++) {
        each->bytes = gpu_allocate(gpu, MEMORY_STAGING, STAGING_BYTES, error);
        if (!each->bytes || !gpu_completion_create(&each->completion, error)) {
            gpu_copier_destroy(self);
            return false;
        }
    }
    return true;
}

void gpu_copier_destroy(gpu_copier *self) {
    for (gpu_staging *each = self->staging; each < self->staging + 2; each++) {
        gpu_free(each->bytes);
        gpu_completion_destroy(&each->completion);
    }
}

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

static void start_copy(gpu_completion *completion, uint8_t *to, hsa_agent_t to_owner,
                       const uint8_t *from, hsa_agent_t from_owner, size_t bytes) {
    hsa_status_t status = hsa.amd_memory_async_copy(to, to_owner, from, from_owner, bytes, 0, NULL,
                                                    gpu_completion_arm(completion));
    if (status != HSA_STATUS_SUCCESS) {
        gpu_fault("the GPU refused a copy", status);
    }
}

void gpu_upload(gpu_copier *self, const gpu_span *spans, size_t count) {
    window at = {0};
    for (size_t turn = 0; advance(self, &at, spans, count); turn++) {
        gpu_staging *staging = &self->staging[turn % 2];
        gpu_completion_await(&staging->completion);
        for (size_t index = at.first_span; index <= at.last_span; index++) {
            gpu_span part = clip(&spans[index], &at);
            memcpy(staging->bytes + (part.device - at.start), part.host, part.bytes);
        }
        start_copy(&staging->completion, at.start, self->gpu->handle, staging->bytes,
                   self->gpu->host, (size_t)(at.end - at.start));
    }
    gpu_completion_await(&self->staging[0].completion);
    gpu_completion_await(&self->staging[1].completion);
}

static void unpack(gpu_staging *staging, const window *at, const gpu_span *spans) {
    gpu_completion_await(&staging->completion);
    for (size_t index = at->first_span; index <= at->last_span; index++) {
        gpu_span part = clip(&spans[index], at);
        memcpy(part.host, staging->bytes + (part.device - at->start), part.bytes);
    }
}

void gpu_download(gpu_copier *self, const gpu_span *spans, size_t count) {
    window at = {0};
    bool has_next = true;
    for (size_t turn = 0; has_next; turn++) {
        window arriving = at;
        has_next = advance(self, &at, spans, count);
        if (has_next) {
            gpu_staging *staging = &self->staging[turn % 2];
            start_copy(&staging->completion, staging->bytes, self->gpu->host, at.start,
                       self->gpu->handle, (size_t)(at.end - at.start));
        }
        if (turn > 0) {
            unpack(&self->staging[(turn - 1) % 2], &arriving, spans);
        }
    }
}

void gpu_clear(gpu_copier *self, uint8_t *device, size_t bytes) {
    gpu_staging *staging = &self->staging[0];
    memset(staging->bytes, 0, bytes);
    start_copy(&staging->completion, device, self->gpu->handle, staging->bytes, self->gpu->host,
               bytes);
    gpu_completion_await(&staging->completion);
}

void gpu_copy_on_device(gpu_copier *self, uint8_t *to, const uint8_t *from, size_t bytes) {
    gpu_completion *completion = &self->staging[0].completion;
    start_copy(completion, to, self->gpu->handle, from, self->gpu->handle, bytes);
    gpu_completion_await(completion);
}
