#include "daemon/device/gpu/stream.h"

#include "protocol/limits.h"

#include <sys/param.h>

void stream_pool_init(stream_pool *self, gpu_card *card) {
    *self = (stream_pool){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    for (gpu_stream *each = self->streams; each < self->streams + STREAM_COUNT; each++) {
        each->card = card;
        gpu_heap_init(&each->heap, card);
    }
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
            break;
        }
        pthread_cond_wait(&self->changed, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return stream;
}

static bool equip(stream_pool *pool, gpu_stream *self, rpc_error *error) {
    gpu_channel *channel = self->copier.channel;
    channel = channel ? channel : self->card->operations->open_channel(self->card, error);
    if (!channel) {
        return false;
    }
    pthread_mutex_lock(&pool->lock);
    self->copier = (gpu_copier){channel, self->run ? &self->run->cancelled : NULL};
    atomic_store(&channel->flags->cancel, gpu_copier_is_abandoned(&self->copier));
    pthread_mutex_unlock(&pool->lock);
    return true;
}

gpu_stream *stream_take(stream_pool *self, device_run *run, rpc_error *error) {
    gpu_stream *stream = await_turn(self, run);
    if (stream && !equip(self, stream, error)) {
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
        if (each->run == run && each->copier.channel) {
            atomic_store(&each->copier.channel->flags->cancel, 1);
        }
    }
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

bool stream_reserve_slots(gpu_stream *self, uint64_t bytes, rpc_error *error) {
    bytes += BLOCK_ALIGNMENT;
    if (bytes > self->reserved_bytes) {
        bytes = roundup(bytes, 64 * KIB);
        card_free(self->card, self->status);
        self->status = card_allocate(self->card, bytes, error);
        self->slots = self->status ? self->status + BLOCK_ALIGNMENT : NULL;
        self->reserved_bytes = self->status ? bytes : 0;
        self->is_status_clear = false;
    }
    return bytes <= self->reserved_bytes;
}
