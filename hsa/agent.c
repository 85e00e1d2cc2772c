#include "hsa/agent.h"

#include "protocol/memory.h"

#include <string.h>

/* What the runtime gives as the UUID of a GPU that has none. */
#define NO_UUID "GPU-XX"

typedef struct pool_search {
    uint32_t flag;
    hsa_amd_memory_pool_t found;
} pool_search;

static hsa_status_t consider_pool(hsa_amd_memory_pool_t pool, void *context) {
    pool_search *search = context;
    hsa_amd_segment_t segment = HSA_AMD_SEGMENT_PRIVATE;
    bool can_allocate = false;
    uint32_t flags = 0;
    hsa.amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment);
    hsa.amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED,
                                 &can_allocate);
    if (segment == HSA_AMD_SEGMENT_GLOBAL && can_allocate) {
        hsa.amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
    }
    if (flags & search->flag) {
        search->found = pool;
        return HSA_STATUS_INFO_BREAK;
    }
    return HSA_STATUS_SUCCESS;
}

/* Its handle is zero if the agent has none with that flag. */
static hsa_amd_memory_pool_t find_pool(hsa_agent_t agent, uint32_t flag) {
    pool_search search = {.flag = flag};
    hsa.amd_agent_iterate_memory_pools(agent, consider_pool, &search);
    return search.found;
}

static hsa_device_type_t type_of(hsa_agent_t agent) {
    hsa_device_type_t type = HSA_DEVICE_TYPE_DSP;
    hsa.agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type);
    return type;
}

/* There is a CPU agent for each NUMA node, and a node may have no memory. */
static hsa_status_t consider_host(hsa_agent_t agent, void *context) {
    gpu_agent *common = context;
    if (type_of(agent) != HSA_DEVICE_TYPE_CPU) {
        return HSA_STATUS_SUCCESS;
    }
    common->host = agent;
    common->host_pool = find_pool(agent, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED);
    common->argument_pool = find_pool(agent, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT);
    bool will_do = common->host_pool.handle && common->argument_pool.handle;
    return will_do ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

static void ask_amd(const gpu_agent *gpu, hsa_amd_agent_info_t attribute, void *value) {
    hsa.agent_get_info(gpu->handle, (hsa_agent_info_t)attribute, value);
}

static void describe(gpu_agent *gpu) {
    hsa.agent_get_info(gpu->handle, HSA_AGENT_INFO_NAME, gpu->processor);
    ask_amd(gpu, HSA_AMD_AGENT_INFO_DRIVER_NODE_ID, &gpu->node);
    ask_amd(gpu, HSA_AMD_AGENT_INFO_UUID, gpu->uuid);
    ask_amd(gpu, HSA_AMD_AGENT_INFO_PRODUCT_NAME, gpu->product);
    ask_amd(gpu, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, &gpu->compute_units);
    if (strcmp(gpu->uuid, NO_UUID) == 0) {
        *gpu->uuid = '\0';
    }
    gpu->product[sizeof gpu->product - 1] = '\0';
    gpu->device_pool = find_pool(gpu->handle, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED);
    if (gpu->device_pool.handle) {
        hsa.amd_memory_pool_get_info(gpu->device_pool, HSA_AMD_MEMORY_POOL_INFO_SIZE,
                                     &gpu->memory_bytes);
    }
}

typedef struct gpu_search {
    gpu_agent common; /* what is the same for all */
    gpu_agent_list found;
} gpu_search;

static hsa_status_t consider_gpu(hsa_agent_t agent, void *context) {
    gpu_search *search = context;
    gpu_agent_list *list = &search->found;
    if (type_of(agent) == HSA_DEVICE_TYPE_GPU) {
        list->items = reallocate(list->items, (list->count + 1) * sizeof *list->items);
        gpu_agent *gpu = &list->items[list->count++];
        *gpu = search->common;
        gpu->handle = agent;
        describe(gpu);
    }
    return HSA_STATUS_SUCCESS;
}

gpu_agent_list gpu_agents_find(rpc_error *error) {
    gpu_search search = {0};
    if (hsa.iterate_agents(consider_host, &search.common) != HSA_STATUS_INFO_BREAK) {
        rpc_fail(error, RPC_SYSTEM, "the HSA runtime offers no host memory for kernel arguments");
        return search.found;
    }
    hsa.iterate_agents(consider_gpu, &search);
    return search.found;
}
