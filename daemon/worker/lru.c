#include "daemon/worker/lru.h"

void lru_init(lru *self, size_t max_count, size_t max_bytes) {
    *self = (lru){.max_count = max_count, .max_bytes = max_bytes};
    TAILQ_INIT(&self->entries);
}

static void evict_oldest(lru *self) {
    lru_entry *oldest = TAILQ_LAST(&self->entries, lru_list);
    TAILQ_REMOVE(&self->entries, oldest, link);
    self->count--;
    self->bytes -= oldest->bytes;
    lru_let_go(oldest);
}

void lru_add(lru *self, lru_entry *entry, size_t bytes, void (*destroy)(lru_entry *entry)) {
    while (self->count > 0 &&
           (self->count == self->max_count || self->bytes + bytes > self->max_bytes)) {
        evict_oldest(self);
    }
    *entry = (lru_entry){.destroy = destroy, .bytes = bytes, .holders = 1};
    TAILQ_INSERT_HEAD(&self->entries, entry, link);
    self->count++;
    self->bytes += bytes;
}

lru_entry *lru_find(lru *self, bool (*matches)(const lru_entry *entry, const void *key),
                    const void *key) {
    lru_entry *entry = TAILQ_FIRST(&self->entries);
    while (entry && !matches(entry, key)) {
        entry = TAILQ_NEXT(entry, link);
    }
    if (entry) {
        TAILQ_REMOVE(&self->entries, entry, link);
        TAILQ_INSERT_HEAD(&self->entries, entry, link);
    }
    return entry;
}

void lru_hold(lru_entry *entry) {
    entry->holders++;
}

void lru_let_go(lru_entry *entry) {
    if (--entry->holders == 0) {
        entry->destroy(entry);
    }
}
