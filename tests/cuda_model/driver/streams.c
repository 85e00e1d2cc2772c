#include "tests/cuda_model/driver/streams.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    STREAM_NON_BLOCKING = 1,
    ALL_EVENT_FLAGS = 7,
    DELAY_SECONDS = 1,
};

struct stream {
    context *owner;
    stream *older;
    pthread_cond_t has_work, has_finished;
    task *first, *last;
    uint64_t submitted, demanded, finished; /* counts of tasks */
};

struct event {
    context *owner;
    stream *queue; /* NULL until it is recorded */
    uint64_t position;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for all streams and events */
static stream *_Atomic newest;

static task *await_task(stream *self) {
    while (!self->first) {
        pthread_cond_wait(&self->has_work, &lock);
    }
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += DELAY_SECONDS;
    while (self->demanded <= self->finished) {
        if (pthread_cond_timedwait(&self->has_work, &lock, &deadline) != 0) {
            self->demanded = self->submitted;
        }
    }
    task *taken = self->first;
    self->first = taken->next;
    return taken;
}

static void *serve(void *argument) {
    stream *self = argument;
    pthread_mutex_lock(&lock);
    for (;;) {
        task *taken = await_task(self);
        pthread_mutex_unlock(&lock);
        cuda_result result = self->owner->fault ? CUDA_SUCCESS : taken->run(taken);
        if (result != CUDA_SUCCESS) {
            self->owner->fault = result;
        }
        free(taken);
        pthread_mutex_lock(&lock);
        self->finished++;
        pthread_cond_broadcast(&self->has_finished);
    }
    return NULL;
}

cuda_result cuStreamCreate(stream **created, unsigned flags) {
    NEED_CONTEXT();
    NEED(flags <= STREAM_NON_BLOCKING);
    stream *self = NEW(stream, current_context, .has_work = PTHREAD_COND_INITIALIZER,
                       .has_finished = PTHREAD_COND_INITIALIZER);
    pthread_t server;
    if (pthread_create(&server, NULL, serve, self) != 0) {
        free(self);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    pthread_mutex_lock(&lock);
    self->older = newest;
    newest = self;
    *created = self;
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

cuda_result stream_submit(stream *self, task *added) {
    cuda_result result = check_context("a copy or launch", self ? self->owner : NULL);
    if (!self || result != CUDA_SUCCESS) {
        free(added);
        return result;
    }
    pthread_mutex_lock(&lock);
    *(self->first ? &self->last->next : &self->first) = added;
    self->last = added;
    self->submitted++;
    pthread_cond_signal(&self->has_work);
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

/* Tells whether the stream has got so far. */
static bool demand(stream *self, uint64_t position, bool waits) {
    if (position > self->demanded) {
        self->demanded = position;
        pthread_cond_signal(&self->has_work);
    }
    while (waits && self->finished < position) {
        pthread_cond_wait(&self->has_finished, &lock);
    }
    return self->finished >= position;
}

cuda_result stream_drain(stream *self) {
    pthread_mutex_lock(&lock);
    demand(self, self->submitted, true);
    pthread_mutex_unlock(&lock);
    return self->owner->fault;
}

cuda_result streams_drain_all(void) {
    for (stream *each = newest; each; each = each->older) {
        if (each->owner == current_context) {
            stream_drain(each);
        }
    }
    return current_context->fault;
}

cuda_result cuEventCreate(event **created, unsigned flags) {
    NEED_CONTEXT();
    NEED(flags <= ALL_EVENT_FLAGS);
    *created = NEW(event, .owner = current_context);
    return CUDA_SUCCESS;
}

cuda_result cuEventRecord(event *self, stream *queue) {
    NEED_OWN(self);
    NEED_OWN(queue);
    pthread_mutex_lock(&lock);
    self->queue = queue;
    self->position = queue->submitted;
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

static cuda_result ask_after(event *self, bool waits) {
    pthread_mutex_lock(&lock);
    bool has_happened = !self->queue || demand(self->queue, self->position, waits);
    pthread_mutex_unlock(&lock);
    TRY(self->owner->fault);
    return has_happened ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

/* The caller is likely to spin, and the stream needs a core. */
cuda_result cuEventQuery(event *self) {
    NEED_OWN(self);
    cuda_result result = ask_after(self, false);
    if (result == CUDA_ERROR_NOT_READY) {
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    }
    return result;
}

cuda_result cuEventSynchronize(event *self) {
    NEED_OWN(self);
    return ask_after(self, true);
}
