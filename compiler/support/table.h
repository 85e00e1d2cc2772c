/* A hash table from keys of one size, compared as bytes, to pointers. */
#pragma once

#include "compiler/support/arena.h"

#include <stdint.h>

typedef struct table {
    arena *memory;
    size_t key_size;
    struct table_entry *entries;
    uint32_t capacity;
    uint32_t count;
} table;

/* Equal for equal strings, and seldom for others. */
uint64_t hash_string(const char *string);

/* Where the key's value is kept: NULL if the key is new. Good until the next call. */
void **table_entry(table *self, const void *key);
