/* Each rule catches a fault that is planted for it. */
#include "tests/cuda_model/checks/client.h"

#include <string.h>

TestSuite(rules, .init = start, .timeout = 60);

static void expect_complaint(const char *complaint) {
    cr_expect(strstr(complaints(), complaint) && strstr(complaints(), "line 3"), "%s",
              complaints());
}

#define REJECTS(name, body, complaint)                                                             \
    Test(rules, reject_##name) {                                                                   \
        cr_expect_eq(cuModuleLoadData(&(module *){0}, kernel_text(body)), CUDA_ERROR_INVALID_PTX); \
        expect_complaint(complaint);                                                               \
    }

REJECTS(open_rounding, "mul.f32 %f0, %f1, %f2;", "unknown instruction mul.f32")
REJECTS(flushing, "add.rn.ftz.f32 %f0, %f1, %f2;", "unknown instruction")
REJECTS(block_scope, "fence.sc.cta;", "unknown instruction")
REJECTS(strong_cached_load, "ld.volatile.global.nc.b32 %r0, [%data];", "unknown instruction")
REJECTS(undeclared, "mov.b32 %r6, 0;", "undeclared register %r6")
REJECTS(out_of_scope, "{ .reg .b32 t; } mov.b32 t, 0;", "undeclared register t")
REJECTS(wrong_size, "add.s64 %l0, %l1, %r0;", "%r0 is .b32, where .s64")
REJECTS(float_as_integer, "add.s32 %r0, %f0, 1;", "%f0 is .f32, where .s32")
REJECTS(wide_shift_count, "shl.b64 %l0, %l1, %l2;", "%l2 is .b64")
REJECTS(narrow_address, "ld.global.b32 %r0, [%r1];", "%r1 is .b32")
REJECTS(integer_as_float, "add.rn.f32 %f0, %f1, 1;", "1 is no constant of .f32")
REJECTS(special_operand, "add.s32 %r0, %tid.x, 1;", "%tid.x cannot be used here")
REJECTS(missing_label, "bra nowhere;", "unknown label nowhere")
REJECTS(repeated_label, "L: L: ret;", "L is declared twice")
REJECTS(missing_operand, "add.s32 %r0, %r1;", "expected ,")

/* The fault stays with the context. */
#define CATCHES(name, body, result, complaint)                                                     \
    Test(rules, catch_##name) {                                                                    \
        cr_expect_eq(run(body, 1, 2), CUDA_ERROR_##result);                                        \
        cr_expect_eq(cuMemAlloc_v2(&(uint64_t){0}, 1), CUDA_ERROR_##result);                       \
        expect_complaint(complaint);                                                               \
    }

CATCHES(overrun, "st.global.u8 [%data+256], 0;", ILLEGAL_ADDRESS, "outside an allocation")
CATCHES(underrun, "ld.global.u8 %r0, [%data+-1];", ILLEGAL_ADDRESS, "outside an allocation")
CATCHES(unwritten_address, "ld.global.u8 %r0, [%l0];", ILLEGAL_ADDRESS, "outside an allocation")
CATCHES(parameter_overrun, "ld.param.b32 %r0, [data+8];", ILLEGAL_ADDRESS, "outside the parameters")
CATCHES(local_overrun, ".local .b32 s; st.local.b32 [s+4], 0;", ILLEGAL_ADDRESS, "outside local")
CATCHES(misaligned, "ld.global.b64 %l0, [%data+4];", MISALIGNED_ADDRESS, "of 8 bytes")
CATCHES(misaligned_vector, "ld.v2.b32 {%r0, %r1}, [%data+4];", MISALIGNED_ADDRESS, "of 8 bytes")
CATCHES(wild_branch, "L: .branchtargets A; mov.b32 %r0, 1; brx.idx %r0, L; A: ret;", INVALID_PC,
        "branch 1 of 1")
CATCHES(trap, "trap;", LAUNCH_FAILED, "trap")
CATCHES(cached_then_written, "ld.global.nc.b32 %r0, [%data]; st.global.b32 [%data], 1;",
        LAUNCH_FAILED, "ld.global.nc")
CATCHES(written_then_cached, "st.global.b32 [%data], 1; ld.global.nc.b32 %r0, [%data];",
        LAUNCH_FAILED, "ld.global.nc")

/* The marks that tell launches apart come round again after 127. */
Test(rules, allow_caching_what_an_earlier_launch_wrote) {
    SUCCEEDS(run("ld.global.nc.b32 %r0, [%data+4]; st.global.b32 [%data], 1;", 1, 1));
    kernel *idle = load("ld.global.nc.b32 %r0, [%data+8];");
    for (int i = 0; i < 126; i++) {
        SUCCEEDS(launch(idle, 1, 1, device_data));
    }
    SUCCEEDS(run("ld.global.nc.b32 %r0, [%data];", 1, 1));
}
