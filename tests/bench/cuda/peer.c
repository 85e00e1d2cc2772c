/* Runs and times one kernel of peers.cu on an NVIDIA GPU, for CudaPeers.java.
 *
 * Each ARRAY is a file of raw elements, which is changed in place. For each of several block sizes
 * it prints a line: that size, and then the nanoseconds that each run took by the host's clock,
 * from before the launch until it is seen to be over. Given only an ordinal, it names that GPU. */
#include "tests/bench/peer.h"
#include "cuda/api.h"

#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum command_line {
    ORDINAL = 1,
    PTX,
    KERNEL,
    RUNS,
    ITEMS,
    SIZE,
    FIRST_ARRAY
};

enum {
    SCALAR_PARAMETERS = 2,
    MOST_ARRAYS = 8,
    LEAST_BLOCK = 32,
    GREATEST_BLOCK = 512,
};

typedef struct gpu {
#define X(name, symbol, parameters) CUresult(*name) parameters;
    CUDA_FUNCTIONS(X)
#undef X
    CUdevice device;
    CUstream stream;
    CUevent finished;
} gpu;

static void check(const gpu *self, CUresult status, const char *call) {
    if (status != CUDA_SUCCESS) {
        const char *name = NULL;
        self->get_error_name(status, &name);
        errx(EXIT_FAILURE, "%s: %s", call, name ? name : "an unknown error");
    }
}

#define CALL(self, name, ...) check(self, (self)->name(__VA_ARGS__), #name)

static void *found(void *loaded) {
    if (!loaded) {
        errx(EXIT_FAILURE, "%s", dlerror());
    }
    return loaded;
}

static gpu find_gpu(int ordinal) {
    gpu self = {0};
    void *library = found(dlopen(CUDA_LIBRARY, RTLD_NOW));
#define X(name, symbol, parameters) self.name = found(dlsym(library, #symbol));
    CUDA_FUNCTIONS(X)
#undef X
    CALL(&self, init, 0);
    CALL(&self, device_get, &self.device, ordinal);
    return self;
}

static void open_gpu(gpu *self) {
    CUcontext context = NULL;
    CALL(self, context_retain, &context, self->device);
    CALL(self, context_set_current, context);
    CALL(self, stream_create, &self->stream, CU_STREAM_NON_BLOCKING);
    CALL(self, event_create, &self->finished, CU_EVENT_DISABLE_TIMING);
}

/* By default the driver spins here, which is the quickest way to wait. */
static void finish(const gpu *self) {
    CALL(self, event_record, self->finished, self->stream);
    CALL(self, event_synchronize, self->finished);
}

/* A zero follows the bytes. */
static contents read_pinned(const gpu *self, const char *path) {
    contents read = {.size = file_size(path)};
    CALL(self, host_allocate, (void **)&read.bytes, read.size + 1, 0);
    read_file(path, read);
    read.bytes[read.size] = 0;
    return read;
}

static void time_blocks(const gpu *self, CUfunction kernel, unsigned items, void **parameters,
                        int runs) {
    for (unsigned block = LEAST_BLOCK; block <= GREATEST_BLOCK; block *= 2) {
        unsigned grid = (items + block - 1) / block;
        printf("%u", block);
        for (int run = 0; run < runs; run++) {
            long long start = nanoseconds();
            CALL(self, launch, kernel, grid, 1, 1, block, 1, 1, 0, self->stream, parameters, NULL);
            finish(self);
            printf(" %lld", nanoseconds() - start);
        }
        putchar('\n');
    }
}

static void run_kernel(const gpu *self, char **arguments, int array_count) {
    CUmodule module = NULL;
    CUfunction kernel = NULL;
    CALL(self, module_load, &module, read_pinned(self, arguments[PTX]).bytes);
    CALL(self, module_get_function, &kernel, module, arguments[KERNEL]);

    unsigned items = (unsigned)number(arguments[ITEMS]);
    int size = number(arguments[SIZE]);
    void *parameters[SCALAR_PARAMETERS + MOST_ARRAYS] = {&items, &size};
    contents arrays[MOST_ARRAYS];
    CUdeviceptr copies[MOST_ARRAYS];
    for (int at = 0; at < array_count; at++) {
        arrays[at] = read_pinned(self, arguments[FIRST_ARRAY + at]);
        CALL(self, allocate, &copies[at], arrays[at].size);
        CALL(self, copy_to_device, copies[at], arrays[at].bytes, arrays[at].size, self->stream);
        parameters[SCALAR_PARAMETERS + at] = &copies[at];
    }
    finish(self);

    time_blocks(self, kernel, items, parameters, number(arguments[RUNS]));

    for (int at = 0; at < array_count; at++) {
        CALL(self, copy_to_host, arrays[at].bytes, copies[at], arrays[at].size, self->stream);
        finish(self);
        write_file(arguments[FIRST_ARRAY + at], arrays[at]);
    }
}

int main(int count, char **arguments) {
    int array_count = count - FIRST_ARRAY;
    if (count != ORDINAL + 1 && (array_count < 1 || array_count > MOST_ARRAYS)) {
        errx(EXIT_USAGE, "usage: cuda_peer ORDINAL [PTX KERNEL RUNS ITEMS SIZE ARRAY...]");
    }
    gpu self = find_gpu(number(arguments[ORDINAL]));
    if (array_count > 0) {
        open_gpu(&self);
        run_kernel(&self, arguments, array_count);
    } else {
        char name[256];
        CALL(&self, device_get_name, name, sizeof name, self.device);
        puts(name);
    }
    return EXIT_SUCCESS;
}
