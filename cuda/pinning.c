#include "cuda/pinning.h"

#include "cuda/context.h"
#include "cuda/disposal.h"
#include "protocol/memory.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

typedef struct range {
    uint8_t *start;
    size_t bytes;
    bool was_tried;
    bool is_pinned;
} range;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *offered; /* a tree of ranges */

/* Those that overlap are equal. */
static int compare_ranges(const void *left, const void *right) {
    const range *first = left;
    const range *second = right;
    return (first->start >= second->start + second->bytes) -
           (second->start >= first->start + first->bytes);
}

static range *range_at(const uint8_t *address) {
    range **found =
        tfind(&(range){.start = (uint8_t *)address, .bytes = 1}, &offered, compare_ranges);
    return found ? *found : NULL;
}

void cuda_offer_range(uint8_t *start, size_t bytes) {
    range *added = allocate(1, sizeof *added);
    added->start = start;
    added->bytes = bytes;
    pthread_mutex_lock(&lock);
    must_exist(tsearch(added, &offered, compare_ranges));
    pthread_mutex_unlock(&lock);
}

void cuda_withdraw_range(uint8_t *start) {
    pthread_mutex_lock(&lock);
    range *withdrawn = range_at(start);
    tdelete(withdrawn, &offered, compare_ranges);
    pthread_mutex_unlock(&lock);
    if (withdrawn->is_pinned) {
        cuda_discard_pinning(start);
    }
    free(withdrawn);
}

/* Not every host allows it, and staging serves those that do not. */
static void pin(void *context) {
    range *self = context;
    cuda_context_enter();
    self->was_tried = true;
    self->is_pinned = cuda_check(cuda.host_register(self->start, self->bytes, 0),
                                 "pin shared memory", &(rpc_error){0});
}

bool cuda_pin_range_at(const uint8_t *address) {
    pthread_mutex_lock(&lock);
    range *found = range_at(address);
    if (found && !found->was_tried) {
        cuda_call_if_idle(pin, found);
    }
    bool is_pinned = found && found->is_pinned;
    pthread_mutex_unlock(&lock);
    return is_pinned;
}
