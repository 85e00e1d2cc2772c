/* All that one run or transfer needs to itself, so that several can use the GPU at once.
 *
 * A pool has a few streams, and more callers than that wait their turn. A stream acquires its parts
 * when it first needs them, and keeps them until the process ends. */
#pragma once

#include "daemon/device/device.h"
#include "daemon/device/gpu/heap.h"

enum {
    /* A GPU has few hardware queues for all its processes, and slows down once they must share. */
    STREAM_COUNT = 4
};

typedef struct gpu_stream {
    gpu_card *card;
    gpu_heap heap;

    /* One allocation on the device. */
    uint8_t *status; /* a gpu_status */
    uint8_t *slots;  /* for deopt records */
    uint64_t reserved_bytes;
    bool is_status_clear;

    /* Changed under the pool's lock. */
    gpu_copier copier; /* which has the channel, once the stream has been taken */
    bool is_taken;
    device_run *run; /* NULL for a transfer */
} gpu_stream;

typedef struct stream_pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    gpu_stream streams[STREAM_COUNT];
} stream_pool;

void stream_pool_init(stream_pool *self, gpu_card *card);

/* `run` may be NULL. Returns NULL on failure, and with no error if the run is cancelled first. */
gpu_stream *stream_take(stream_pool *self, device_run *run, rpc_error *error);
void stream_give_back(stream_pool *self, gpu_stream *stream);

/* As a device_driver's `cancel`. */
void stream_pool_cancel(stream_pool *self, device_run *run);

/* Provides `status`, and `slots` of at least that size. What they held may be lost. */
bool stream_reserve_slots(gpu_stream *self, uint64_t bytes, rpc_error *error);
