#include "cuda/disposal.h"

#include "cuda/context.h"
#include "protocol/memory.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct discarded {
    struct discarded *next;
    CUdeviceptr memory; /* one of these three */
    CUmodule module;
    void *pinned;
} discarded;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static discarded *put_by;
static unsigned running_kernels;

/* A range that stays pinned does no harm: its successors cannot be pinned, and are staged. */
static void give_back(const discarded *item) {
    if (item->pinned) {
        cuda_check(cuda.host_unregister(item->pinned), "unpin shared memory", &(rpc_error){0});
    } else {
        cuda_require(item->module ? cuda.module_unload(item->module) : cuda.free(item->memory),
                     "give memory back to the GPU");
    }
}

static void dispose(discarded *list) {
    while (list) {
        discarded *item = list;
        list = item->next;
        cuda_context_enter();
        give_back(item);
        free(item);
    }
}

/* It keeps the lock meanwhile, so that no kernel starts. */
static void dispose_if_idle_and_unlock(void) {
    if (running_kernels == 0) {
        dispose(put_by);
        put_by = NULL;
    }
    pthread_mutex_unlock(&lock);
}

static void discard(discarded what) {
    discarded *item = allocate(1, sizeof *item);
    pthread_mutex_lock(&lock);
    *item = what;
    item->next = put_by;
    put_by = item;
    dispose_if_idle_and_unlock();
}

void cuda_discard_memory(CUdeviceptr memory) {
    discard((discarded){.memory = memory});
}

void cuda_discard_module(CUmodule module) {
    discard((discarded){.module = module});
}

void cuda_discard_pinning(void *start) {
    discard((discarded){.pinned = start});
}

void cuda_note_kernel_start(void) {
    pthread_mutex_lock(&lock);
    running_kernels++;
    pthread_mutex_unlock(&lock);
}

void cuda_note_kernel_end(void) {
    pthread_mutex_lock(&lock);
    running_kernels--;
    dispose_if_idle_and_unlock();
}

void cuda_call_if_idle(void (*call)(void *context), void *context) {
    pthread_mutex_lock(&lock);
    if (running_kernels == 0) {
        call(context);
    }
    pthread_mutex_unlock(&lock);
}

bool cuda_dispose_now(void) {
    pthread_mutex_lock(&lock);
    discarded *list = put_by;
    put_by = NULL;
    pthread_mutex_unlock(&lock);
    bool has_any = list != NULL;
    dispose(list);
    return has_any;
}
