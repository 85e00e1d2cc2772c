#include "daemon/device/cuda/cuda.h"

#include "compiler/ptx/launch.h"
#include "cuda/context.h"
#include "cuda/pinning.h"
#include "daemon/device/cuda/card.h"
#include "daemon/device/gpu/gpu.h"
#include "protocol/memory.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    OLDEST_MAJOR = 8, /* PTX_TARGET's */
    SCHEDULERS_PER_MULTIPROCESSOR = 4
};

static_assert(sizeof((device_info){0}.uuid) >= sizeof(CUuuid), "a UUID is copied whole");

static void find_problem(const cuda_gpu *gpu, char *problem, size_t capacity) {
    if (gpu->major < OLDEST_MAJOR) {
        snprintf(problem, capacity, "it is sm_%d%d, and the compiler needs " PTX_TARGET " or newer",
                 gpu->major, gpu->minor);
    } else if (cuda.version < CUDA_OLDEST_VERSION) {
        snprintf(problem, capacity,
                 "its driver is for CUDA %d.%d, and must be for " CUDA_OLDEST_DRIVER " or newer",
                 cuda.version / 1000, cuda.version % 1000 / 10);
    } else if (gpu->compute_mode == CU_COMPUTEMODE_PROHIBITED) {
        snprintf(problem, capacity, "its compute mode is 'prohibited'");
    }
}

static void describe(int ordinal, device_info *info) {
    *info = (device_info){.driver = "cuda", .target = PTX_TARGET, .node = (uint32_t)ordinal};
    snprintf(info->name, sizeof info->name, "cuda:%d", ordinal);
    cuda_gpu gpu;
    rpc_error error = {0};
    if (!cuda_gpu_describe(&gpu, ordinal, &error)) {
        snprintf(info->description, sizeof info->description, "NVIDIA GPU");
        snprintf(info->problem, sizeof info->problem, "%.255s", error.message);
        return;
    }
    memcpy(info->uuid, &gpu.uuid, sizeof gpu.uuid);
    snprintf(info->description, sizeof info->description,
             "%.40s, sm_%d%d, %d multiprocessors, %" PRIu64 " MiB", gpu.product, gpu.major,
             gpu.minor, gpu.multiprocessors, gpu.memory_bytes / MIB);
    find_problem(&gpu, info->problem, sizeof info->problem);
}

static void nvidia_probe(device_list *list, device_loss_handler *on_loss) {
    rpc_error error = {0};
    int count = 0;
    if (cuda_start(CUDA_ALL_GPUS, on_loss, &error) &&
        cuda_check(cuda.device_get_count(&count), "count the GPUs", &error)) {
        for (int ordinal = 0; ordinal < count && list->count < MAX_DEVICES; ordinal++) {
            describe(ordinal, &list->devices[list->count++]);
        }
    }
    if (error.code) {
        device_list_add_failure(list, &cuda_driver, error.message);
    }
}

static bool find_gpu(const device_info *info, cuda_gpu *gpu, rpc_error *error) {
    int count = 0;
    cuda_check(cuda.device_get_count(&count), "count the GPUs", error);
    for (int ordinal = 0; ordinal < count && cuda_gpu_describe(gpu, ordinal, error); ordinal++) {
        if (memcmp(&gpu->uuid, info->uuid, sizeof gpu->uuid) == 0) {
            return true;
        }
    }
    return false;
}

static device *nvidia_open(const device_info *info, device_host host, rpc_error *error) {
    cuda_gpu gpu;
    if (!cuda_start((int)info->node, host.on_loss, error) || !find_gpu(info, &gpu, error)) {
        rpc_fail(error, RPC_NO_SUCH_DEVICE, "%s has gone since the daemon started", info->name);
        return NULL;
    }
    if (!cuda_context_open(&gpu, error)) {
        return NULL;
    }
    device *self = gpu_device_create(&cuda_driver, nvidia_card_create(gpu.memory_bytes), host);
    snprintf(self->binary_format, sizeof self->binary_format, "sm_%d%d %d %s", gpu.major, gpu.minor,
             cuda.version, cuda.file_name);
    return self;
}

typedef struct adoption {
    compiled_kernel *kernel;
    cuda_binary binary;
} adoption;

static void adopt_binary(void *context) {
    const adoption *self = context;
    self->kernel->binary = arena_copy(&self->kernel->memory, self->binary.bytes, self->binary.size);
    self->kernel->binary_bytes = self->binary.size;
}

static bool make_binary(compiled_kernel *kernel, rpc_error *error) {
    adoption made = {.kernel = kernel};
    if (!cuda_compile(&made.binary, (const char *)kernel->code, kernel->code_bytes, error)) {
        return false;
    }
    bool fits = arena_try(&kernel->memory, adopt_binary, &made);
    free(made.binary.bytes);
    return fits || rpc_fail(error, RPC_LIMIT_EXCEEDED,
                            "the driver's binary of the kernel is too large, at %zu bytes",
                            made.binary.size);
}

/* Our code has no local arrays, so the local memory is what the driver spilled. */
static void report_figures(compiled_kernel *kernel, const cuda_module *module) {
    int warps = module->resident_blocks * howmany(module->block_size, PTX_WARP_LANES);
    kernel->vector_registers = (uint32_t)module->registers;
    kernel->scratch_bytes = (uint32_t)module->local_bytes;
    kernel->spills = howmany(kernel->scratch_bytes, sizeof(uint32_t));
    kernel->occupancy = (uint32_t)howmany(warps, SCHEDULERS_PER_MULTIPROCESSOR);
}

static device_program *nvidia_load(device *base, compiled_kernel *kernel, rpc_error *error) {
    (void)base;
    cuda_module module;
    if ((!kernel->binary && !make_binary(kernel, error)) ||
        !cuda_module_load(&module, kernel->binary, PTX_KERNEL, error)) {
        return NULL;
    }
    report_figures(kernel, &module);
    nvidia_program *program = allocate(1, sizeof *program);
    *program = (nvidia_program){{kernel}, module};
    return &program->base;
}

static void nvidia_unload(device *base, device_program *program) {
    (void)base;
    cuda_module_unload(&((nvidia_program *)program)->module);
    free(program);
}

/* Unless something keeps the GPUs initialised, each takes seconds to start. */
const device_driver cuda_driver = {
    .name = "cuda",
    .patience_seconds = 25,
    .probe = nvidia_probe,
    .open = nvidia_open,
    .load = nvidia_load,
    .unload = nvidia_unload,
    .attach = cuda_offer_range,
    .detach = cuda_withdraw_range,
    GPU_DRIVER_MEMBERS,
};
