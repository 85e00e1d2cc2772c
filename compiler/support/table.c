#include "compiler/support/table.h"

#include <string.h>

struct table_entry {
    const unsigned char *key;
    void *value;
};

static struct table_entry *probe(const table *self, const unsigned char *key) {
    uint64_t hash = 0;
    for (size_t at = 0; at < self->key_size; at += sizeof hash) {
        uint64_t word = 0;
        if (self->key_size - at >= sizeof word) {
            memcpy(&word, key + at, sizeof word); /* a plain load */
        } else {
            memcpy(&word, key + at, self->key_size - at);
        }
        hash = (hash ^ hash >> 32 ^ word ^ word >> 32) * 0x9e3779b97f4a7c15;
    }
    uint32_t at = (uint32_t)(hash >> 32) & (self->capacity - 1);
    while (self->entries[at].key && memcmp(self->entries[at].key, key, self->key_size) != 0) {
        at = (at + 1) & (self->capacity - 1);
    }
    return &self->entries[at];
}

void **table_entry(table *self, const void *key) {
    if (self->count * 2 >= self->capacity) {
        table old = *self;
        self->capacity = old.capacity ? old.capacity * 4 : 64;
        self->entries = arena_array(self->memory, struct table_entry, self->capacity);
        for (uint32_t at = 0; at < old.capacity; at++) {
            if (old.entries[at].key) {
                *probe(self, old.entries[at].key) = old.entries[at];
            }
        }
    }
    struct table_entry *entry = probe(self, key);
    if (!entry->key) {
        entry->key = arena_copy(self->memory, key, self->key_size);
        self->count++;
    }
    return &entry->value;
}

/* FNV-1a. */
uint64_t hash_string(const char *string) {
    uint64_t hash = 0xcbf29ce484222325;
    for (; *string; string++) {
        hash = (hash ^ (unsigned char)*string) * 0x100000001b3;
    }
    return hash;
}
