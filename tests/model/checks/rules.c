/* Each rule catches a fault that is planted for it. */
#include "tests/model/checks/client.h"

#include <string.h>

enum {
    WAVE = 64,
    WAVE_BYTES = WAVE * sizeof(uint32_t),
};

static run_outcome run_planted(const char *processor, const char *kernel) {
    start_with("planted", processor);
    keep_complaints();
    return run(kernel, WAVE, device_memory(WAVE_BYTES), device_memory(WAVE_BYTES));
}

static void expect_complaint(run_outcome outcome, const char *rule, const char *place) {
    cr_expect_eq(outcome, RUN_MEMORY_FAULT);
    cr_expect(strstr(complaints(), rule) && strstr(complaints(), place), "%s", complaints());
}

#define CATCHES(kernel, rule, place)                                                               \
    TEST_BOTH(rules, catch_##kernel) {                                                             \
        expect_complaint(run_planted(processor, #kernel), rule, place);                            \
    }

CATCHES(short_wait, "missing wait: v3", "at offset 0x2c: v_add_u32_e32 v4, v2, v3")
CATCHES(overwritten_load, "missing wait: v2", "v_mov_b32")
CATCHES(counted_scalar_wait, "missing wait: s2", "s_add_u32")
CATCHES(unwritten_lane, "uninitialised register: v2 has no value in lane 3", "v_add_u32")
CATCHES(unwritten_scalar, "uninitialised register: s2", "s_add_u32")
CATCHES(unwritten_condition, "uninitialised register: src_scc", "s_cbranch_scc1")
CATCHES(unwritten_scratch, "uninitialised register: v3", "global_store_dword")
CATCHES(vector_beyond, "register beyond the descriptor", "v8")
CATCHES(scalar_beyond, "register beyond the descriptor", "s10")
CATCHES(scratch_beyond, "scratch beyond the descriptor", "offset:13")
CATCHES(overrun, "access outside an allocation", "global_store_dword")
CATCHES(underrun, "access outside an allocation", "global_load_dword")
CATCHES(misaligned_scalar_load, "misaligned access", "s_load_dword")
CATCHES(misaligned_atomic, "misaligned access", "global_atomic_add")
CATCHES(misaligned_entry, "bad dispatch: the entry", "at offset 0x0")
CATCHES(scalar_load_of_written, "stale cache", "s_load_dword s2")
CATCHES(address_hazard, "hazard: s6 needs 5", "global_store_dword")
CATCHES(lane_number_hazard, "hazard: s2 needs 4", "v_readlane_b32")
CATCHES(division_hazard, "hazard: vcc_lo needs 4", "v_div_fmas_f32")
CATCHES(store_hazard, "hazard: v5", "v_mov_b32")
CATCHES(odd_pair, "illegal instruction", "v[3:4]")
CATCHES(two_scalars, "illegal instruction", "s6, s7")
CATCHES(undecodable, "illegal instruction", "at offset 0x18")
CATCHES(unimplemented, "unknown instruction", "ds_write_b32")
CATCHES(wild_jump, "bad jump", "no instruction")

#define CATCHES_ON_GFX942(kernel, rule, place)                                                     \
    Test(rules, catch_##kernel##_on_gfx942) {                                                      \
        expect_complaint(run_planted("gfx942", #kernel), rule, place);                             \
    }                                                                                              \
    Test(rules, allow_##kernel##_on_gfx90a) {                                                      \
        cr_expect_eq(run_planted("gfx90a", #kernel), RUN_FINISHED, "%s", complaints());            \
    }

CATCHES_ON_GFX942(carry_hazard, "hazard: vcc_lo needs 2", "v_addc_co_u32")
CATCHES_ON_GFX942(transcendental_hazard, "hazard: v2", "v_add_f32")
CATCHES_ON_GFX942(lane_read_hazard, "hazard: v2", "v_readfirstlane_b32")

Test(rules, catch_scratch_without_the_wave_s_offset) {
    expect_complaint(run_planted("gfx90a", "scratch_without_offset"), "scratch not set up",
                     "scratch_store_dword");
}

TEST_BOTH(rules, allow_a_lawful_kernel) {
    start_with("planted", processor);
    uint32_t in[WAVE];
    uint32_t out[WAVE];
    for (uint32_t i = 0; i < WAVE; i++) {
        in[i] = i * 0x01020305;
    }
    void *result = device_memory(sizeof out);
    cr_assert_eq(run("lawful", WAVE, result, on_device(in, sizeof in)), RUN_FINISHED);
    copy(out, result, sizeof out);
    cr_expect_arr_eq(out, in, sizeof in);
}

TEST_BOTH(rules, honour_the_descriptor_s_denormal_mode) {
    start_with("planted", processor);
    float *values = host_memory(WAVE_BYTES, true);
    values[0] = 0x1p-127F;
    values[1] = 0x1p-126F;
    cr_assert_eq(run("flushing", WAVE, values, values), RUN_FINISHED);
    cr_expect(values[0] == 0 && values[1] == 0x1p-125F);
}

/* Turns one form of s_waitcnt into s_nop throughout clang's code. */
static run_outcome run_without(const char *processor, uint32_t wait) {
    const uint32_t no_operation = 0xbf800000;
    code_image image = read_code("compiled", processor);
    for (size_t i = 0; i < image.bytes / sizeof *image.words; i++) {
        image.words[i] = image.words[i] == wait ? no_operation : image.words[i];
    }
    start_client(processor);
    cr_assert_eq(load_code(image), HSA_STATUS_SUCCESS);
    keep_complaints();
    return run("widen_bytes", WAVE, device_memory(WAVE_BYTES), device_memory(WAVE_BYTES));
}

TEST_BOTH(rules, catch_a_deleted_vector_wait) {
    const uint32_t vmcnt_0 = 0xbf8c0f70;
    expect_complaint(run_without(processor, vmcnt_0), "missing wait: v", "global_store_dword");
}

TEST_BOTH(rules, catch_a_deleted_scalar_wait) {
    const uint32_t lgkmcnt_0 = 0xbf8cc07f;
    expect_complaint(run_without(processor, lgkmcnt_0), "missing wait: s", processor);
}

Test(rules, catch_host_memory_that_the_gpu_was_not_given) {
    start_with("planted", "gfx90a");
    keep_complaints();
    run_outcome outcome =
        run("lawful", WAVE, device_memory(WAVE_BYTES), host_memory(WAVE_BYTES, false));
    expect_complaint(outcome, "memory not given to this GPU", "global_load_dword");
}

Test(rules, catch_a_poll_through_the_cache) {
    start_with("planted", "gfx90a");
    keep_complaints();
    _Atomic uint32_t *flag = host_memory(sizeof *flag, true);
    submit("cached_poll", WAVE, 1, NULL, (void *)flag);
    run_outcome outcome = RUN_UNFINISHED;
    for (int attempt = 0; attempt < 10000 && outcome == RUN_UNFINISHED; attempt++) {
        ++*flag;
        outcome = await_run(1);
    }
    expect_complaint(outcome, "stale cache: the host has changed", "s_load_dword");
}
