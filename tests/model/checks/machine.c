/* What a client of the runtime sees of the machine: its GPUs, their memory and their queues. */
#include "tests/model/checks/client.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    WAVE = 64,
    WAVE_BYTES = WAVE * sizeof(uint32_t),
    MEGABYTE = 1 << 20,
};

static run_outcome run_lawful(void) {
    return run("lawful", WAVE, device_memory(WAVE_BYTES), device_memory(WAVE_BYTES));
}

Test(machine, has_the_gpus_that_were_asked_for) {
    start_client("gfx90a,gfx906,gfx942");
    cr_expect_str_eq(listed_gpus(), "gfx90a,gfx906,gfx942");
    cr_assert_eq(load_code(read_code("planted", "gfx942")), HSA_STATUS_SUCCESS);
    cr_expect_eq(run_lawful(), RUN_FINISHED);
}

Test(machine, refuses_gfx90a_code_on_gfx942) {
    start_client("gfx942");
    cr_expect_eq(load_code(read_code("planted", "gfx90a")),
                 HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS);
}

Test(machine, refuses_gfx942_code_on_gfx90a) {
    start_client("gfx942,gfx90a");
    cr_expect_eq(load_code(read_code("planted", "gfx942")),
                 HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS);
}

Test(machine, ends_the_process_on_a_bad_setting, .exit_code = 2) {
    keep_complaints();
    start_client("gfx90a,gfx1100");
}

Test(machine, keeps_device_memory_from_the_host, .signal = SIGSEGV) {
    start_client("gfx90a");
    *(volatile char *)device_memory(1) = 0;
}

TEST_BOTH(machine, copies_at_any_alignment) {
    enum {
        BYTES = 300007
    };
    static uint8_t in[BYTES];
    static uint8_t out[BYTES];
    for (size_t i = 0; i < BYTES; i++) {
        in[i] = (uint8_t)(i * 7 + i / 251);
    }
    start_client(processor);
    uint8_t *device = device_memory(BYTES);
    for (size_t skew = 0; skew < 4; skew++) {
        memset(out, 0, BYTES);
        copy(device + skew, in, BYTES - skew);
        copy(out, device + skew, BYTES - skew);
        cr_assert_arr_eq(out, in, BYTES - skew);
    }
    cr_assert_eq(hsa_amd_memory_fill(device, 0x05050505, 1000), HSA_STATUS_SUCCESS);
    copy(out, device, BYTES);
    cr_expect(out[0] == 5 && out[3999] == 5 && out[4000] == in[4000 - 3]);
}

Test(machine, runs_out_of_device_memory_and_recovers) {
    setenv("GPUJIT_MODEL_MEMORY", "8388608", 1);
    start_client("gfx90a");
    void *first = device_memory(5 * MEGABYTE);
    void *second;
    cr_expect_eq(try_device_memory(5 * MEGABYTE, &second), HSA_STATUS_ERROR_OUT_OF_RESOURCES);
    cr_assert_eq(hsa_amd_memory_pool_free(first), HSA_STATUS_SUCCESS);
    cr_expect_eq(try_device_memory(5 * MEGABYTE, &second), HSA_STATUS_SUCCESS);
}

TEST_BOTH(machine, runs_a_grid_with_partial_waves) {
    enum {
        WIDTH = 100,
        HEIGHT = 3
    };
    start_with("compiled", processor);
    uint32_t width = WIDTH;
    uint32_t out[HEIGHT][WIDTH];
    void *result = device_memory(sizeof out);
    submit("number_grid", WIDTH, HEIGHT, result, on_device(&width, sizeof width));
    cr_assert_eq(await_run(10000), RUN_FINISHED);
    copy(out, result, sizeof out);
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        cr_assert_eq(out[i / WIDTH][i % WIDTH], i / WIDTH << 16 | i % WIDTH);
    }
}

/* Returns the flag that ends it. */
static _Atomic uint32_t *start_endless_kernel(const char *processor) {
    start_with("compiled", processor);
    _Atomic uint32_t *flags = host_memory(2 * sizeof *flags, true);
    submit("await_host", WAVE, 1, (void *)&flags[0], (void *)&flags[1]);
    while (!flags[0]) {
        cr_assert_eq(await_run(1), RUN_UNFINISHED);
    }
    cr_assert_eq(await_run(5), RUN_UNFINISHED);
    return &flags[1];
}

TEST_BOTH(machine, shows_a_running_kernel_the_host_s_write) {
    *start_endless_kernel(processor) = 1;
    cr_expect_eq(await_run(10000), RUN_FINISHED);
}

Test(machine, stops_an_endless_kernel_with_its_queue) {
    _Atomic uint32_t *flag = start_endless_kernel("gfx90a");
    destroy_queue();
    *flag = 1;
    cr_expect_eq(await_run(20), RUN_UNFINISHED);
}

static void expect_second_dispatch(const char *fault, run_outcome expected) {
    setenv("GPUJIT_MODEL_FAULT", fault, 1);
    start_with("planted", "gfx90a");
    keep_complaints();
    cr_expect_eq(run_lawful(), RUN_FINISHED);
    cr_expect_eq(run_lawful(), expected);
}

Test(machine, plants_a_memory_fault) {
    expect_second_dispatch("memory:2", RUN_MEMORY_FAULT);
}

Test(machine, plants_a_queue_error) {
    expect_second_dispatch("queue:2", RUN_QUEUE_ERROR);
}
