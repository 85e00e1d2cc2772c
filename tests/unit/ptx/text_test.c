/* What the PTX must say for the sake of a real card, where executing it on the stand-in could not
 * tell: the order of memory, and the shapes that speed depends on. */
#include "compiler/compiler.h"
#include "compiler/ptx/launch.h"

#include <criterion/criterion.h>
#include <string.h>

#define SITE ", bounds_check \"\" at \"K\" \"run\" \"()V\" 0 0\n"

static const compiled_kernel *compile_capped(const char *source, uint32_t max_registers) {
    compile_request request = {target_find(PTX_TARGET), .dimensions = 1, .ir_source = source,
                               .max_registers = max_registers, .check = true};
    compile_error error;
    static compiled_kernel *kernel;
    compiled_kernel_free(kernel);
    kernel = compile_kernel(&request, &error);
    cr_assert_not_null(kernel, "%s", error.message);
    cr_assert_eq(strlen((const char *)kernel->code) + 1, kernel->code_bytes);
    return kernel;
}

/* It lasts until the next compilation. */
static const char *ptx_of(const char *source) {
    return (const char *)compile_capped(source, 0)->code;
}

/* How often `part` occurs before `end`, or anywhere if that is NULL. */
static int count_before(const char *text, const char *end, const char *part) {
    const char *limit = end ? strstr(text, end) : text + strlen(text);
    cr_assert_not_null(limit, "no %s in:\n%s", end, text);
    int count = 0;
    for (const char *at = strstr(text, part); at && at < limit; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}

#define expect_count(text, end, part, expected)                                                    \
    cr_expect_eq(count_before(text, end, part), expected, "%s in:\n%s", part, text)

Test(ptx, keeps_the_cap_on_registers_within_what_ptxas_takes) {
    const char *source = "arguments i32\nb0:\n return\n";
    expect_count((const char *)compile_capped(source, 0)->code, NULL, ".maxnreg", 0);
    expect_count((const char *)compile_capped(source, 1)->code, NULL, ".maxnreg 24\n", 1);
    expect_count((const char *)compile_capped(source, 40)->code, NULL, ".maxnreg 40\n", 1);
    expect_count((const char *)compile_capped(source, 256)->code, NULL, ".maxnreg", 0);
}

Test(ptx, reads_through_the_read_only_cache_only_what_it_never_stores) {
    const char *text = ptx_of("arguments ref:F, ref:D\nb0:\n"
                              " v0 = f32 load F argument0, item_x, true\n"
                              " v1 = f64 load D argument1, item_x, true\n"
                              " v2 = f64 convert v0\n"
                              " v3 = f64 mul v1, v2\n"
                              " store D argument1, item_x, true, v3\n return\n");
    expect_count(text, NULL, "ld.global.nc.f32", 1);
    expect_count(text, NULL, "ld.global.f64", 1);
}

Test(ptx, reads_no_header_through_that_cache_if_it_may_have_written_it) {
    const char *text = ptx_of("arguments ref:I\nallocates\nb0:\n"
                              " v0 = ref reference item_x\n"
                              " v1 = i32 length v0\n"
                              " store I argument0, item_x, true, v1\n return\n");
    expect_count(text, NULL, "ld.global.b32", 1);
    expect_count(text, NULL, ".nc", 0);
}

Test(ptx, puts_volatile_loads_in_one_total_order) {
    const char *text = ptx_of("arguments ref:I, ref:I\nb0:\n"
                              " v0 = i32 load I volatile argument0, 0, true\n"
                              " fence 1\n"
                              " v1 = i32 load I argument1, v0, true\n"
                              " fence 1\n"
                              " store I argument1, item_x, true, v1\n return\n");
    expect_count(text, "fence.sc.gpu", "ld.relaxed.gpu.global.b32", 1);
    expect_count(text, "ld.global.b32", "fence.sc.gpu", 1);
    expect_count(text, NULL, "fence.acq_rel.gpu", 1);
}

Test(ptx, negates_by_the_sign_bit_only_where_a_nan_could_show) {
    const char *text = ptx_of("arguments ref:F, f32, f32\nb0:\n"
                              " v0 = f32 neg argument1\n"
                              " v1 = f32 sqrt v0\n"
                              " v2 = f32 neg v1\n"
                              " store F argument0, item_x, true, v2\n return\n");
    expect_count(text, NULL, "neg.f32", 1);
    expect_count(text, "sqrt.rn.f32", "neg.f32", 1);
    expect_count(text, NULL, ", 0x80000000;", 1);
}

Test(ptx, joins_checks_so_that_no_branch_parts_two_loads) {
    const char *text = ptx_of("arguments ref:F, ref:F\nb0:\n"
                              " v0 = i32 length argument0\n"
                              " v1 = bool ult item_x, v0\n"
                              " guard v1" SITE " v2 = f32 load F argument0, item_x, true\n"
                              " v3 = i32 length argument1\n"
                              " v4 = bool ult item_x, v3\n"
                              " guard v4" SITE " v5 = f32 load F argument1, item_x, true\n"
                              " v6 = f32 add v2, v5\n"
                              " store F argument1, item_x, true, v6\n return\n");
    expect_count(text, "$exact0:", "bra ", 1);
    expect_count(text, ".f32 %f0, [", "bra $exact0", 1);
    expect_count(text, NULL, "bra $deopt", 2);
}

Test(ptx, has_one_version_if_a_second_would_save_nothing) {
    const compiled_kernel *kernel =
        compile_capped("arguments ref:I\nb0:\n"
                       " v0 = i32 length argument0\n"
                       " v1 = bool ult item_x, v0\n"
                       " guard v1" SITE " store I argument0, item_x, true, 1\n return\n",
                       0);
    cr_expect_eq(kernel->optimistic.lanes, 0);
    cr_expect_eq(kernel->site_count, 1);
}

Test(ptx, runs_the_copies_of_a_gathering_loop_in_step) {
    const char *text = ptx_of("arguments ref:I, ref:F, ref:F, i32\nb0:\n"
                              " v0 = i32 length argument0\n"
                              " v1 = i32 length argument1\n jump b1\n"
                              "b1 <- b0, b2:\n"
                              " v2 = i32 phi 0, v10\n"
                              " v3 = f32 phi f32:0, v9\n"
                              " v4 = bool lt v2, argument3\n branch v4, b2, b3\n"
                              "b2 <- b1:\n"
                              " v5 = bool ult v2, v0\n"
                              " guard v5" SITE " v6 = i32 load I argument0, v2, true\n"
                              " v7 = bool ult v6, v1\n"
                              " guard v7" SITE " v8 = f32 load F argument1, v6, true\n"
                              " v9 = f32 add v3, v8\n"
                              " v10 = i32 add v2, 1\n jump b1\n"
                              "b3 <- b1:\n"
                              " store F argument2, item_x, true, v3\n return\n");
    const char *strip = strstr(text, "$resume");
    cr_assert_not_null(strip);
    expect_count(strip, "bra $exact0", "ld.global.nc.b32", 4);
    expect_count(strip, "add.rn.f32", "ld.global.nc.f32", 4);
    expect_count(strip, "add.rn.f32", "bra $exact0", 1);
    expect_count(strip, "$exact0:", "bra $poll", 0);
}

Test(ptx, polls_in_a_loop_that_does_nothing) {
    const char *text = ptx_of("arguments i32\nb0:\n jump b1\nb1 <- b0, b1:\n jump b1\n");
    expect_count(text, "bra $exact1", "bra $poll", 1);
    expect_count(text, NULL, "ld.relaxed.sys", 1);
}
