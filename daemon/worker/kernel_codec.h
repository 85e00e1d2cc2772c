/* A compiled kernel as bytes, with the classes that it depends on, for the cache on disk. Only the
 * build that wrote them can read them. The listing is left out. */
#pragma once

#include "daemon/worker/code_cache.h"

typedef struct byte_string {
    uint8_t *bytes;
    size_t size;
} byte_string;

/* The bytes start with `reserved` zeros, for the caller to fill in. The caller frees them. */
byte_string kernel_encode(const compiled_kernel *kernel, class_bindings dependencies,
                          size_t reserved);

/* NULL unless the bytes are one whole kernel, whose counts and indices all make sense. The
 * dependencies belong to the kernel. */
compiled_kernel *kernel_decode(const uint8_t *bytes, size_t size, class_bindings *dependencies);
