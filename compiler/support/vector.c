#include "compiler/support/vector.h"

void *vector_grow(arena *memory, void *items, uint32_t count, uint32_t *capacity, uint32_t wanted,
                  size_t size) {
    *capacity = wanted > *capacity * 2 ? wanted + (wanted == 1) : *capacity * 2;
    void *grown = arena_allocate(memory, *capacity, size);
    return count ? memcpy(grown, items, count * size) : grown;
}

uint32_t id_vector_find(const id_vector *ids, uint32_t id) {
    uint32_t position = 0;
    while (position < ids->count && ids->items[position] != id) {
        position++;
    }
    return position;
}
