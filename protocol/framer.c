#include "protocol/framer.h"

#include "protocol/limits.h"
#include "protocol/memory.h"
#include "protocol/quantity.h"

#include <errno.h>
#include <inttypes.h>

enum {
    RECEIVE_BYTES = 128 * KIB, /* so that a call with a full inline image takes one read */
    NEVER_USED = 0xC1
};

/* What a value's first byte says of it. Its size is `size` plus a big-endian number of
 * `size_bytes` bytes, and counts bytes of payload, elements, or pairs. */
typedef struct value_format {
    uint8_t size_bytes;
    uint8_t size;
    enum {
        PAYLOAD,
        ELEMENTS,
        PAIRS
    } unit;
} value_format;

static value_format format_of(uint8_t first) {
    static const value_format formats[256] = {
        [0xC4] = {1, 0, PAYLOAD},  [0xC5] = {2, 0, PAYLOAD},  [0xC6] = {4, 0, PAYLOAD}, /* bin */
        [0xC7] = {1, 1, PAYLOAD},  [0xC8] = {2, 1, PAYLOAD},  [0xC9] = {4, 1, PAYLOAD}, /* ext */
        [0xD9] = {1, 0, PAYLOAD},  [0xDA] = {2, 0, PAYLOAD},  [0xDB] = {4, 0, PAYLOAD}, /* str */
        [0xCA] = {0, 4, PAYLOAD},  [0xCB] = {0, 8, PAYLOAD},                            /* float */
        [0xCC] = {0, 1, PAYLOAD},  [0xCD] = {0, 2, PAYLOAD},                            /* uint */
        [0xCE] = {0, 4, PAYLOAD},  [0xCF] = {0, 8, PAYLOAD},                            /* uint */
        [0xD0] = {0, 1, PAYLOAD},  [0xD1] = {0, 2, PAYLOAD},                            /* int */
        [0xD2] = {0, 4, PAYLOAD},  [0xD3] = {0, 8, PAYLOAD},                            /* int */
        [0xD4] = {0, 2, PAYLOAD},  [0xD5] = {0, 3, PAYLOAD},  [0xD6] = {0, 5, PAYLOAD}, /* fixext */
        [0xD7] = {0, 9, PAYLOAD},  [0xD8] = {0, 17, PAYLOAD},                           /* fixext */
        [0xDC] = {2, 0, ELEMENTS}, [0xDD] = {4, 0, ELEMENTS},                           /* array */
        [0xDE] = {2, 0, PAIRS},    [0xDF] = {4, 0, PAIRS},                              /* map */
    };
    switch (first >> 4) {
    case 0x8:
        return (value_format){0, first & 0x0F, PAIRS};
    case 0x9:
        return (value_format){0, first & 0x0F, ELEMENTS};
    case 0xA:
    case 0xB:
        return (value_format){0, first & 0x1F, PAYLOAD};
    default:
        return formats[first];
    }
}

/* Steps over one header and its payload. False if the header is not all here, or is refused. */
static bool walk_value(rpc_framer *self, rpc_error *error) {
    size_t position = self->start + self->walked_bytes;
    if (position >= self->end) {
        return false;
    }
    const uint8_t *header = self->bytes + position;
    value_format format = format_of(header[0]);
    if (header[0] == NEVER_USED) {
        return rpc_fail(error, RPC_BAD_MESSAGE, "the byte 0xc1 starts no msgpack value");
    }
    if (self->walked_values == 0 && format.unit != ELEMENTS) {
        return rpc_fail(error, RPC_BAD_MESSAGE,
                        "a message must be a msgpack array, but this starts with the byte 0x%02x",
                        header[0]);
    }
    if (position + format.size_bytes >= self->end) {
        return false;
    }

    uint64_t size = 0;
    for (size_t index = 1; index <= format.size_bytes; index++) {
        size = size << 8 | header[index];
    }
    size += format.size;
    self->walked_values++;
    self->walked_bytes += 1 + format.size_bytes;
    if (format.unit == PAYLOAD) {
        self->walked_bytes += size;
    } else {
        self->declared_values += format.unit == PAIRS ? 2 * size : size;
    }

    if (self->walked_bytes > (self->limit ? self->limit : MAX_MESSAGE_BYTES)) {
        quantity_text usual = quantity_exactly(QUANTITY_BYTES, MAX_MESSAGE_BYTES);
        return rpc_fail(error, RPC_LIMIT_EXCEEDED, "the message is longer than the limit of %s",
                        self->limit ? self->limit_text : usual.text);
    }
    if (self->declared_values >= MAX_MESSAGE_VALUES) {
        return rpc_fail(error, RPC_LIMIT_EXCEEDED,
                        "the message holds more than the limit of %" PRIu64 " values",
                        MAX_MESSAGE_VALUES);
    }
    return true;
}

const msgpack_unpacked *rpc_framer_next(rpc_framer *self, rpc_error *error) {
    while (self->walked_values <= self->declared_values) {
        if (!walk_value(self, error)) {
            return NULL;
        }
    }
    size_t size = self->walked_bytes;
    if (self->start + size > self->end) {
        return NULL;
    }

    const char *bytes = (const char *)self->bytes + self->start;
    self->start += size;
    self->walked_bytes = self->walked_values = self->declared_values = 0;
    /* The walk has left msgpack-c two reasons to fail, which only errno tells apart. */
    errno = 0;
    if (msgpack_unpack_next(&self->message, bytes, size, NULL) != MSGPACK_UNPACK_SUCCESS) {
        must_exist(errno == ENOMEM ? NULL : self);
        rpc_fail(error, RPC_LIMIT_EXCEEDED, "the message nests deeper than the limit of 32 levels");
        return NULL;
    }
    return &self->message;
}

void *rpc_framer_space(rpc_framer *self, size_t *size) {
    if (self->start > 0) {
        self->end -= self->start;
        memmove(self->bytes, self->bytes + self->start, self->end);
        self->start = 0;
    }
    size_t wanted = 2 * (self->end + RECEIVE_BYTES);
    bool too_small = self->capacity - self->end < RECEIVE_BYTES;
    bool left_over_from_a_large_message = self->capacity > 8 * wanted;
    if (too_small || left_over_from_a_large_message) {
        self->bytes = reallocate(self->bytes, wanted);
        self->capacity = wanted;
    }
    *size = self->capacity - self->end;
    return self->bytes + self->end;
}

void rpc_framer_received(rpc_framer *self, size_t size) {
    self->end += size;
}

void rpc_framer_release(rpc_framer *self) {
    msgpack_unpacked_destroy(&self->message);
    free(self->bytes);
}
