/* The memory that kernels and copies may touch.
 *
 * Each allocation on a GPU has a terabyte of addresses to itself, which are not valid on the host.
 * It starts just below a multiple of 4 GiB, so that arithmetic in 32 bits goes wrong. Pinned host
 * memory has the same address on both sides. Any thread may call these functions. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define ON_HOST UINT32_MAX

enum {
    MAX_REGIONS = 4096,
    REGION_SHIFT = 40,
    FIRST_REGION = 1 << 17,
};

typedef struct region {
    uint64_t address;
    uint64_t bytes; /* zero if it is free */
    uint8_t *contents;
    uint8_t *marks; /* one for each byte: see struct grid */
    uint32_t gpu;   /* or ON_HOST */
} region;

extern __attribute__((visibility("hidden"))) region device_regions[MAX_REGIONS];

/* It starts as junk. Returns NULL if the GPU or the host has no room. */
const region *address_space_add(uint32_t gpu, uint64_t bytes);
void address_space_remove(const region *removed);

/* Returns a mark which, like the one above it, is nowhere in any region's marks. */
uint8_t address_space_take_marks(void);

static inline bool lies_within(uint64_t offset, uint64_t bytes, uint64_t size) {
    return offset < size && bytes <= size - offset;
}

/* These return NULL unless one region holds all of the bytes. */
const region *address_space_find_pinned(uint64_t address, uint64_t bytes);

static inline const region *address_space_find(uint64_t address, uint64_t bytes) {
    const region *found = &device_regions[(address >> REGION_SHIFT) % MAX_REGIONS];
    return __builtin_expect(lies_within(address - found->address, bytes, found->bytes), true)
               ? found
               : address_space_find_pinned(address, bytes);
}
