/* Builds one message in memory. A zeroed writer is empty, and owns its buffer until released.
 *
 * As in msgpack itself, an array or a map declares its size, and that many values or fields
 * follow. */
#pragma once

#include <msgpack.h>

typedef struct rpc_writer {
    msgpack_sbuffer buffer;
} rpc_writer;

/* The first element of a msgpack-RPC message. */
typedef enum rpc_message_type {
    RPC_REQUEST,
    RPC_RESPONSE,
    RPC_NOTIFICATION
} rpc_message_type;

void rpc_writer_clear(rpc_writer *self);
void rpc_writer_release(rpc_writer *self);

void rpc_write_nil(rpc_writer *self);
void rpc_write_boolean(rpc_writer *self, bool value);
void rpc_write_unsigned(rpc_writer *self, uint64_t value);
void rpc_write_signed(rpc_writer *self, int64_t value);
void rpc_write_string(rpc_writer *self, const char *value);
void rpc_write_binary(rpc_writer *self, const void *bytes, size_t size);
void rpc_write_array(rpc_writer *self, size_t element_count);
void rpc_write_map(rpc_writer *self, size_t field_count);

/* Each of these writes a key and then its value. */
void rpc_put_boolean(rpc_writer *self, const char *key, bool value);
void rpc_put_unsigned(rpc_writer *self, const char *key, uint64_t value);
void rpc_put_string(rpc_writer *self, const char *key, const char *value);
/* At most `most` bytes of text that may hold anything, and need not end. */
void rpc_put_printable(rpc_writer *self, const char *key, const char *text, size_t most);
void rpc_put_binary(rpc_writer *self, const char *key, const void *bytes, size_t size);
void rpc_put_numbers(rpc_writer *self, const char *key, const uint32_t *numbers, size_t count);
void rpc_put_array(rpc_writer *self, const char *key, size_t element_count);
void rpc_put_map(rpc_writer *self, const char *key, size_t field_count);
