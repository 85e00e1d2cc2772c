/* Which locals are live, written as one character for each instruction. */
#include "tests/unit/classfile/assembler.h"

#include <criterion/criterion.h>

static void expect_live(const verified_method *method, uint32_t local, const char *expected) {
    char found[32] = "";
    cr_assert_lt(method->instructions.count, sizeof found);
    for (uint32_t position = 0; position < method->instructions.count; position++) {
        found[position] = local_is_live(method, position, local) ? '#' : '.';
    }
    cr_expect_str_eq(found, expected, "local %u: expected %s, found %s", local, expected, found);
}

Test(liveness, runs_from_a_write_to_the_last_read) {
    const verified_method *method =
        ACCEPT("(J)J", CODE(BC_LLOAD_0, BC_LNEG, BC_LSTORE_0, BC_NOP, BC_LLOAD_0, BC_LRETURN));
    expect_live(method, 0, "#..##.");
    expect_live(method, 1, "......");
}

Test(liveness, goes_round_loops) {
    const verified_method *method = ACCEPT(
        "(II)V", CODE(BC_ILOAD_0, BC_IFEQ, U2(9), BC_IINC, 1, 1, BC_GOTO, U2(-7), BC_RETURN));
    expect_live(method, 0, "####.");
    expect_live(method, 1, "####.");
}

Test(liveness, covers_a_try_range_for_its_handler) {
    const verified_method *method =
        ACCEPT("(I)I", HANDLERS({2, 6, 8}),
               CODE(BC_ICONST_0, BC_ISTORE_1, BC_ICONST_1, BC_ISTORE_1, BC_ILOAD_0, BC_INEG, BC_NOP,
                    BC_IRETURN, BC_ILOAD_1, BC_IRETURN));
    expect_live(method, 1, "..####..#.");
}

Test(liveness, follows_one_handler_into_the_next) {
    const verified_method *method =
        ACCEPT("(I)I", HANDLERS({3, 5, 5}, {5, 6, 6}, {6, 7, 7}),
               CODE(BC_NOP, BC_ICONST_0, BC_ISTORE_0, BC_ICONST_0, BC_IRETURN, BC_ATHROW, BC_ATHROW,
                    BC_ILOAD_0, BC_IRETURN));
    expect_live(method, 0, "...#####.");
}

Test(liveness, tells_high_locals_apart) {
    const verified_method *method =
        ACCEPT("()I", LIMITS(1, 100), CODE(BC_ICONST_0, BC_ISTORE, 99, BC_ILOAD, 99, BC_IRETURN));
    expect_live(method, 99, "..#.");
    expect_live(method, 99 - 32, "....");
    expect_live(method, 98, "....");
}
