/* A heap in device memory: one allocation, since code finds an object at base + 16 * reference.
 *
 *     null header | block | free | block | ... | free
 *
 * It grows by moving to a larger allocation, in which every block has the offset that it had. So
 * a thread enters the heap before it uses an address in it, and growth waits until all have left.
 * Any thread may call these functions. A heap lasts until the process ends. */
#pragma once

#include "daemon/device/gpu/copier.h"

#include <pthread.h>
#include <sys/queue.h>

enum {
    BLOCK_ALIGNMENT = 128 /* a line of the GPU's second-level cache */
};

/* Its owner sets `bytes`, a multiple of BLOCK_ALIGNMENT, and keeps it until it is removed. */
typedef struct gpu_block {
    TAILQ_ENTRY(gpu_block) link;
    uint64_t offset;
    uint64_t bytes;
} gpu_block;

typedef struct gpu_heap {
    gpu_card *card;

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t changed;
    uint8_t *base;
    uint64_t capacity;
    uint64_t placed_bytes;                        /* in all the blocks */
    TAILQ_HEAD(gpu_block_list, gpu_block) blocks; /* by offset */
    uint32_t users;
    bool is_placing; /* by one thread, which may be waiting to grow the heap, or growing it */
} gpu_heap;

void gpu_heap_init(gpu_heap *self, gpu_card *card);

/* Places `new_block`, unless that is NULL, and returns the base, which is good until the caller
 * leaves. Returns NULL on failure, and with no error if the copier is abandoned while it waits. */
uint8_t *gpu_heap_enter(gpu_heap *self, gpu_block *new_block, gpu_copier *copier, rpc_error *error);
void gpu_heap_leave(gpu_heap *self);

/* Never waits for the GPU. */
void gpu_heap_remove(gpu_heap *self, gpu_block *block);
