/* The choice between registers and waves, and where spills go. Whether the code is right is for the
 * conformance suite and LLVM's passes to say. */
#include "compiler/compiler.h"
#include "compiler/support/text.h"

#include <criterion/criterion.h>

typedef struct kernel_shape {
    uint32_t values;       /* that are loaded first and stored last */
    uint32_t used_in_loop; /* how many of them the loop between needs */
    bool uniform;
    uint32_t max_registers;
} kernel_shape;

enum {
    FIRST_LOADED = 1000,
    FIRST_INDEX = 2000,
    FIRST_SUM = 3000
};

static const char *write_kernel(arena *memory, kernel_shape shape) {
    text out = {.memory = memory};
    text_append(&out, "arguments ref:I, ref:I, i32\nb0:\n");
    for (uint32_t i = 0; i < shape.values; i++) {
        text_append(&out, "v%u = i32 add %s, %u\n", FIRST_INDEX + i,
                    shape.uniform ? "argument2" : "item_x", i);
        text_append(&out, "v%u = i32 load I argument0, v%u, true\n", FIRST_LOADED + i,
                    FIRST_INDEX + i);
    }
    text_append(&out, "jump b1\nb1 <- b0, b2:\nv0 = i32 phi 0, v2\nv%u = i32 phi item_x, v%u\n",
                FIRST_SUM, FIRST_SUM + shape.used_in_loop + 1);
    text_append(&out, "v1 = bool lt v0, argument2\nbranch v1, b2, b3\nb2 <- b1:\n");
    for (uint32_t i = 0; i < shape.used_in_loop; i++) {
        text_append(&out, "v%u = i32 mul v%u, v%u\n", FIRST_SUM + i + 1, FIRST_SUM + i,
                    FIRST_LOADED + i);
    }
    text_append(&out, "v%u = i32 xor v%u, v0\n", FIRST_SUM + shape.used_in_loop + 1,
                FIRST_SUM + shape.used_in_loop);
    text_append(&out,
                "v2 = i32 add v0, 1\njump b1\nb3 <- b1:\nstore I argument1, item_x, true, v%u\n",
                FIRST_SUM);
    for (uint32_t i = 0; i < shape.values; i++) {
        text_append(&out, "store I argument1, v%u, true, v%u\n", FIRST_INDEX + i, FIRST_LOADED + i);
    }
    text_append(&out, "return\n");
    return text_string(&out);
}

static compiled_kernel *compile_shape(kernel_shape shape) {
    arena memory = arena_make(SIZE_MAX);
    compile_request request = {target_find("gfx90a"),
                               .dimensions = 1,
                               .ir_source = write_kernel(&memory, shape),
                               .max_registers = shape.max_registers,
                               .check = true,
                               .listing = LISTING_ASM};
    compile_error error;
    compiled_kernel *kernel = compile_kernel(&request, &error);
    cr_assert_not_null(kernel, "%s", error.message);
    arena_release(&memory);
    return kernel;
}

/* Whether `mnemonic` occurs between the first multiplication and the exclusive or that ends the
 * loop. */
static bool loop_has(const compiled_kernel *kernel, const char *mnemonic) {
    const char *start = strstr(kernel->listing, "v_mul_lo_u32");
    cr_assert_not_null(start);
    const char *found = strstr(start, mnemonic);
    return found && found < strstr(start, "v_xor_b32");
}

Test(budget, a_small_kernel_keeps_every_wave) {
    compiled_kernel *kernel = compile_shape((kernel_shape){.values = 20, .used_in_loop = 20});
    cr_expect_eq(kernel->occupancy, 8);
    cr_expect_eq(kernel->spills, 0);
    cr_expect_eq(kernel->scratch_bytes, 0);
    compiled_kernel_free(kernel);
}

Test(budget, gives_up_waves_rather_than_spill_in_a_loop) {
    compiled_kernel *kernel = compile_shape((kernel_shape){.values = 100, .used_in_loop = 100});
    cr_expect_gt(kernel->vector_registers, 100);
    cr_expect_eq(kernel->occupancy, 4);
    cr_expect_not(loop_has(kernel, "scratch_load"));
    compiled_kernel_free(kernel);
}

Test(budget, spills_around_a_loop_rather_than_give_up_waves) {
    compiled_kernel *kernel = compile_shape((kernel_shape){.values = 66, .used_in_loop = 50});
    cr_expect_eq(kernel->occupancy, 8);
    cr_expect_gt(kernel->scratch_bytes, 0);
    cr_expect_not(loop_has(kernel, "scratch_load"));
    compiled_kernel_free(kernel);
}

Test(budget, obeys_a_cap) {
    compiled_kernel *kernel =
        compile_shape((kernel_shape){.values = 40, .used_in_loop = 40, .max_registers = 24});
    cr_expect_leq(kernel->vector_registers, 24);
    cr_expect_leq(kernel->scalar_registers, 24);
    cr_expect(loop_has(kernel, "scratch_load"));
    compiled_kernel_free(kernel);
}

Test(budget, scalars_spill_into_lanes_and_not_memory) {
    compiled_kernel *kernel =
        compile_shape((kernel_shape){.values = 120, .used_in_loop = 120, .uniform = true});
    cr_expect_gt(kernel->spills, 0);
    cr_expect_eq(kernel->scratch_bytes, 0);
    cr_expect(loop_has(kernel, "v_readlane_b32"));
    compiled_kernel_free(kernel);
}
