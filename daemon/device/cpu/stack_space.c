#include "daemon/device/cpu/stack_space.h"

#include "protocol/limits.h"
#include "protocol/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#define PAGE_BYTES (4 * KIB)
#define MOST_IDLE_BYTES (32 * MIB)

void stack_space_init(stack_space *self, device_host host) {
    *self = (stack_space){.host = host, .lock = PTHREAD_MUTEX_INITIALIZER};
}

/* Unmapping would leave a hole in the heap for the worker's own memory to fall into. */
static void discard_idle(stack_space *self, uint64_t above_bytes) {
    for (stack_area **link = &self->areas; *link;) {
        stack_area *area = *link;
        if (area->is_taken || area->bytes <= above_bytes) {
            link = &area->next;
            continue;
        }
        void *reserved = mmap(self->host.heap + area->offset, area->bytes, PROT_NONE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
        must_exist(reserved == MAP_FAILED ? NULL : reserved);
        *link = area->next;
        free(area);
    }
}

static stack_area *find_idle(const stack_space *self, uint64_t bytes) {
    stack_area *area = self->areas;
    while (area && (area->is_taken || area->bytes != bytes)) {
        area = area->next;
    }
    return area;
}

/* First fit. */
static stack_area *map_new(stack_space *self, uint64_t bytes, rpc_error *error) {
    uint64_t offset = self->host.own_offset;
    stack_area **link = &self->areas;
    for (; *link && offset + bytes > (*link)->offset; link = &(*link)->next) {
        offset = (*link)->offset + (*link)->bytes;
    }
    bool fits = offset + bytes <= self->host.own_offset + self->host.own_bytes;
    if (!fits && self->areas) {
        return NULL;
    }
    if (!fits || mprotect(self->host.heap + offset, bytes, PROT_READ | PROT_WRITE) < 0) {
        rpc_fail(error, RPC_SYSTEM, "cannot map %" PRIu64 " KiB for the work items' stacks: %s",
                 bytes / KIB, strerror(fits ? errno : ENOMEM));
        return NULL;
    }
    stack_area *area = allocate(1, sizeof *area);
    *area = (stack_area){.next = *link, .offset = offset, .bytes = bytes};
    *link = area;
    return area;
}

stack_area *stack_space_take(stack_space *self, uint64_t bytes, rpc_error *error) {
    bytes = roundup(bytes, PAGE_BYTES);
    pthread_mutex_lock(&self->lock);
    stack_area *area = find_idle(self, bytes);
    if (!area) {
        discard_idle(self, 0);
        area = map_new(self, bytes, error);
    }
    if (area) {
        area->is_taken = true;
    }
    pthread_mutex_unlock(&self->lock);
    return area;
}

void stack_space_give_back(stack_space *self, stack_area *area) {
    pthread_mutex_lock(&self->lock);
    area->is_taken = false;
    discard_idle(self, MOST_IDLE_BYTES);
    pthread_mutex_unlock(&self->lock);
}
