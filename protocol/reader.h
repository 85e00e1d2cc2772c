/* The one checked reader for everything that a peer sends.
 *
 * Each function checks a value's type and range. On a mismatch it records an error that names the
 * value, and returns something harmless: zero, an empty string, no elements. The first error
 * stays, so a handler reads all of its parameters and then looks at the error once.
 *
 * Whatever is returned belongs to the message, and lasts as long as it does. */
#pragma once

#include "protocol/error.h"

#include <msgpack.h>

typedef struct rpc_value {
    const msgpack_object *object; /* NULL if absent */
    const char *name;             /* of the nearest key, for messages */
    bool nested;                  /* whether it lies inside the value of that key */
    msgpack_zone *zone;
    rpc_error *error;
} rpc_value;

typedef struct rpc_bytes {
    const uint8_t *data;
    size_t size;
} rpc_bytes;

rpc_value rpc_read_message(const msgpack_unpacked *message, rpc_error *error);

/* False if the value is absent or nil. */
bool rpc_is_given(rpc_value value);
bool rpc_is_string(rpc_value value);

rpc_value rpc_field(rpc_value map, const char *key);
uint32_t rpc_map_size(rpc_value map, uint32_t most);
rpc_value rpc_map_key(rpc_value map, uint32_t index);
rpc_value rpc_map_value(rpc_value map, uint32_t index);

uint32_t rpc_array_size(rpc_value array, uint32_t most);
rpc_value rpc_element(rpc_value array, uint32_t index);

uint64_t rpc_unsigned(rpc_value value, uint64_t least, uint64_t most);
uint64_t rpc_unsigned_or(rpc_value value, uint64_t least, uint64_t most, uint64_t if_absent);
/* Any integer, in two's complement. */
uint64_t rpc_bits(rpc_value value);
bool rpc_boolean(rpc_value value);
/* At most MAX_NAME_BYTES, none of them zero. */
const char *rpc_string(rpc_value value);
rpc_bytes rpc_binary(rpc_value value, size_t most);
