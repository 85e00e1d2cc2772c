#include "compiler/compiler.h"

#include <criterion/criterion.h>

#define CALL "call 1, call \"\" at \"K\" \"k\" \"()V\" 1 2\n"

/* The third call's frame must save the negation itself: what it negates is lost at the second. */
Test(lower_calls, carries_a_negated_condition_across_two_calls) {
    compile_request request = {.target = target_find("x86-avx2"),
                               .dimensions = 1,
                               .check = true,
                               .ir_source =
                                   "arguments ref:I, i32, ref:I, i32, i32, i32, i32\n"
                                   "b0:\n enter b1, b2\n"
                                   "b1 <- b0:\n" CALL "v0 = bool lt item_x, argument1\n"
                                   "v1 = bool not v0\n" CALL CALL
                                   "guard v1, throw \"\" at \"K\" \"k\" \"()V\" 1 2\n return\n"
                                   "b2 <- b0:\n leave\n"};
    compile_error error;
    compiled_kernel *kernel = compile_kernel(&request, &error);
    cr_assert_not_null(kernel, "%s", error.message);
    compiled_kernel_free(kernel);
}
