#include "tests/cuda_model/checks/client.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

stream *queue;
uint64_t device_data;
uint64_t *host_data;
static event *finished;

void start(void) {
    dup2(memfd_create("complaints", 0), STDERR_FILENO);
    context *first;
    SUCCEEDS(cuInit(0));
    SUCCEEDS(cuDevicePrimaryCtxRetain(&first, 0));
    SUCCEEDS(cuCtxSetCurrent(first));
    SUCCEEDS(cuStreamCreate(&queue, 1));
    SUCCEEDS(cuEventCreate(&finished, 0));
    SUCCEEDS(cuMemAlloc_v2(&device_data, DATA_BYTES));
    SUCCEEDS(cuMemHostAlloc((void **)&host_data, DATA_BYTES, 0));
    memset(host_data, 0, DATA_BYTES);
}

const char *complaints(void) {
    static char text[4096];
    ssize_t length = pread(STDERR_FILENO, text, sizeof text - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    return text;
}

char *kernel_text(const char *body) {
    static char text[4096];
    snprintf(text, sizeof text,
             ".version 7.0 .target sm_80 .address_size 64 .visible .entry k(.param .u64 data) {\n"
             ".reg .pred %%p<6>; .reg .b32 %%r<6>; .reg .b64 %%l<6>, %%data; .reg .f32 %%f<6>;"
             ".reg .f64 %%d<6>; ld.param.u64 %%data, [data];\n%s\n}",
             body);
    return text;
}

kernel *load(const char *body) {
    module *loaded;
    kernel *function;
    SUCCEEDS(cuModuleLoadData(&loaded, kernel_text(body)));
    SUCCEEDS(cuModuleGetFunction(&function, loaded, "k"));
    return function;
}

cuda_result launch(kernel *function, unsigned blocks, unsigned threads, uint64_t data) {
    return cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, 0, queue, (void *[]){&data}, NULL);
}

cuda_result finish(void) {
    cuEventRecord(finished, queue);
    return cuEventSynchronize(finished);
}

cuda_result run(const char *body, unsigned blocks, unsigned threads) {
    SUCCEEDS(cuMemcpyHtoDAsync_v2(device_data, host_data, DATA_BYTES, queue));
    SUCCEEDS(launch(load(body), blocks, threads, device_data));
    cuMemcpyDtoHAsync_v2(host_data, device_data, DATA_BYTES, queue);
    return finish();
}
