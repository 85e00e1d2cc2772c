#include "protocol/reader.h"

#include "protocol/limits.h"
#include "protocol/memory.h"

#include <inttypes.h>

static const char *type_name(msgpack_object_type type) {
    static const char *const names[] = {
        [MSGPACK_OBJECT_NIL] = "nil",
        [MSGPACK_OBJECT_BOOLEAN] = "a boolean",
        [MSGPACK_OBJECT_POSITIVE_INTEGER] = "an integer",
        [MSGPACK_OBJECT_NEGATIVE_INTEGER] = "an integer",
        [MSGPACK_OBJECT_FLOAT32] = "a float",
        [MSGPACK_OBJECT_FLOAT64] = "a float",
        [MSGPACK_OBJECT_STR] = "a string",
        [MSGPACK_OBJECT_ARRAY] = "an array",
        [MSGPACK_OBJECT_MAP] = "a map",
        [MSGPACK_OBJECT_BIN] = "binary",
        [MSGPACK_OBJECT_EXT] = "an extension",
    };
    return names[type];
}

static const char *prefix(rpc_value value) {
    return value.nested ? "an entry of " : "";
}

static bool is(rpc_value value, msgpack_object_type type) {
    return value.object && value.object->type == type;
}

static bool expect(rpc_value value, msgpack_object_type type) {
    if (is(value, type)) {
        return true;
    }
    if (value.object) {
        rpc_fail(value.error, RPC_BAD_REQUEST, "%s'%s' must be %s, but is %s", prefix(value),
                 value.name, type_name(type), type_name(value.object->type));
    } else {
        rpc_fail(value.error, RPC_BAD_REQUEST, "%s'%s' is missing", prefix(value), value.name);
    }
    return false;
}

static bool within_limit(rpc_value value, size_t size, size_t most, const char *unit) {
    return size <= most ||
           rpc_fail(value.error, RPC_LIMIT_EXCEEDED, "%s'%s' has %zu %s, over the limit of %zu",
                    prefix(value), value.name, size, unit, most);
}

static rpc_value inside(rpc_value container, const msgpack_object *object) {
    container.object = object;
    container.nested = true;
    return container;
}

rpc_value rpc_read_message(const msgpack_unpacked *message, rpc_error *error) {
    return (rpc_value){
        .object = &message->data, .name = "message", .zone = message->zone, .error = error};
}

bool rpc_is_given(rpc_value value) {
    return value.object && value.object->type != MSGPACK_OBJECT_NIL;
}

bool rpc_is_string(rpc_value value) {
    return is(value, MSGPACK_OBJECT_STR);
}

rpc_value rpc_field(rpc_value map, const char *key) {
    rpc_value field = {.name = key, .zone = map.zone, .error = map.error};
    size_t length = strlen(key);
    uint32_t size = rpc_map_size(map, UINT32_MAX);
    for (uint32_t index = 0; index < size && !field.object; index++) {
        const msgpack_object_kv *pair = &map.object->via.map.ptr[index];
        if (pair->key.type == MSGPACK_OBJECT_STR && pair->key.via.str.size == length &&
            memcmp(pair->key.via.str.ptr, key, length) == 0) {
            field.object = &pair->val;
        }
    }
    return field;
}

uint32_t rpc_map_size(rpc_value map, uint32_t most) {
    if (!expect(map, MSGPACK_OBJECT_MAP)) {
        return 0;
    }
    uint32_t size = map.object->via.map.size;
    return within_limit(map, size, most, "entries") ? size : 0;
}

rpc_value rpc_map_key(rpc_value map, uint32_t index) {
    bool exists = index < rpc_map_size(map, UINT32_MAX);
    return inside(map, exists ? &map.object->via.map.ptr[index].key : NULL);
}

rpc_value rpc_map_value(rpc_value map, uint32_t index) {
    bool exists = index < rpc_map_size(map, UINT32_MAX);
    return inside(map, exists ? &map.object->via.map.ptr[index].val : NULL);
}

uint32_t rpc_array_size(rpc_value array, uint32_t most) {
    if (!expect(array, MSGPACK_OBJECT_ARRAY)) {
        return 0;
    }
    uint32_t size = array.object->via.array.size;
    return within_limit(array, size, most, "entries") ? size : 0;
}

rpc_value rpc_element(rpc_value array, uint32_t index) {
    bool exists = index < rpc_array_size(array, UINT32_MAX);
    return inside(array, exists ? &array.object->via.array.ptr[index] : NULL);
}

uint64_t rpc_bits(rpc_value value) {
    if (is(value, MSGPACK_OBJECT_NEGATIVE_INTEGER)) {
        return (uint64_t)value.object->via.i64;
    }
    return expect(value, MSGPACK_OBJECT_POSITIVE_INTEGER) ? value.object->via.u64 : 0;
}

uint64_t rpc_unsigned(rpc_value value, uint64_t least, uint64_t most) {
    uint64_t bits = rpc_bits(value);
    bool negative = is(value, MSGPACK_OBJECT_NEGATIVE_INTEGER);
    if (negative || bits < least || bits > most) {
        rpc_fail(value.error, RPC_BAD_REQUEST,
                 "%s'%s' must be from %" PRIu64 " to %" PRIu64 ", but is %s%" PRIu64, prefix(value),
                 value.name, least, most, negative ? "-" : "", negative ? -bits : bits);
        return least;
    }
    return bits;
}

uint64_t rpc_unsigned_or(rpc_value value, uint64_t least, uint64_t most, uint64_t if_absent) {
    return rpc_is_given(value) ? rpc_unsigned(value, least, most) : if_absent;
}

bool rpc_boolean(rpc_value value) {
    return expect(value, MSGPACK_OBJECT_BOOLEAN) && value.object->via.boolean;
}

const char *rpc_string(rpc_value value) {
    if (!expect(value, MSGPACK_OBJECT_STR)) {
        return "";
    }
    msgpack_object_str text = value.object->via.str;
    if (text.size == 0 || !within_limit(value, text.size, MAX_NAME_BYTES, "bytes")) {
        return "";
    }
    if (memchr(text.ptr, 0, text.size)) {
        rpc_fail(value.error, RPC_BAD_REQUEST, "%s'%s' contains a zero byte", prefix(value),
                 value.name);
        return "";
    }
    char *copy = must_exist(msgpack_zone_malloc_no_align(value.zone, text.size + 1));
    memcpy(copy, text.ptr, text.size);
    copy[text.size] = '\0';
    return copy;
}

rpc_bytes rpc_binary(rpc_value value, size_t most) {
    if (!expect(value, MSGPACK_OBJECT_BIN) || value.object->via.bin.size == 0 ||
        !within_limit(value, value.object->via.bin.size, most, "bytes")) {
        return (rpc_bytes){(const uint8_t *)"", 0};
    }
    return (rpc_bytes){(const uint8_t *)value.object->via.bin.ptr, value.object->via.bin.size};
}
