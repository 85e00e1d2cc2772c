/* The driver's calls show a careless host's mistakes, and obey the settings. */
#include "tests/cuda_model/checks/client.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

TestSuite(driver, .timeout = 60);

static void start_with(const char *variable, const char *value) {
    setenv(variable, value, true);
    start();
}

Test(driver, device_memory_starts_as_junk, .init = start) {
    uint64_t pageable = 0;
    SUCCEEDS(cuMemcpyDtoHAsync_v2(&pageable, device_data, sizeof pageable, queue));
    cr_expect_eq(pageable, 0xdbdbdbdbdbdbdbdb);
}

Test(driver, the_host_cannot_touch_device_memory, .init = start, .signal = SIGSEGV) {
    *(volatile char *)device_data = 0; // NOLINT(performance-no-int-to-ptr)
}

Test(driver, a_copy_reads_pinned_memory_late_and_other_memory_at_once, .init = start) {
    uint64_t pageable = host_data[0] = 1;
    SUCCEEDS(cuMemcpyHtoDAsync_v2(device_data, host_data, 8, queue));
    SUCCEEDS(cuMemcpyHtoDAsync_v2(device_data + 8, &pageable, 8, queue));
    SUCCEEDS(cuMemcpyDtoHAsync_v2(host_data + 2, device_data, 16, queue));
    pageable = host_data[0] = 2;
    cr_expect_eq(host_data[2], 0);
    SUCCEEDS(finish());
    cr_expect_eq(host_data[2], pageable);
    cr_expect_eq(host_data[3], 1);
}

Test(driver, a_running_kernel_sees_the_hosts_flag, .init = start) {
    volatile uint64_t *shared = host_data;
    uint64_t mapped;
    event *ended;
    SUCCEEDS(cuMemHostGetDevicePointer_v2(&mapped, host_data, 0));
    SUCCEEDS(cuEventCreate(&ended, 0));
    SUCCEEDS(launch(load("L: ld.volatile.global.b32 %r0, [%data]; st.global.b32 [%data+8], 1;"
                         "setp.eq.s32 %p0, %r0, 0; @%p0 bra L;"),
                    1, 32, mapped));
    SUCCEEDS(cuEventRecord(ended, queue));
    while (!shared[1]) {
        cr_assert_eq(cuEventQuery(ended), CUDA_ERROR_NOT_READY);
    }
    shared[0] = 1;
    SUCCEEDS(cuEventSynchronize(ended));
}

static void *allocate_on_this_thread(void *result) {
    *(cuda_result *)result = cuMemAlloc_v2(&(uint64_t){0}, 1);
    return NULL;
}

Test(driver, a_new_thread_has_no_context, .init = start) {
    cuda_result result;
    pthread_t other;
    cr_assert_eq(pthread_create(&other, NULL, allocate_on_this_thread, &result), 0);
    pthread_join(other, NULL);
    cr_expect_eq(result, CUDA_ERROR_INVALID_CONTEXT);
}

Test(driver, copies_and_launches_have_limits, .init = start) {
    kernel *empty = load("ret;");
    void *parameters[] = {&device_data};
    cr_expect_eq(launch(empty, 0, 32, 0), CUDA_ERROR_INVALID_VALUE);
    cr_expect_eq(launch(empty, 1U << 31, 32, 0), CUDA_ERROR_INVALID_VALUE);
    cr_expect_eq(launch(empty, 1, 1025, 0), CUDA_ERROR_INVALID_VALUE);
    cr_expect_eq(cuLaunchKernel(empty, 1, 65536, 1, 1, 1, 1, 0, queue, parameters, NULL),
                 CUDA_ERROR_INVALID_VALUE);
    SUCCEEDS(cuLaunchKernel(empty, 1, 65535, 1, 1, 1, 1, 0, queue, parameters, NULL));
    cr_expect_eq(cuMemcpyHtoDAsync_v2(device_data + 1, host_data, DATA_BYTES, queue),
                 CUDA_ERROR_INVALID_VALUE);
    cr_expect_eq(cuMemcpyDtoHAsync_v2(host_data + 1, device_data, DATA_BYTES, queue),
                 CUDA_ERROR_INVALID_VALUE);
    cr_expect_eq(cuMemcpyDtoDAsync_v2(device_data, device_data + 8, 16, queue),
                 CUDA_ERROR_INVALID_VALUE);
}

