/* The GPUs that the runtime sees, each with the memory pools that serve it. */
#pragma once

#include "hsa/runtime.h"

enum {
    AGENT_NAME_BYTES = 64, /* as the runtime's headers prescribe */
    AGENT_UUID_BYTES = 24
};

/* Plain data, whose handles are good while the runtime is started. */
typedef struct gpu_agent {
    hsa_agent_t handle;
    uint32_t node;                    /* the kernel driver's number, the same in every process */
    char uuid[AGENT_UUID_BYTES];      /* may be empty, or shared by a card's partitions */
    char processor[AGENT_NAME_BYTES]; /* such as "gfx90a" */
    char product[AGENT_NAME_BYTES];   /* may be empty */
    uint32_t compute_units;

    /* Coarse-grained, so it is coherent with the host only between dispatches. */
    hsa_amd_memory_pool_t device_pool;
    size_t memory_bytes; /* zero if there is no such pool */

    /* Both pools are pinned and fine-grained. The GPU does not cache the second. */
    hsa_agent_t host;
    hsa_amd_memory_pool_t host_pool;
    hsa_amd_memory_pool_t argument_pool;
} gpu_agent;

typedef struct gpu_agent_list {
    gpu_agent *items; /* in the runtime's order; the caller frees them */
    uint32_t count;
} gpu_agent_list;

/* On failure the list is empty. */
gpu_agent_list gpu_agents_find(rpc_error *error);
