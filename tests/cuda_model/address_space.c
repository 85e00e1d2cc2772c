#include "tests/cuda_model/address_space.h"

#include "tests/cuda_model/ptx/program.h"
#include "tests/cuda_model/settings.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    ALIGNMENT = 256,           /* all that cuMemAlloc promises */
    MAX_JUNK_BYTES = 32 << 20, /* touching all of a large allocation would be slow */
};

region device_regions[MAX_REGIONS];
static region pinned_regions[MAX_REGIONS];
static _Atomic uint32_t pinned_count;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t used_bytes[MAX_GPUS];
static uint32_t next_place; /* goes round, so that a freed address stays invalid for long */
static uint8_t last_mark;

/* Shared pages do not count towards a worker's limit on data, and nor would a GPU's. */
static uint8_t *map(void *at, uint64_t bytes) {
    void *pages = mmap(at, bytes, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0), -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

static uint64_t in_whole_pages(uint64_t bytes) {
    return roundup(bytes, 4096);
}

static region *find_place(uint32_t gpu, uint64_t bytes) {
    if (gpu == ON_HOST) {
        return pinned_count < MAX_REGIONS ? &pinned_regions[pinned_count++] : NULL;
    }
    for (int i = 0; i < MAX_REGIONS && bytes <= model_settings()->memory_bytes - used_bytes[gpu];
         i++) {
        region *place = &device_regions[next_place++ % MAX_REGIONS];
        if (place->bytes == 0) {
            return place;
        }
    }
    return NULL;
}

const region *address_space_add(uint32_t gpu, uint64_t bytes) {
    pthread_mutex_lock(&lock);
    region *place = bytes < 1ULL << (REGION_SHIFT - 1) ? find_place(gpu, bytes) : NULL;
    uint8_t *contents = place ? map(NULL, 2 * in_whole_pages(bytes)) : NULL;
    if (contents) {
        memset(contents, (uint8_t)JUNK, MIN(bytes, MAX_JUNK_BYTES));
        uint64_t address = (uintptr_t)contents;
        if (gpu != ON_HOST) {
            address = (uint64_t)(FIRST_REGION + (place - device_regions)) << REGION_SHIFT;
            address += (1ULL << 32) - ALIGNMENT;
            used_bytes[gpu] += bytes;
        }
        *place = (region){address, bytes, contents, contents + in_whole_pages(bytes), gpu};
    }
    pthread_mutex_unlock(&lock);
    return contents ? place : NULL;
}

void address_space_remove(const region *removed) {
    pthread_mutex_lock(&lock);
    munmap(removed->contents, 2 * in_whole_pages(removed->bytes));
    used_bytes[removed->gpu] -= removed->bytes;
    device_regions[removed - device_regions] = (region){0};
    pthread_mutex_unlock(&lock);
}

static void clear_marks(const region *regions) {
    for (const region *each = regions; each < regions + MAX_REGIONS; each++) {
        if (each->bytes > 0 && !map(each->marks, each->bytes)) {
            abort();
        }
    }
}

uint8_t address_space_take_marks(void) {
    pthread_mutex_lock(&lock);
    if (last_mark == UINT8_MAX - 1) {
        clear_marks(device_regions);
        clear_marks(pinned_regions);
        last_mark = 0;
    }
    uint8_t mark = last_mark += 2;
    pthread_mutex_unlock(&lock);
    return mark;
}

const region *address_space_find_pinned(uint64_t address, uint64_t bytes) {
    for (const region *each = pinned_regions; each < pinned_regions + pinned_count; each++) {
        if (lies_within(address - each->address, bytes, each->bytes)) {
            return each;
        }
    }
    return NULL;
}
