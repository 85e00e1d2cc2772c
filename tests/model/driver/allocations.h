/* The memory that a GPU can reach.
 *
 * Device memory has an address that is reserved but not mapped, so a host that touches it gets
 * SIGSEGV; its bytes lie elsewhere. Locked host memory gets such an address too, as on a card. An
 * unmapped page follows every allocation, so an overrun never lands in a neighbour. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum allocation_kind {
    ALLOCATION_HOST,
    ALLOCATION_LOCKED,
    ALLOCATION_DEVICE,
    ALLOCATION_SCRATCH, /* only addresses: a wave's scratch is part of the wave */
} allocation_kind;

typedef struct allocation {
    allocation_kind kind;
    uint64_t address; /* as a GPU sees it */
    uint64_t bytes;
    uint8_t *contents;
    _Atomic uint32_t mapped_nodes; /* one bit for each */

    /* Of device memory: for each dword, the number of the last dispatch that wrote it. */
    uint32_t *writers;

    /* Of memory that has been executed: for each dword, the instruction there, once decoded. */
    const struct instruction *_Atomic *instructions;
} allocation;

/* Returns the allocation around a GPU's address, or NULL. If the host frees it, it is unmapped
 * from every node but lives on until it is released. */
allocation *retain_allocation(uint64_t address);
void release_allocation(allocation *released);

/* The runtime asks for whole pages. This gives device memory the size that its user asked for. */
void trim_allocation(uint64_t address, uint64_t bytes);

static inline bool is_mapped(const allocation *memory, uint32_t node) {
    return atomic_load_explicit(&memory->mapped_nodes, memory_order_relaxed) >> node & 1;
}

/* An address that the runtime or a packet gave as an integer. */
static inline void *host_pointer(uint64_t address) {
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}
