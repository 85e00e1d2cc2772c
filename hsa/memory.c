#include "hsa/memory.h"

/* A size beyond the whole pool's is an "invalid allocation" rather than a lack of resources. */
static void *allocate_on_device(const gpu_agent *gpu, size_t bytes, rpc_error *error) {
    void *memory = NULL;
    hsa_status_t status = hsa.amd_memory_pool_allocate(gpu->device_pool, bytes, 0, &memory);
    if (status == HSA_STATUS_ERROR_OUT_OF_RESOURCES ||
        status == HSA_STATUS_ERROR_INVALID_ALLOCATION) {
        return NULL;
    }
    return gpu_check(status, "allocate device memory", error) ? memory : NULL;
}

/* A GPU cannot reach the host's pools until it is given each allocation. */
static void *allocate_on_host(const gpu_agent *gpu, hsa_amd_memory_pool_t pool, size_t bytes,
                              rpc_error *error) {
    void *memory = NULL;
    if (!gpu_check(hsa.amd_memory_pool_allocate(pool, bytes, 0, &memory),
                   "allocate pinned host memory", error)) {
        return NULL;
    }
    if (!gpu_check(hsa.amd_agents_allow_access(1, &gpu->handle, NULL, memory),
                   "map host memory for the GPU", error)) {
        gpu_free(memory);
        return NULL;
    }
    return memory;
}

void *gpu_allocate(const gpu_agent *gpu, gpu_memory_kind kind, size_t bytes, rpc_error *error) {
    if (kind == MEMORY_DEVICE) {
        return allocate_on_device(gpu, bytes, error);
    }
    hsa_amd_memory_pool_t pool = kind == MEMORY_STAGING ? gpu->host_pool : gpu->argument_pool;
    return allocate_on_host(gpu, pool, bytes, error);
}

void gpu_free(void *memory) {
    if (memory) {
        hsa.amd_memory_pool_free(memory);
    }
}

void gpu_start_copy(gpu_completion *completion, void *to, hsa_agent_t to_owner, const void *from,
                    hsa_agent_t from_owner, size_t bytes) {
    hsa_status_t status = hsa.amd_memory_async_copy(to, to_owner, from, from_owner, bytes, 0, NULL,
                                                    gpu_completion_arm(completion));
    if (status != HSA_STATUS_SUCCESS) {
        gpu_fault("the GPU refused a copy", status);
    }
}
