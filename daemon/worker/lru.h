/* A collection bounded in entries and in bytes, from which the least recently used goes first.
 *
 * An entry is embedded in its owner's structure and counts its holders, of which the collection is
 * one. It is destroyed when the last lets go, so eviction never takes it from under a job. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

typedef struct lru_entry lru_entry;

struct lru_entry {
    TAILQ_ENTRY(lru_entry) link;
    void (*destroy)(lru_entry *self);
    size_t bytes;
    uint32_t holders;
};

typedef struct lru {
    TAILQ_HEAD(lru_list, lru_entry) entries; /* most recently used first */
    size_t count;
    size_t bytes;
    size_t max_count;
    size_t max_bytes;
} lru;

void lru_init(lru *self, size_t max_count, size_t max_bytes);

/* Evicts others to make room. The new entry stays, even if it alone is too large. */
void lru_add(lru *self, lru_entry *entry, size_t bytes, void (*destroy)(lru_entry *entry));

/* The entry that `matches`, which becomes the most recently used, or NULL. The search is linear,
 * and starts with the likeliest. */
lru_entry *lru_find(lru *self, bool (*matches)(const lru_entry *entry, const void *key),
                    const void *key);

void lru_hold(lru_entry *entry);
void lru_let_go(lru_entry *entry);
