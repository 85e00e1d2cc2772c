#include "hsa/memory.h"

#include "protocol/limits.h"

#include <inttypes.h>
#include <sys/param.h>

/* A size beyond the whole pool's is an "invalid allocation" rather than a lack of resources. */
static void *allocate_on_device(const gpu_agent *gpu, size_t bytes, rpc_error *error) {
    void *memory = NULL;
    hsa_status_t status = hsa.amd_memory_pool_allocate(gpu->device_pool, bytes, 0, &memory);
    if (status == HSA_STATUS_ERROR_OUT_OF_RESOURCES ||
        status == HSA_STATUS_ERROR_INVALID_ALLOCATION) {
        rpc_fail(error, RPC_DEVICE_MEMORY,
                 "the GPU is out of memory: %" PRIu64 " MiB are needed, and fewer are free of its "
                 "%" PRIu64 " MiB",
                 howmany(bytes, MIB), gpu->memory_bytes / MIB);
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