Test(driver, memory_runs_out_and_is_gone_once_freed) {
    start_with("GPUJIT_CUDA_MODEL_MEMORY", "1000");
    uint64_t other;
    cr_expect_eq(cuMemAlloc_v2(&other, 1000), CUDA_ERROR_OUT_OF_MEMORY);
    SUCCEEDS(cuMemFree_v2(device_data));
    SUCCEEDS(cuMemAlloc_v2(&other, 1000));
    SUCCEEDS(launch(load("st.global.b32 [%data], 0;"), 1, 1, device_data));
    cr_expect_eq(finish(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

static char compiler_log[128];

static cuda_result compile(const char *body, void **image) {
    linker *link;
    char *text = kernel_text(body);
    void *values[] = {compiler_log,
                      (void *)sizeof compiler_log}; // NOLINT(performance-no-int-to-ptr)
    SUCCEEDS(cuLinkCreate_v2(2, (int[]){5, 6}, values, &link));
    cuda_result result = cuLinkAddData_v2(link, 1, text, strlen(text) + 1, "k.ptx", 0, NULL, NULL);
    return result == CUDA_SUCCESS ? cuLinkComplete(link, image, &(size_t){0}) : result;
}

Test(driver, a_binary_is_for_one_architecture) {
    start_with("GPUJIT_CUDA_MODEL_GPUS", "sm_80,sm_90");
    void *image = NULL;
    module *loaded;
    context *second;
    SUCCEEDS(compile("ret;", &image));
    SUCCEEDS(cuModuleLoadData(&loaded, image));
    SUCCEEDS(cuDevicePrimaryCtxRetain(&second, 1));
    SUCCEEDS(cuCtxSetCurrent(second));
    cr_expect_eq(cuModuleUnload(loaded), CUDA_ERROR_INVALID_HANDLE);
    cr_expect_eq(cuModuleLoadData(&loaded, image), CUDA_ERROR_NO_BINARY_FOR_GPU);
}

Test(driver, only_visible_gpus_are_counted) {
    setenv("CUDA_VISIBLE_DEVICES", "1", true);
    start_with("GPUJIT_CUDA_MODEL_GPUS", "sm_90,sm_75");
    cr_expect_eq(cuDeviceGet(&(int){0}, 1), CUDA_ERROR_INVALID_DEVICE);
    cr_expect_eq(compile("ret;", &(void *){0}), CUDA_ERROR_INVALID_PTX);
    cr_expect(strstr(compiler_log, "above the GPU's sm_75"), "%s", compiler_log);
}

Test(driver, a_planted_fault_comes_at_its_launch) {
    start_with("GPUJIT_CUDA_MODEL_FAULT", "ecc:2");
    SUCCEEDS(run("ret;", 1, 1));
    cr_expect_eq(run("ret;", 1, 1), CUDA_ERROR_ECC_UNCORRECTABLE);
}

Test(driver, a_planted_fault_comes_at_its_compilation) {
    start_with("GPUJIT_CUDA_MODEL_FAULT", "compiler:2");
    SUCCEEDS(compile("ret;", &(void *){0}));
    cr_expect_eq(compile("ret;", &(void *){0}), CUDA_ERROR_INVALID_PTX);
}

Test(driver, denormals_are_flushed_on_request) {
    start_with("GPUJIT_CUDA_MODEL_FAULT", "flush_denormals");
    SUCCEEDS(run("add.rn.f32 %f0, 0f00000001, 0f00000001; st.global.f32 [%data], %f0;", 1, 1));
    cr_expect_eq(host_data[0], 0);
}

Test(driver, a_bad_setting_ends_the_process, .exit_code = 2) {
    start_with("GPUJIT_CUDA_MODEL_FAULT", "memory:0");
}
