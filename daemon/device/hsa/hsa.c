#include "daemon/device/hsa/hsa.h"

#include "compiler/amdgcn/launch.h"
#include "daemon/device/gpu/gpu.h"
#include "daemon/device/hsa/card.h"
#include "protocol/limits.h"
#include "protocol/memory.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static_assert(sizeof((device_info){0}.uuid) == AGENT_UUID_BYTES, "a UUID is copied whole");

static void describe(const gpu_agent *gpu, uint32_t number, device_info *info) {
    *info = (device_info){.driver = "hsa", .node = gpu->node};
    memcpy(info->uuid, gpu->uuid, sizeof info->uuid);
    snprintf(info->name, sizeof info->name, "hsa:%u", number);
    snprintf(info->target, sizeof info->target, "%.15s", gpu->processor);
    snprintf(info->description, sizeof info->description,
             "%.48s, %u compute units, %" PRIu64 " MiB", *gpu->product ? gpu->product : "AMD GPU",
             gpu->compute_units, gpu->memory_bytes / MIB);
    if (!target_find(gpu->processor)) {
        snprintf(info->problem, sizeof info->problem, "the compiler has no target for %s",
                 gpu->processor);
    } else if (gpu->memory_bytes == 0) {
        snprintf(info->problem, sizeof info->problem, "it has no memory of its own");
    }
}

/* A host without AMD's kernel driver has no GPU to explain. */
static void hsa_probe(device_list *list, device_loss_handler *on_loss) {
    rpc_error error = {0};
    if (gpu_runtime_start(NULL, on_loss, &error)) {
        gpu_agent_list gpus = gpu_agents_find(&error);
        for (uint32_t number = 0; number < gpus.count && list->count < MAX_DEVICES; number++) {
            describe(&gpus.items[number], number, &list->devices[list->count++]);
        }
        free(gpus.items);
    } else if (!gpu_driver_is_present()) {
        return;
    }
    if (error.code) {
        device_list_add_failure(list, &hsa_driver, error.message);
    }
}

/* Leaves the runtime started only if it finds the GPU. */
static bool start_with_gpu(const device_info *info, const char *uuid, device_loss_handler *on_loss,
                           gpu_agent *found, rpc_error *error) {
    if (!gpu_runtime_start(uuid, on_loss, error)) {
        return false;
    }
    gpu_agent_list gpus = gpu_agents_find(error);
    uint32_t index = 0;
    while (index < gpus.count && gpus.items[index].node != info->node) {
        index++;
    }
    if (index < gpus.count) {
        *found = gpus.items[index];
    } else {
        gpu_runtime_stop();
    }
    free(gpus.items);
    return index < gpus.count ||
           rpc_fail(error, RPC_NO_SUCH_DEVICE, "%s has gone since the daemon started", info->name);
}

/* The runtime opens every GPU unless a UUID singles one out. */
static device *hsa_open(const device_info *info, device_host host, rpc_error *error) {
    gpu_agent gpu;
    bool is_alone =
        *info->uuid && start_with_gpu(info, info->uuid, host.on_loss, &gpu, &(rpc_error){0});
    if (!is_alone && !start_with_gpu(info, NULL, host.on_loss, &gpu, error)) {
        return NULL;
    }
    return gpu_device_create(&hsa_driver, amd_card_create(&gpu), host);
}

static device_program *hsa_load(device *base, compiled_kernel *kernel, rpc_error *error) {
    const amd_card *card = (const amd_card *)((gpu_device *)base)->card;
    amd_program *program = allocate(1, sizeof *program);
    program->base.kernel = kernel;
    if (!gpu_executable_load(&program->executable, &card->gpu, kernel->code, kernel->code_bytes,
                             AMDGCN_DESCRIPTOR, error)) {
        free(program);
        return NULL;
    }
    return &program->base;
}

static void hsa_unload(device *base, device_program *program) {
    (void)base;
    gpu_executable_unload(&((amd_program *)program)->executable);
    free(program);
}

const device_driver hsa_driver = {
    .name = "hsa",
    .patience_seconds = 20,
    .probe = hsa_probe,
    .open = hsa_open,
    .load = hsa_load,
    .unload = hsa_unload,
    GPU_DRIVER_MEMBERS,
};
