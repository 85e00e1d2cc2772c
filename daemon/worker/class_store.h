/* The classes that a client has sent, parsed, and named by the SHA-256 of their bytes.
 *
 * The store owns them. A pointer to one is good until the next is put, unless its entry is held. */
#pragma once

#include "compiler/classfile/class_file.h"
#include "daemon/ledger.h"
#include "daemon/worker/lru.h"

#include <sodium/crypto_hash_sha256.h>

typedef struct digest {
    uint8_t bytes[crypto_hash_sha256_BYTES];
} digest;

typedef struct stored_class {
    lru_entry entry;
    digest digest;
    class_file *file;
    ledger_span copy; /* of its bytes, for recipes */
} stored_class;

typedef struct class_store {
    lru classes;
} class_store;

bool digest_equals(const digest *left, const digest *right);

void class_store_init(class_store *self);

/* NULL, with the reason in `error`, if the bytes are no class file. */
stored_class *class_store_put(class_store *self, const uint8_t *bytes, size_t size,
                              compile_error *error);

/* NULL if it was never put, or has been evicted. */
stored_class *class_store_find(class_store *self, const digest *wanted);
