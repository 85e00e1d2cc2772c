/* Instructions give what the PTX ISA says, above all where that is not what Java or C would. */
#include "tests/cuda_model/checks/client.h"

#include <inttypes.h>
#include <stdio.h>

TestSuite(results, .init = start, .timeout = 60);

typedef struct example {
    const char *code;
    uint64_t result;
} example;

/* Each leaves its result in the register that `store` stores. */
static void check(const char *store, const example *examples) {
    for (const example *each = examples; each->code; each++) {
        char body[1024];
        snprintf(body, sizeof body, "%s; %s", each->code, store);
        host_data[0] = 0;
        SUCCEEDS(run(body, 1, 1));
        cr_expect_eq(host_data[0], each->result, "%s gave %#" PRIx64, each->code, host_data[0]);
    }
}

Test(results, of_32_bits) {
    check(
        "st.global.b32 [%data], %r0;",
        (example[]){
            {"add.s32 %r0, 0x7fffffff, 1", 0x80000000},
            {"mul.hi.s32 %r0, -2, 3", 0xffffffff},
            {"mul.hi.u32 %r0, -2, 3", 2},
            {"div.s32 %r0, -7, 2", 0xfffffffd},
            {"div.s32 %r0, 1, 0", 0xdbdbdbdb},
            {"min.u32 %r0, -1, 5", 5},
            {"shl.b32 %r0, 1, 32", 0},
            {"shr.s32 %r0, -8, 33", 0xffffffff},
            {"shr.u32 %r0, -8, 32", 0},
            {"popc.b64 %r0, -1", 64},
            {"cvt.s32.s8 %r0, 0x180", 0xffffff80},
            {"cvt.rzi.s32.f32 %r0, 0f7FC00000", 0},
            {"cvt.rzi.s32.f64 %r0, 0d7FF8000000000000", 0x80000000},
            {"cvt.rzi.s32.f32 %r0, 0f7F800000", 0x7fffffff},
            {"add.rn.f32 %r0, 0f00000001, 0f00000001", 2},
            {"neg.f32 %r0, 0f7FC00001", 0x7fffffff},
            {"min.f32 %r0, 0f7FC00000, 0f3F800000", 0x3f800000},
            {"min.NaN.f32 %r0, 0f3F800000, 0f7FC00000", 0x7fffffff},
            {"min.f32 %r0, 0f00000000, 0f80000000", 0x80000000},
            {"max.NaN.f32 %r0, 0f80000000, 0f00000000", 0},
            {"fma.rn.f32 %r0, 0f3F800001, 0f3F800001, 0fBF800002", 0x28800000},
            {"cvt.rni.f32.f32 %r0, 0f40200000", 0x40000000},
            {"setp.ne.f32 %p0, 0f7FC00000, 0f00000000; selp.b32 %r0, 1, 2, %p0", 2},
            {"setp.neu.f32 %p0, 0f7FC00000, 0f00000000; selp.b32 %r0, 1, 2, %p0", 1},
            {"mov.pred %p0, 0; mov.b32 %r0, 1; @%p0 mov.b32 %r0, 2; @!%p0 add.s32 %r0, %r0, 4", 5},
            {"st.global.u8 [%data+9], 0x80; ld.global.s8 %r0, [%data+9]", 0xffffff80},
            {"mov.b64 {%r1, %r0}, 0x500000006", 5},
            {"mov.b32 %r0, %r5", 0xdbdbdbdb},
            {"mov.b32 %r0, 1; L: .branchtargets A, B; brx.idx %r0, L; A: ret; B: mov.b32 %r0, 7",
             7},
            {0},
        });
}

Test(results, of_64_bits) {
    check("st.global.b64 [%data], %l0;",
          (example[]){
              {"rcp.approx.ftz.f64 %l0, 0d40080000FFFFFFFF", 0x3fd5555500000000},
              {"{ .reg .b32 t; mov.b32 t, 1; mov.b64 %l1, {t, 2}; } { .reg .b64 t; } mov.b64 %l0, "
               "%l1",
               0x200000001},
              {"mad.wide.s32 %l0, -1, 8, 4", -4},
              {"mad.wide.u32 %l0, -1, 16, 4", 0xffffffff4},
              {"mul.hi.u64 %l0, -1, -1", -2},
              {"shr.s64 %l0, -8, 64", -1},
              {"add.s32 %r0, -1, 0; cvt.u64.u32 %l0, %r0", 0xffffffff},
              {"cvt.rzi.s64.f32 %l0, 0f7FC00000", 1ULL << 63},
              {"cvt.rzi.s64.f64 %l0, 0d43E0000000000000", INT64_MAX},
              {"cvt.rn.f64.u64 %l0, -1", 0x43f0000000000000},
              {"max.f64 %l0, 0d3FF0000000000000, 0d7FF8000000000000", 0x3ff0000000000000},
              {"st.global.v2.b32 [%data+8], {1, 2}; ld.global.b64 %l0, [%data+8]", 0x200000001},
              {"st.b64 [%data+8], 3; atom.cas.b64 %l1, [%data+8], 3, 9; ld.b64 %l0, [%data+8]", 9},
              {"st.b64 [%data+8], 3; atom.cas.b64 %l1, [%data+8], 9, 4; ld.b64 %l0, [%data+8]", 3},
              {".local .b64 s[2]; st.local.b64 [s+8], 6; mov.u64 %l1, s; ld.local.b64 %l0, [%l1+8]",
               6},
              {0},
          });
}

Test(results, a_module_has_several_entries) {
    SUCCEEDS(run("st.global.b32 [%data], 1; } .entry other() { .reg .b32 %r<1>; trap;", 1, 1));
    cr_expect_eq(host_data[0], 1);
}

Test(results, every_thread_runs_once) {
    SUCCEEDS(run("mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x;"
                 "mad.lo.s32 %r0, %r0, %r1, %r2; red.global.add.u32 [%data], %r0;"
                 "red.global.add.u32 [%data+8], 1;",
                 5, 96));
    cr_expect_eq(host_data[0], 479 * 480 / 2);
    cr_expect_eq(host_data[1], 480);
}

#define INCREMENT                                                                                  \
    "ld.relaxed.gpu.global.u32 %r1, [%data]; add.s32 %r1, %r1, 1; st.global.u32 [%data], %r1;"

Test(results, a_race_loses_updates) {
    SUCCEEDS(run(INCREMENT, 2, 64));
    cr_expect_lt(host_data[0], 128);
}

Test(results, a_lock_is_contended_and_works) {
    SUCCEEDS(run("L: red.global.add.u32 [%data+16], 1; atom.global.cas.b32 %r0, [%data+8], 0, 1;"
                 "setp.ne.s32 %p0, %r0, 0; @%p0 bra L;" INCREMENT
                 "st.release.gpu.global.u32 [%data+8], 0;",
                 2, 64));
    cr_expect_eq(host_data[0], 128);
    cr_expect_gt(host_data[2], 128);
}

Test(results, a_plain_loop_lets_others_run) {
    SUCCEEDS(run("mov.u32 %r0, %tid.x; setp.eq.s32 %p0, %r0, 0; @%p0 st.global.u32 [%data], 1;"
                 "L: ld.global.u32 %r1, [%data]; setp.eq.s32 %p1, %r1, 0; @%p1 bra L;",
                 1, 2));
}
