#include "protocol/reader.h"

#include <criterion/criterion.h>

static rpc_error error;

/* The field `k` of a map that holds only that, with these bytes as its value. */
#define FIELD(bytes) parse_field("\x81\xA1k" bytes, sizeof(bytes) + 2)

static rpc_value parse_field(const char *bytes, size_t size) {
    static msgpack_unpacked message;
    cr_assert_eq(msgpack_unpack_next(&message, bytes, size, NULL), MSGPACK_UNPACK_SUCCESS);
    error = (rpc_error){0};
    return rpc_field(rpc_read_message(&message, &error), "k");
}

Test(reader, reads_what_is_well_formed) {
    cr_assert_eq(rpc_unsigned(FIELD("\x05"), 5, 5), 5);
    cr_assert_eq(rpc_unsigned_or(FIELD("\xC0"), 0, 9, 7), 7);
    cr_assert_eq(rpc_bits(FIELD("\xFF")), UINT64_MAX);
    cr_assert_str_eq(rpc_string(FIELD("\xA2hi")), "hi");
    cr_assert_eq(rpc_binary(FIELD("\xC4\x02hi"), 2).size, 2);
    cr_assert(rpc_boolean(rpc_element(FIELD("\x92\xC2\xC3"), 1)));
    cr_assert_eq(error.code, RPC_OK);
}

Test(reader, names_the_value_and_what_is_wrong_with_it) {
    rpc_unsigned(FIELD("\xFD"), 0, 9);
    cr_assert_str_eq(error.message, "'k' must be from 0 to 9, but is -3");
    rpc_bits(rpc_element(FIELD("\x91\xA0"), 0));
    cr_assert_str_eq(error.message, "an entry of 'k' must be an integer, but is a string");
    rpc_bits(rpc_element(FIELD("\x90"), 0));
    cr_assert_str_eq(error.message, "an entry of 'k' is missing");
    rpc_string(FIELD("\xA1\x00"));
    cr_assert_str_eq(error.message, "'k' contains a zero byte");
    cr_assert_eq(rpc_array_size(FIELD("\x92\x01\x02"), 1), 0);
    cr_assert_str_eq(error.message, "'k' has 2 entries, over the limit of 1");
    cr_assert_eq(error.code, RPC_LIMIT_EXCEEDED);
}

Test(reader, goes_on_harmlessly_and_keeps_the_first_error) {
    rpc_value nonsense = rpc_element(rpc_field(FIELD("\x01"), "inner"), 3);
    cr_assert_str_empty(rpc_string(nonsense));
    cr_assert_eq(rpc_unsigned(nonsense, 1, 2), 1);
    cr_assert_str_eq(error.message, "'k' must be a map, but is an integer");
}

Test(errors, a_message_is_always_printable_utf8) {
    rpc_fail(&error, RPC_BAD_REQUEST, "%s", "caf\xC3\xA9 \x1B \xC0\x80 \xED\xA0\x80 \xE2\x82");
    cr_assert_str_eq(error.message, "caf\xC3\xA9 ? ?? ? ??");
}

Test(errors, codes_and_names_agree) {
    for (rpc_code code = RPC_OK + 1; code < RPC_CODE_COUNT; code++) {
        cr_assert_eq(rpc_code_named(rpc_code_name(code)), code);
    }
    cr_assert_eq(rpc_code_named("ok"), RPC_INTERNAL);
}
