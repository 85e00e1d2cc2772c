#include "daemon/device/gpu/heap.h"

#include "compiler/heap.h"
#include "protocol/limits.h"

#include <inttypes.h>
#include <sys/param.h>
#include <time.h>

#define GRANULE_BYTES (2 * MIB) /* the GPU's large page */
#define MOST_SPARE_BYTES GIB
/* An empty heap beyond this size is given back, for other clients. Allocating it again costs little
 * beside copying that much. */
#define MOST_IDLE_BYTES (256 * MIB)
#define NANOSECONDS_PER_SECOND 1000000000
#define LOOK_NANOSECONDS 10000000

void gpu_heap_init(gpu_heap *self, gpu_card *card) {
    *self = (gpu_heap){
        .card = card, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    TAILQ_INIT(&self->blocks);
}

static uint64_t end_of_blocks(gpu_heap *self) {
    const gpu_block *last = TAILQ_LAST(&self->blocks, gpu_block_list);
    return last ? last->offset + last->bytes : BLOCK_ALIGNMENT;
}

static bool place_in_gap(gpu_heap *self, gpu_block *block) {
    block->offset = BLOCK_ALIGNMENT;
    for (gpu_block *next = TAILQ_FIRST(&self->blocks); next; next = TAILQ_NEXT(next, link)) {
        if (block->offset + block->bytes <= next->offset) {
            TAILQ_INSERT_BEFORE(next, block, link);
            return true;
        }
        block->offset = next->offset + next->bytes;
    }
    return false;
}

/* First fit. Arrays that are kept one after another leave no gap to search for. */
static bool place(gpu_heap *self, gpu_block *block) {
    uint64_t end = end_of_blocks(self);
    uint64_t gap_bytes = end - BLOCK_ALIGNMENT - self->placed_bytes;
    if (gap_bytes < block->bytes || !place_in_gap(self, block)) {
        if (end + block->bytes > self->capacity) {
            return false;
        }
        block->offset = end;
        TAILQ_INSERT_TAIL(&self->blocks, block, link);
    }
    self->placed_bytes += block->bytes;
    return true;
}

static void release_memory(gpu_heap *self) {
    card_free(self->card, self->base);
    self->base = NULL;
    self->capacity = 0;
}

/* Room to spare saves copying what is there time after time, but is not worth failing for. */
static bool allocate_more(gpu_heap *self, uint64_t needed, rpc_error *error) {
    uint64_t ample = MIN(self->capacity + MIN(self->capacity, MOST_SPARE_BYTES), HEAP_BYTES);
    uint64_t capacity = ample;
    uint8_t *base = ample > needed ? card_allocate(self->card, ample, &(rpc_error){0}) : NULL;
    if (!base) {
        capacity = needed;
        base = card_allocate(self->card, needed, error);
    }
    if (base) {
        self->base = base;
        self->capacity = capacity;
    }
    return base != NULL;
}

/* Keeps the first `used` bytes. */
static bool move(gpu_heap *self, uint64_t used, uint64_t needed, gpu_copier *copier,
                 rpc_error *error) {
    if (used == BLOCK_ALIGNMENT) {
        release_memory(self);
    }
    uint8_t *old = self->base;
    if (!allocate_more(self, needed, error)) {
        return false;
    }
    if (old) {
        gpu_copy_on_device(copier, self->base, old, used);
        card_free(self->card, old);
    } else {
        gpu_clear(copier, self->base, BLOCK_ALIGNMENT);
    }
    return true;
}

/* Makes room for `bytes` after the last block. It lets go of the lock meanwhile, so that removing
 * a block never waits. */
static bool grow(gpu_heap *self, uint64_t bytes, gpu_copier *copier, rpc_error *error) {
    uint64_t used = end_of_blocks(self);
    if (used + bytes > HEAP_BYTES) {
        return rpc_fail(error, RPC_LIMIT_EXCEEDED,
                        "the arrays on the GPU need more than the heap's limit of %" PRIu64 " GiB",
                        HEAP_BYTES / GIB);
    }
    pthread_mutex_unlock(&self->lock);
    bool has_moved = move(self, used, roundup(used + bytes, GRANULE_BYTES), copier, error);
    pthread_mutex_lock(&self->lock);
    return has_moved;
}

/* Returns false if the caller should give up. Nothing signals that, so it looks now and then. */
static bool await_change(gpu_heap *self, const gpu_copier *copier) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += LOOK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / NANOSECONDS_PER_SECOND;
    until.tv_nsec %= NANOSECONDS_PER_SECOND;
    pthread_cond_clockwait(&self->changed, &self->lock, CLOCK_MONOTONIC, &until);
    return !gpu_copier_is_abandoned(copier);
}

static bool place_or_grow(gpu_heap *self, gpu_block *block, gpu_copier *copier, rpc_error *error) {
    bool goes_on = true;
    self->is_placing = true;
    while (goes_on && !place(self, block)) {
        goes_on =
            self->users > 0 ? await_change(self, copier) : grow(self, block->bytes, copier, error);
    }
    self->is_placing = false;
    pthread_cond_broadcast(&self->changed);
    return goes_on;
}

/* Newcomers wait for growth, which a steady flow of them would otherwise put off for ever. */
uint8_t *gpu_heap_enter(gpu_heap *self, gpu_block *new_block, gpu_copier *copier,
                        rpc_error *error) {
    pthread_mutex_lock(&self->lock);
    bool may_enter = true;
    while (may_enter && self->is_placing) {
        may_enter = await_change(self, copier);
    }
    may_enter = may_enter && (!new_block || place_or_grow(self, new_block, copier, error));
    self->users += may_enter;
    uint8_t *base = may_enter ? self->base : NULL;
    pthread_mutex_unlock(&self->lock);
    return base;
}

static void unlock_after_change(gpu_heap *self) {
    if (self->users == 0 && !self->is_placing && TAILQ_EMPTY(&self->blocks) &&
        self->capacity > MOST_IDLE_BYTES) {
        release_memory(self);
    }
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void gpu_heap_leave(gpu_heap *self) {
    pthread_mutex_lock(&self->lock);
    self->users--;
    unlock_after_change(self);
}

void gpu_heap_remove(gpu_heap *self, gpu_block *block) {
    pthread_mutex_lock(&self->lock);
    TAILQ_REMOVE(&self->blocks, block, link);
    self->placed_bytes -= block->bytes;
    unlock_after_change(self);
}
