#include "protocol/writer.h"

#include "protocol/memory.h"
#include "protocol/text.h"

static int append(void *buffer, const char *bytes, size_t size) {
    bool appended = size == 0 || msgpack_sbuffer_write(buffer, bytes, size) == 0;
    must_exist(appended ? buffer : NULL);
    return 0;
}

#define PACKER(writer) (&(msgpack_packer){&(writer)->buffer, append})

void rpc_writer_clear(rpc_writer *self) {
    msgpack_sbuffer_clear(&self->buffer);
}

void rpc_writer_release(rpc_writer *self) {
    msgpack_sbuffer_destroy(&self->buffer);
}

void rpc_write_nil(rpc_writer *self) {
    msgpack_pack_nil(PACKER(self));
}

void rpc_write_boolean(rpc_writer *self, bool value) {
    if (value) {
        msgpack_pack_true(PACKER(self));
    } else {
        msgpack_pack_false(PACKER(self));
    }
}

void rpc_write_unsigned(rpc_writer *self, uint64_t value) {
    msgpack_pack_uint64(PACKER(self), value);
}

void rpc_write_signed(rpc_writer *self, int64_t value) {
    msgpack_pack_int64(PACKER(self), value);
}

void rpc_write_string(rpc_writer *self, const char *value) {
    msgpack_pack_str_with_body(PACKER(self), value, strlen(value));
}

void rpc_write_binary(rpc_writer *self, const void *bytes, size_t size) {
    msgpack_pack_bin_with_body(PACKER(self), bytes, size);
}

void rpc_write_array(rpc_writer *self, size_t element_count) {
    msgpack_pack_array(PACKER(self), element_count);
}

void rpc_write_map(rpc_writer *self, size_t field_count) {
    msgpack_pack_map(PACKER(self), field_count);
}

void rpc_put_boolean(rpc_writer *self, const char *key, bool value) {
    rpc_write_string(self, key);
    rpc_write_boolean(self, value);
}

void rpc_put_unsigned(rpc_writer *self, const char *key, uint64_t value) {
    rpc_write_string(self, key);
    rpc_write_unsigned(self, value);
}

void rpc_put_string(rpc_writer *self, const char *key, const char *value) {
    rpc_write_string(self, key);
    rpc_write_string(self, value);
}

void rpc_put_printable(rpc_writer *self, const char *key, const char *text, size_t most) {
    char *copy = must_exist(strndup(text, most));
    text_make_printable(copy);
    rpc_put_string(self, key, copy);
    free(copy);
}

void rpc_put_binary(rpc_writer *self, const char *key, const void *bytes, size_t size) {
    rpc_write_string(self, key);
    rpc_write_binary(self, bytes, size);
}

void rpc_put_numbers(rpc_writer *self, const char *key, const uint32_t *numbers, size_t count) {
    rpc_put_array(self, key, count);
    for (size_t index = 0; index < count; index++) {
        rpc_write_unsigned(self, numbers[index]);
    }
}

void rpc_put_array(rpc_writer *self, const char *key, size_t element_count) {
    rpc_write_string(self, key);
    rpc_write_array(self, element_count);
}

void rpc_put_map(rpc_writer *self, const char *key, size_t field_count) {
    rpc_write_string(self, key);
    rpc_write_map(self, field_count);
}
