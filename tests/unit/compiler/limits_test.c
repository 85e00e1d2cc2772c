/* What bounds the compiler's own time and memory. */
#include "compiler/compiler.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/size.h"
#include "tests/unit/compiler/fixtures.h"

#include <criterion/criterion.h>

enum {
    MIB = 1 << 20
};

static void use_half_a_mebibyte_often(void *outer) {
    for (int i = 0; i < 10; i++) {
        arena scratch = arena_within(outer);
        arena_allocate(&scratch, MIB / 2, 1);
        arena_new(outer, int);
        arena_release(&scratch);
    }
}

static void use_two_mebibytes(void *outer) {
    arena scratch = arena_within(outer);
    for (int i = 0; i < 2048; i++) {
        arena_allocate(&scratch, 1024, 1);
    }
}

Test(arena, within_another_shares_its_limit_and_gives_back) {
    arena outer = arena_make(MIB);
    cr_expect(arena_try(&outer, use_half_a_mebibyte_often, &outer));
    cr_expect_lt(outer.reserved, MIB / 2);
    cr_expect_not(arena_try(&outer, use_two_mebibytes, &outer));
    arena_release(&outer);
}

static void add_products(ir_builder *at, int count) {
    ir_node *x = ir_leaf(at->function, IR_ITEM_X, TYPE_I32, 0);
    for (int i = 0; i < count; i++) {
        emit_binary(at, IR_MUL, x, x);
    }
}

Test(limits, refuse_a_function_past_its_size_by_name) {
    ir_function *function = parse_function("arguments bool\nb0:\n return\n");
    ir_builder at = {function, function->blocks.items[0], NULL};
    compile_error error = {0};
    add_products(&at, 99999);
    limit_size(function, &error);
    cr_expect_eq(error.status, COMPILE_OK);
    add_products(&at, 1);
    limit_size(function, &error);
    cr_expect_eq(error.status, COMPILE_TOO_LARGE);
    cr_expect(strstr(error.message, "more than 300000 operations and operands"));
}

Test(limits, decline_irreducible_ir) {
    compile_request request = {.target = target_find("x86-avx2"),
                               .dimensions = 1,
                               .ir_source = "arguments bool\n"
                                            "b0:\n branch argument0, b1, b2\n"
                                            "b1 <- b0, b2:\n jump b2\n"
                                            "b2 <- b0, b1:\n jump b1\n"};
    compile_error error;
    cr_expect_null(compile_kernel(&request, &error));
    cr_expect_str_eq(error.message, "the IR has a loop with several entries");
}
