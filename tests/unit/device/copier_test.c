/* Which bytes cross through the staging buffers, on a card whose memory is the host's. */
#include "daemon/device/gpu/copier.h"

#include <criterion/criterion.h>
#include <string.h>

enum {
    MEMORY_BYTES = 8 * MIB,
    PINNED_BYTES = 4 * MIB
};

static uint8_t on_host[MEMORY_BYTES];
static uint8_t on_device[MEMORY_BYTES];
static pinned_block staging;
static size_t bytes_in_place;

static bool reaches(const uint8_t *host) {
    return (uintptr_t)host - (uintptr_t)on_host < PINNED_BYTES;
}

static void start_copy(gpu_channel *channel, size_t turn, gpu_copy copy) {
    (void)channel;
    const uint8_t *host = copy.direction == COPY_TO_HOST ? copy.to : copy.from;
    if (host != staging.staging[turn]) {
        cr_assert(reaches(host));
        bytes_in_place += copy.bytes;
    }
    memcpy(copy.to, copy.from, copy.bytes);
}

static void await_copy(gpu_channel *channel, size_t turn) {
    (void)channel;
    (void)turn;
}

static gpu_span span_at(size_t offset, size_t bytes) {
    return (gpu_span){on_device + offset, on_host + offset, bytes};
}

static void assert_copied(void (*copy)(gpu_copier *, const gpu_span *, size_t), uint8_t *source) {
    static const gpu_operations operations = {
        .reaches = reaches, .start_copy = start_copy, .await_copy = await_copy};
    gpu_card card = {.operations = &operations};
    gpu_channel channel = {.card = &card, .pinned = &staging};
    gpu_span spans[] = {span_at(0, 16),
                        span_at(16, MIB),
                        span_at(MIB + 32, 100),
                        span_at(MIB + 256, 100),
                        span_at(2 * MIB, 300 * KIB),
                        span_at(PINNED_BYTES, 3 * MIB)};
    for (size_t index = 0; index < MEMORY_BYTES; index++) {
        source[index] = (uint8_t)(1 + index % 251);
    }
    size_t count = sizeof spans / sizeof *spans;
    copy(&(gpu_copier){.channel = &channel}, spans, count);
    for (const gpu_span *each = spans; each < spans + count; each++) {
        cr_assert(each->host[0] != 0 && memcmp(each->host, each->device, each->bytes) == 0);
    }
    cr_assert_eq(bytes_in_place, MIB + 300 * KIB);
}

Test(copier, uploads_large_pinned_spans_in_place) {
    assert_copied(gpu_upload, on_host);
}

Test(copier, downloads_them_so_too) {
    assert_copied(gpu_download, on_device);
}
