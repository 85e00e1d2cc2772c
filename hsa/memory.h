/* Memory that a GPU can reach. It starts on a page, and its contents are undefined. */
#pragma once

#include "hsa/agent.h"

typedef enum gpu_memory_kind {
    MEMORY_DEVICE,    /* the host may compute with its addresses, but never follow one */
    MEMORY_STAGING,   /* the host's, for copies */
    MEMORY_ARGUMENTS, /* the host's, for kernel arguments and what changes while a kernel runs */
} gpu_memory_kind;

/* NULL on failure, which is RPC_DEVICE_MEMORY if the device is full. */
void *gpu_allocate(const gpu_agent *gpu, gpu_memory_kind kind, size_t bytes, rpc_error *error);

/* Takes NULL too. No copy or dispatch may still be using it. */
void gpu_free(void *memory);
