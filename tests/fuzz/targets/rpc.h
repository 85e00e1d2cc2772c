/* What the parts of the RPC target share. */
#pragma once

#include "protocol/writer.h"

/* Answers whatever the bytes ask, as a new worker would. Returns the answers, which last until the
 * next call. */
const rpc_writer *converse(const uint8_t *bytes, size_t size);

/* A new segment is zeros but for an int[SHARED_INTS], and a graph of globals alone. These are their
 * units. */
enum {
    SHARED_INTS = 12,
    SHARED_ARRAY = 0,
    SHARED_GRAPH = 4,
    SHARED_BYTES = 4096
};
