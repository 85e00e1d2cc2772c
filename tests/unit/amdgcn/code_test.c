/* The shape of the code, where a count of instructions would not show a loss. Whether the code is
 * right is for the conformance suite and LLVM's passes to say. */
#include "compiler/compiler.h"
#include "compiler/support/text.h"

#include <criterion/criterion.h>

/* The listing up to the end of the optimistic version's hot path. */
static const char *compile_text(arena *memory, const char *source) {
    compile_request request = {target_find("gfx942"), .dimensions = 1, .ir_source = source,
                               .check = true, .listing = LISTING_ASM};
    compile_error error;
    compiled_kernel *kernel = compile_kernel(&request, &error);
    cr_assert_not_null(kernel, "%s", error.message);
    char *listing = arena_string(memory, kernel->listing);
    *strstr(listing, "s_endpgm") = '\0';
    compiled_kernel_free(kernel);
    return listing;
}

static unsigned count_before(const char *listing, const char *counted, const char *end) {
    const char *limit = strstr(listing, end);
    cr_assert_not_null(limit, "no %s in:\n%s", end, listing);
    unsigned count = 0;
    for (const char *at = strstr(listing, counted); at && at < limit;
         at = strstr(at + 1, counted)) {
        count++;
    }
    return count;
}

/* Each term is used as soon as it is loaded. */
static const char *write_product(arena *memory, unsigned terms) {
    text out = {.memory = memory};
    text_append(&out, "arguments ref:I, ref:I\nb0:\nv0 = i32 xor item_x, 1\n");
    for (unsigned term = 0; term < 3 * terms; term += 3) {
        text_append(&out, "v%u = i32 add item_x, %u\n", term + 1, term + 1);
        text_append(&out, "v%u = i32 load I argument0, v%u, true\n", term + 2, term + 1);
        text_append(&out, "v%u = i32 mul v%u, v%u\n", term + 3, term, term + 2);
    }
    text_append(&out, "store I argument1, item_x, true, v%u\nreturn\n", 3 * terms);
    return text_string(&out);
}

Test(code, loads_are_in_flight_together) {
    arena memory = arena_make(SIZE_MAX);
    const char *listing = compile_text(&memory, write_product(&memory, 6));
    cr_expect_eq(count_before(listing, "global_load", "vmcnt"), 6, "%s", listing);
    arena_release(&memory);
}

Test(code, but_not_so_many_that_they_cost_a_wave) {
    arena memory = arena_make(SIZE_MAX);
    const char *listing = compile_text(&memory, write_product(&memory, 100));
    unsigned together = count_before(listing, "global_load", "vmcnt");
    cr_expect(together > 8 && together <= 16, "%u", together);
    arena_release(&memory);
}

Test(code, the_launch_comes_behind_one_wait) {
    arena memory = arena_make(SIZE_MAX);
    const char *listing = compile_text(&memory, write_product(&memory, 2));
    cr_expect_eq(count_before(listing, "lgkmcnt", "global_store"), 1, "%s", listing);
    arena_release(&memory);
}
