#include "tests/cuda_model/driver/registered.h"

#include "tests/cuda_model/address_space.h"
#include "tests/cuda_model/driver/streams.h"
#include "tests/cuda_model/settings.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef struct registration {
    struct registration *next;
    uintptr_t address;
    size_t bytes;
    uint8_t *pages;
} registration;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static registration *newest;

/* Returns the link to the first that overlaps, or else the link at the end. */
static registration **find_overlap(uintptr_t address, size_t bytes) {
    registration **link = &newest;
    while (*link &&
           !(address < (*link)->address + (*link)->bytes && (*link)->address < address + bytes)) {
        link = &(*link)->next;
    }
    return link;
}

uint8_t *registered_pages(const void *memory, size_t bytes) {
    pthread_mutex_lock(&lock);
    const registration *found = *find_overlap((uintptr_t)memory, 1);
    uintptr_t offset = found ? (uintptr_t)memory - found->address : 0;
    uint8_t *pages =
        found && lies_within(offset, bytes, found->bytes) ? found->pages + offset : NULL;
    pthread_mutex_unlock(&lock);
    return pages;
}

static cuda_result add(void *memory, size_t bytes) {
    if (*find_overlap((uintptr_t)memory, bytes)) {
        return refuse(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "%p overlaps a registration",
                      memory);
    }
    /* With no old size, this maps the same pages a second time. */
    uint8_t *pages = mremap(memory, 0, bytes, MREMAP_MAYMOVE);
    NEED(pages != MAP_FAILED);
    newest = NEW(registration, newest, (uintptr_t)memory, bytes, pages);
    return CUDA_SUCCESS;
}

/* As the real ones may, these two wait for the whole GPU. */
cuda_result cuMemHostRegister_v2(void *memory, size_t bytes, unsigned flags) {
    NEED_CONTEXT();
    NEED(bytes > 0 && flags == 0);
    if (model_settings()->fault == FAULT_PINNING) {
        return refuse(CUDA_ERROR_NOT_SUPPORTED, "a planted fault in pinning");
    }
    TRY(streams_drain_all());
    pthread_mutex_lock(&lock);
    cuda_result result = add(memory, bytes);
    pthread_mutex_unlock(&lock);
    return result;
}

cuda_result cuMemHostUnregister(void *memory) {
    NEED_CONTEXT();
    TRY(streams_drain_all());
    pthread_mutex_lock(&lock);
    registration **link = find_overlap((uintptr_t)memory, 1);
    registration *found = *link;
    bool is_start = found && found->address == (uintptr_t)memory;
    if (is_start) {
        *link = found->next;
        munmap(found->pages, found->bytes);
        free(found);
    }
    pthread_mutex_unlock(&lock);
    return is_start ? CUDA_SUCCESS
                    : refuse(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, "no registration starts at %p",
                             memory);
}
