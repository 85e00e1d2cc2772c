/* Copies between any host memory and the device's.
 *
 * The GPU's copy engines reach only pinned memory. A large span crosses in place if the card can
 * pin it. The rest crosses through two pinned buffers of ours: the host works on one while the GPU
 * works on the other. One thread at a time uses a copier. Each function returns when its copy is
 * complete, and one that the GPU refuses is a fault. */
#pragma once

#include "daemon/device/gpu/card.h"

#include <stdatomic.h>

typedef struct gpu_span {
    uint8_t *device;
    uint8_t *host;
    size_t bytes; /* not zero */
} gpu_span;

typedef struct gpu_copier {
    gpu_channel *channel;
    const atomic_bool *abandoned; /* unless NULL; once it is set, uploads and downloads end early */
} gpu_copier;

bool gpu_copier_is_abandoned(const gpu_copier *self);

/* The spans lie in one allocation, by rising address. Near ones cross together, so an upload may
 * overwrite the device's bytes between them. */
void gpu_upload(gpu_copier *self, const gpu_span *spans, size_t count);
void gpu_download(gpu_copier *self, const gpu_span *spans, size_t count);

/* These two always finish. What is cleared may be no longer than a page. */
void gpu_clear(gpu_copier *self, uint8_t *device, size_t bytes);
void gpu_copy_on_device(gpu_copier *self, uint8_t *to, const uint8_t *from, size_t bytes);
