#include "cuda/disposal.h"

#include "cuda/context.h"
#include "protocol/memory.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct discarded {
    struct discarded *next;
    CUdeviceptr memory; /* one of these two */
    CUmodule module;
} discarded;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static discarded *put_by;
static unsigned running_kernels;

static void dispose(discarded *list) {
    while (list) {
        discarded *item = list;
        list = item->next;
        cuda_context_enter();
        cuda_require(item->module ? cuda.module_unload(item->module) : cuda.free(item->memory),
                     "give memory back to the GPU");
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

static void discard(CUdeviceptr memory, CUmodule module) {
    discarded *item = allocate(1, sizeof *item);
    pthread_mutex_lock(&lock);
    *item = (discarded){put_by, memory, module};
    put_by = item;
    dispose_if_idle_and_unlock();
}

void cuda_discard_memory(CUdeviceptr memory) {
    discard(memory, NULL);
}

void cuda_discard_module(CUmodule module) {
    discard(0, module);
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

bool cuda_dispose_now(void) {
    pthread_mutex_lock(&lock);
    discarded *list = put_by;
    put_by = NULL;
    pthread_mutex_unlock(&lock);
    bool has_any = list != NULL;
    dispose(list);
    return has_any;
}
