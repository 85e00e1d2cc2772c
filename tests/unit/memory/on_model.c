/* $PROCESSOR names the GPU. Each kernel is left in the folder $KERNELS, for the oracles. */
#include "compiler/amdgcn/launch.h"
#include "tests/model/checks/client.h"
#include "tests/unit/memory/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    PATIENCE_MILLISECONDS = 60000
};

const int32_t item_count = 541;

const char *target_name(void) {
    const char *name = getenv("PROCESSOR");
    cr_assert(name && getenv("KERNELS"), "run this through ctest");
    return name;
}

static void leave(uint32_t number, const char *extension, const void *bytes, size_t size) {
    const char *folder = getenv("KERNELS");
    char path[4096];
    cr_assert(folder);
    mkdir(folder, S_IRWXU);
    snprintf(path, sizeof path, "%s/%s.%s.%u.%s", folder, criterion_current_test->name,
             target_name(), number, extension);
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "%s", path);
}

void launch(const compiled_kernel *kernel, uint8_t *heap, size_t heap_bytes,
            const uint64_t *arguments) {
    static uint32_t launches;
    if (launches++ == 0) {
        start_client(target_name());
    }
    leave(launches, "s", kernel->listing, strlen(kernel->listing));
    leave(launches, "co", kernel->code, kernel->code_bytes);
    code_image image = {malloc(kernel->code_bytes), kernel->code_bytes};
    memcpy(image.words, kernel->code, image.bytes);
    cr_assert_eq(load_code(image), HSA_STATUS_SUCCESS);

    size_t argument_bytes = kernel->argument_count * sizeof *arguments;
    gpu_launch *block = host_memory(sizeof *block + argument_bytes, true);
    void *device_heap = on_device(heap, heap_bytes);
    *block = (gpu_launch){.heap = (uintptr_t)device_heap,
                          .flags = (uintptr_t)host_memory(sizeof(gpu_flags), true),
                          .end_x = item_count};
    memcpy(block->arguments, arguments, argument_bytes);
    uint32_t waves = (item_count + AMDGCN_WAVE_LANES - 1) / AMDGCN_WAVE_LANES;
    amdgcn_launch *resolved = host_memory(AMDGCN_LAUNCH_BYTES(kernel->argument_count), true);
    amdgcn_write_launch(resolved, block, kernel->argument_count);
    submit_with(AMDGCN_KERNEL, waves * AMDGCN_WAVE_LANES, 1, resolved);
    cr_assert_eq(await_run(PATIENCE_MILLISECONDS), RUN_FINISHED);
    copy(heap, device_heap, heap_bytes);
}
