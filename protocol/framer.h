/* Cuts a stream of bytes into msgpack-RPC messages, and enforces the limits on one.
 *
 * msgpack-c allocates for an array as soon as it has read the declared size, so five bytes could
 * ask it for a hundred gigabytes. The framer therefore walks the headers first, in linear time and
 * no space, and unpacks a message only when all of it is here and within the limits.
 *
 * A zeroed framer is empty. It owns its buffer and the message that it gave last. */
#pragma once

#include "protocol/error.h"

#include <msgpack.h>

typedef struct rpc_framer {
    uint64_t limit;         /* on a message's bytes; zero for MAX_MESSAGE_BYTES */
    const char *limit_text; /* how to name it in a refusal */

    uint8_t *bytes;
    size_t capacity;
    size_t start; /* of the message being framed */
    size_t end;   /* of what has been received */

    uint64_t walked_bytes;    /* from `start` to the next header, which may not have arrived */
    uint64_t walked_values;   /* whose headers have been read */
    uint64_t declared_values; /* that those headers say are inside the message */

    msgpack_unpacked message;
} rpc_framer;

void rpc_framer_release(rpc_framer *self);

/* Where to receive more bytes. Report how many came with rpc_framer_received. */
void *rpc_framer_space(rpc_framer *self, size_t *size);
void rpc_framer_received(rpc_framer *self, size_t size);

/* The next message, which is an array and lasts until the next call on the framer. NULL if it is
 * not all here, or if `error` is set, after which the stream cannot be read further. */
const msgpack_unpacked *rpc_framer_next(rpc_framer *self, rpc_error *error);
