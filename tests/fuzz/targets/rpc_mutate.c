/* Changes a conversation value by value, so that most mutants are still msgpack. */
#include "compiler/support/vector.h"
#include "protocol/framer.h"
#include "protocol/writer.h"
#include "tests/fuzz/rig/dice.h"
#include "tests/fuzz/targets/target.h"

#include <sys/param.h>

enum {
    GROWTH_BYTES = 16
};

typedef struct conversation {
    arena memory;
    dice dice;
    VECTOR(msgpack_object) messages;
    VECTOR(msgpack_object *) values; /* in any message, at any depth */
} conversation;

static void list_values(conversation *self) {
    for_each (message, &self->messages) {
        vector_push(&self->memory, &self->values, message);
    }
    for_each_value (value, &self->values) {
        for (uint32_t i = 0; value->type == MSGPACK_OBJECT_ARRAY && i < value->via.array.size;
             i++) {
            vector_push(&self->memory, &self->values, &value->via.array.ptr[i]);
        }
        for (uint32_t i = 0; value->type == MSGPACK_OBJECT_MAP && i < value->via.map.size; i++) {
            /* Twice, since it is the parameters that matter. */
            vector_push(&self->memory, &self->values, &value->via.map.ptr[i].val);
            vector_push(&self->memory, &self->values, &value->via.map.ptr[i].val);
        }
    }
}

static msgpack_object *choose_value(conversation *self) {
    return self->values.items[roll(&self->dice, self->values.count)];
}

static bool is_container(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_ARRAY || value->type == MSGPACK_OBJECT_MAP;
}

static void change_number(conversation *self, msgpack_object *value) {
    uint64_t near = one_in(&self->dice, 4) ? UINT64_C(1) << roll(&self->dice, 64) : value->via.u64;
    value->via.u64 = near + roll(&self->dice, 5) - 2;
}

static void change_bytes(conversation *self, msgpack_object_str *text) {
    uint8_t *bytes = arena_array(&self->memory, uint8_t, text->size + GROWTH_BYTES);
    memcpy(bytes, text->size ? text->ptr : "", text->size);
    text->size = LLVMFuzzerMutate(bytes, text->size, text->size + GROWTH_BYTES);
    text->ptr = (const char *)bytes;
}

/* Repeats one of the items, or else leaves it out. */
static void *change_items(conversation *self, void *items, uint32_t *count, size_t size) {
    uint8_t *copy = arena_allocate(&self->memory, *count + 1, size);
    uint8_t *chosen =
        (uint8_t *)memcpy(copy, items, *count * size) + roll(&self->dice, *count) * size;
    if (one_in(&self->dice, 2)) {
        memcpy(copy + (*count)++ * size, chosen, size);
    } else {
        memmove(chosen, chosen + size, copy + --*count * size - chosen);
    }
    return copy;
}

static void change_value(conversation *self, msgpack_object *value) {
    const msgpack_object *other = choose_value(self);
    if (!is_container(other) && (other->type == value->type || one_in(&self->dice, 8))) {
        *value = *other;
    } else if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        change_number(self, value);
    } else if (value->type == MSGPACK_OBJECT_STR || value->type == MSGPACK_OBJECT_BIN) {
        change_bytes(self, &value->via.str);
    } else if (value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size > 0) {
        msgpack_object_array *array = &value->via.array;
        array->ptr = change_items(self, array->ptr, &array->size, sizeof *array->ptr);
    } else if (value->type == MSGPACK_OBJECT_MAP && value->via.map.size > 0) {
        msgpack_object_map *map = &value->via.map;
        map->ptr = change_items(self, map->ptr, &map->size, sizeof *map->ptr);
    } else {
        *value = (msgpack_object){MSGPACK_OBJECT_POSITIVE_INTEGER, .via.u64 = 0};
    }
}

static void change_conversation(conversation *self) {
    msgpack_object *messages = self->messages.items;
    uint32_t kind = roll(&self->dice, 8);
    if (kind == 0) {
        self->messages.items =
            change_items(self, messages, &self->messages.count, sizeof *messages);
    } else if (kind == 1) {
        msgpack_object *one = &messages[roll(&self->dice, self->messages.count)];
        msgpack_object *other = &messages[roll(&self->dice, self->messages.count)];
        msgpack_object first = *one;
        *one = *other;
        *other = first;
    } else {
        list_values(self);
        change_value(self, choose_value(self));
    }
}

/* The daemon's framer refuses a header that claims more values than could follow. */
static void read_messages(conversation *self, rpc_framer *framer, msgpack_zone *zone,
                          const uint8_t *bytes, size_t size) {
    size_t room = 0;
    void *space = rpc_framer_space(framer, &room);
    memcpy(space, bytes, MIN(size, room));
    rpc_framer_received(framer, MIN(size, room));
    for (size_t used = 0; rpc_framer_next(framer, &(rpc_error){0});) {
        msgpack_object message;
        msgpack_unpack((const char *)bytes, size, &used, zone, &message);
        vector_push(&self->memory, &self->messages, message);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    conversation self = {arena_make(SIZE_MAX), .dice = {seed}};
    rpc_framer framer = {.limit = room, .limit_text = ""};
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    read_messages(&self, &framer, zone, bytes, size);
    rpc_writer changed = {0};
    if (self.messages.count > 0 && !one_in(&self.dice, 16)) {
        change_conversation(&self);
        msgpack_packer packer = {&changed.buffer, msgpack_sbuffer_write};
        for_each (message, &self.messages) {
            msgpack_pack_object(&packer, *message);
        }
    }
    if (changed.buffer.size > 0) {
        size = MIN(changed.buffer.size, room);
        memcpy(bytes, changed.buffer.data, size);
    } else {
        size = LLVMFuzzerMutate(bytes, size, room);
    }
    rpc_writer_release(&changed);
    msgpack_zone_free(zone);
    rpc_framer_release(&framer);
    arena_release(&self.memory);
    return size;
}
