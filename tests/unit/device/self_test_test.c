/* The self-test, on a cpu driver with faults planted in it. */
#include "daemon/device/cpu/cpu.h"
#include "daemon/device/known_answers.h"
#include "daemon/device/self_test.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static uint8_t *heap;
static uint32_t runs;
static uint32_t spoilt_run;
static void (*spoil)(device_run *run);

static bool run_then_spoil(device *self, device_run *run, rpc_error *error) {
    bool has_run = cpu_driver.run(self, run, error);
    if (runs++ == spoilt_run) {
        spoil(run);
    }
    return has_run;
}

static device *open_spoilt(const device_info *info, device_host host, rpc_error *error) {
    static device_driver altered;
    altered = cpu_driver;
    altered.run = run_then_spoil;
    heap = host.heap;
    device *opened = cpu_driver.open(info, host, error);
    opened->driver = &altered;
    return opened;
}

static const device_driver spoilt = {.name = "cpu", .open = open_spoilt};
const device_driver *const device_drivers[] = {&spoilt, NULL};

/* Returns the message, which is empty if the device passed. */
static const char *verdict(uint32_t kernel, void (*fault)(device_run *run)) {
    static rpc_error error;
    error = (rpc_error){0};
    runs = 0;
    spoilt_run = kernel;
    spoil = fault;
    bool has_passed =
        device_self_test(&(device_info){.driver = "cpu", .target = "x86-avx2"}, NULL, &error);
    cr_assert_eq(has_passed, error.code == RPC_OK);
    return error.message;
}

static void flip_a_bit_of_the_last_answer(device_run *run) {
    heap[run->arguments[2] * HEAP_ALIGNMENT + run->objects[2].bytes - sizeof(uint64_t)] ^= 1;
}

static void lose_a_record(device_run *run) {
    record_list_sort(run->records);
    free(record_list_read(run->records, 1).bytes);
}

static void flip_a_bit_of_a_record(device_run *run) {
    ((wire_record *)run->records->batches[0].bytes)->values[0] ^= 1;
}

Test(self_test, passes_a_sound_device) {
    cr_assert_str_empty(verdict(UINT32_MAX, NULL));
}

Test(self_test, names_the_kernel_in_which_one_bit_is_wrong) {
    for (uint32_t kernel = 0; known_answers[kernel].name; kernel++) {
        const char *message = verdict(kernel, flip_a_bit_of_the_last_answer);
        cr_assert_eq(strstr(message, known_answers[kernel].name), message, "%s", message);
    }
}

Test(self_test, checks_deopt_records) {
    uint32_t kernel = 0;
    while (!known_answers[kernel].deoptimizes) {
        kernel++;
    }
    cr_assert(strstr(verdict(kernel, lose_a_record), "left no record"));
    cr_assert(strstr(verdict(kernel, flip_a_bit_of_a_record), " gave "));
}
