/* The one checked way to read a class file's bytes, which are big-endian.
 *
 * Reading past the end gives zeros and sets `truncated` for good, so a caller may read a whole
 * structure and test once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct byte_reader {
    const uint8_t *bytes;
    size_t size;
    size_t offset;
    bool truncated;
} byte_reader;

static inline size_t bytes_left(const byte_reader *reader) {
    return reader->size - reader->offset;
}

/* Steps over `count` bytes and returns the first, or NULL if there are not that many. */
static inline const uint8_t *read_bytes(byte_reader *reader, size_t count) {
    if (reader->truncated || count > bytes_left(reader)) {
        reader->truncated = true;
        return NULL;
    }
    reader->offset += count;
    return reader->bytes + reader->offset - count;
}

static inline uint64_t read_unsigned(byte_reader *reader, size_t width) {
    const uint8_t *bytes = read_bytes(reader, width);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < width; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

/* `width` is one to four. */
static inline int32_t read_signed(byte_reader *reader, size_t width) {
    int64_t sign = INT64_C(1) << (8 * width - 1);
    return (int32_t)(((int64_t)read_unsigned(reader, width) ^ sign) - sign);
}

static inline uint8_t read_u1(byte_reader *reader) {
    return (uint8_t)read_unsigned(reader, 1);
}

static inline uint16_t read_u2(byte_reader *reader) {
    return (uint16_t)read_unsigned(reader, 2);
}

static inline uint32_t read_u4(byte_reader *reader) {
    return (uint32_t)read_unsigned(reader, 4);
}
