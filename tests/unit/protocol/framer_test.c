#include "protocol/framer.h"
#include "protocol/limits.h"

#include <criterion/criterion.h>

static rpc_framer framer;
static rpc_error error;

static void feed(const void *bytes, size_t size) {
    while (size > 0) {
        size_t room = 0;
        void *space = rpc_framer_space(&framer, &room);
        size_t piece = size < room ? size : room;
        memcpy(space, bytes, piece);
        rpc_framer_received(&framer, piece);
        bytes = (const char *)bytes + piece;
        size -= piece;
    }
}

/* One array with a value of every format, as msgpack-c itself writes them. */
static msgpack_sbuffer every_format(void) {
    static const char zeros[1 << 16];
    static const size_t sizes[] = {0, 1, 2, 4, 8, 15, 16, 32, 256, 1 << 16};
    enum {
        SIZE_COUNT = sizeof sizes / sizeof *sizes
    };
    msgpack_sbuffer buffer = {0};
    msgpack_packer packer = {&buffer, msgpack_sbuffer_write};
    msgpack_pack_array(&packer, 5 * SIZE_COUNT + 2 * 63 + 4);
    for (size_t index = 0; index < SIZE_COUNT; index++) {
        size_t size = sizes[index];
        msgpack_pack_str_with_body(&packer, zeros, size);
        msgpack_pack_bin_with_body(&packer, zeros, size);
        msgpack_pack_ext_with_body(&packer, zeros, size, 7);
        msgpack_pack_array(&packer, size);
        msgpack_sbuffer_write(&buffer, zeros, size);
        msgpack_pack_map(&packer, size);
        msgpack_sbuffer_write(&buffer, zeros, size);
        msgpack_sbuffer_write(&buffer, zeros, size);
    }
    for (int shift = 0; shift < 63; shift++) {
        msgpack_pack_int64(&packer, INT64_C(1) << shift);
        msgpack_pack_int64(&packer, -(INT64_C(1) << shift));
    }
    msgpack_pack_nil(&packer);
    msgpack_pack_true(&packer);
    msgpack_pack_float(&packer, 1);
    msgpack_pack_double(&packer, 1);
    return buffer;
}

Test(framer, a_message_ends_at_its_last_byte_however_it_is_cut) {
    msgpack_sbuffer message = every_format();
    size_t early = 0;
    for (size_t index = 0; index < message.size; index++) {
        early += rpc_framer_next(&framer, &error) != NULL;
        feed(message.data + index, 1);
    }
    cr_assert_eq(early, 0);
    cr_assert_not_null(rpc_framer_next(&framer, &error), "%s", error.message);
    cr_assert_null(rpc_framer_next(&framer, &error));
    cr_assert_eq(error.code, RPC_OK);
    msgpack_sbuffer_destroy(&message);
}

Test(framer, messages_that_come_together_are_given_in_turn) {
    feed("\x91\x01\x91\x02\x91", 5);
    for (uint64_t expected = 1; expected <= 3; expected++) {
        if (expected == 3) {
            cr_assert_null(rpc_framer_next(&framer, &error));
            feed("\x03", 1);
        }
        cr_assert_eq(rpc_framer_next(&framer, &error)->data.via.array.ptr[0].via.u64, expected);
    }
}

Test(framer, the_size_limit_is_exact_and_needs_only_the_header) {
    feed("\x91\xC6\x01\xFF\xFF\xFA", 6);
    cr_assert(!rpc_framer_next(&framer, &error) && error.code == RPC_OK);
    rpc_framer_release(&framer);
    framer = (rpc_framer){0};
    feed("\x91\xC6\x01\xFF\xFF\xFB", 6);
    cr_assert(!rpc_framer_next(&framer, &error) && error.code == RPC_LIMIT_EXCEEDED);
}

Test(framer, declared_sizes_add_up_against_the_limit) {
    for (int depth = 0; depth < 5; depth++) {
        feed("\xDC\xFF\xFF", 3);
    }
    cr_assert(!rpc_framer_next(&framer, &error) && error.code == RPC_LIMIT_EXCEEDED);
}

Test(framer, nesting_is_limited_to_32_levels) {
    for (int levels = 32; levels <= 33; levels++) {
        for (int level = 0; level < levels; level++) {
            feed("\x91", 1);
        }
        feed("\x01", 1);
        cr_assert_eq(rpc_framer_next(&framer, &error) != NULL, levels == 32);
    }
    cr_assert(strstr(error.message, "32 levels"));
}
