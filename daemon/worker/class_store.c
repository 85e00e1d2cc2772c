#include "daemon/worker/class_store.h"

#include "protocol/limits.h"
#include "protocol/memory.h"

#include <stdlib.h>
#include <string.h>

bool digest_equals(const digest *left, const digest *right) {
    return memcmp(left->bytes, right->bytes, sizeof left->bytes) == 0;
}

void class_store_init(class_store *self) {
    lru_init(&self->classes, CLASS_STORE_ENTRIES, CLASS_STORE_BYTES);
}

static bool has_digest(const lru_entry *entry, const void *wanted) {
    return digest_equals(&((const stored_class *)entry)->digest, wanted);
}

stored_class *class_store_find(class_store *self, const digest *wanted) {
    return (stored_class *)lru_find(&self->classes, has_digest, wanted);
}

static void destroy(lru_entry *entry) {
    stored_class *stored = (stored_class *)entry;
    class_file_free(stored->file);
    free(stored);
}

stored_class *class_store_put(class_store *self, const uint8_t *bytes, size_t size,
                              compile_error *error) {
    digest content;
    crypto_hash_sha256(content.bytes, bytes, size);
    stored_class *stored = class_store_find(self, &content);
    if (stored) {
        return stored;
    }
    class_file *file = class_file_parse(bytes, size, error);
    if (!file) {
        return NULL;
    }
    stored = allocate(1, sizeof *stored);
    stored->digest = content;
    stored->file = file;
    lru_add(&self->classes, &stored->entry, file->memory.reserved, destroy);
    return stored;
}
