#include "daemon/device/hsa/stream.h"

#include "hsa/memory.h"
#include "protocol/limits.h"

#include <stdalign.h>
#include <sys/param.h>

/* What a stream's kernels read from the host's memory. */
typedef struct stream_page {
    alignas(4 * KIB) _Atomic uint32_t cancel;
    alignas(
        BLOCK_ALIGNMENT) char launch[sizeof(gpu_launch) + MAX_LAUNCH_ARGUMENTS * sizeof(uint64_t)];
} stream_page;

bool stream_pool_create(stream_pool *self, const gpu_agent *gpu, rpc_error *error) {
    *self = (stream_pool){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    stream_page *pages = gpu_allocate(gpu, MEMORY_ARGUMENTS, STREAM_COUNT * sizeof *pages, error);
    for (size_t index = 0; pages && index < STREAM_COUNT; index++) {
        gpu_stream *stream = &self->streams[index];
        stream->gpu = gpu;
        stream->launch = (gpu_launch *)pages[index].launch;
        stream->cancel = &pages[index].cancel;
        gpu_heap_init(&stream->heap, gpu);
    }
    return pages != NULL;
}

/* The first that is free, so that a client with one thread only ever equips one. */
static gpu_stream *find_free(stream_pool *self) {
    for (gpu_stream *each = self->streams; each < self->streams + STREAM_COUNT; each++) {
        if (!each->is_taken) {
            return each;
        }
    }
    return NULL;
}

static gpu_stream *await_turn(stream_pool *self, device_run *run) {
    gpu_stream *stream = NULL;
    pthread_mutex_lock(&self->lock);
    while (!(run && atomic_load(&run->cancelled))) {
        stream = find_free(self);
        if (stream) {
            stream->is_taken = true;
            stream->run = run;
            atomic_store(stream->cancel, 0);
            break;
        }
        pthread_cond_wait(&self->changed, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return stream;
}

static bool equip(gpu_stream *self, rpc_error *error) {
    if (!self->copier.gpu && !gpu_copier_create(&self->copier, self->gpu, error)) {
        self->copier.gpu = NULL;
        return false;
    }
    self->copier.abandoned = self->run ? &self->run->cancelled : NULL;
    return !self->run || self->queue.ring || gpu_queue_create(&self->queue, self->gpu, error);
}

gpu_stream *stream_take(stream_pool *self, device_run *run, rpc_error *error) {
    gpu_stream *stream = await_turn(self, run);
    if (stream && !equip(stream, error)) {
        stream_give_back(self, stream);
        return NULL;
    }
    return stream;
}

void stream_give_back(stream_pool *self, gpu_stream *stream) {
    pthread_mutex_lock(&self->lock);
    stream->is_taken = false;
    stream->run = NULL;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void stream_pool_cancel(stream_pool *self, device_run *run) {
    pthread_mutex_lock(&self->lock);
    atomic_store(&run->cancelled, true);
    for (gpu_stream *each = self->streams; each < self->streams + STREAM_COUNT; each++) {
        if (each->run == run) {
            atomic_store(each->cancel, 1);
        }
    }
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

bool stream_reserve_slots(gpu_stream *self, uint64_t bytes, rpc_error *error) {
    if (bytes > self->slot_capacity_bytes) {
        bytes = roundup(bytes, 64 * KIB);
        gpu_free(self->slots);
        self->slots = gpu_allocate(self->gpu, MEMORY_DEVICE, bytes, error);
        self->slot_capacity_bytes = self->slots ? bytes : 0;
    }
    return bytes <= self->slot_capacity_bytes;
}
