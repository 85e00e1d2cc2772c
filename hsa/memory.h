/* Memory that a GPU can reach. It starts on a page, and its contents are undefined. */
#pragma once

#include "hsa/agent.h"
#include "hsa/completion.h"

typedef enum gpu_memory_kind {
    MEMORY_DEVICE,    /* the host may compute with its addresses, but never follow one */
    MEMORY_STAGING,   /* the host's, for copies */
    MEMORY_ARGUMENTS, /* the host's, for kernel arguments and what changes while a kernel runs */
} gpu_memory_kind;

/* NULL on failure, and with no error if the device is merely full. */
void *gpu_allocate(const gpu_agent *gpu, gpu_memory_kind kind, size_t bytes, rpc_error *error);

/* Takes NULL too. No copy or dispatch may still be using it. */
void gpu_free(void *memory);

/* Both sides must be memory from here. A copy that the GPU refuses is a fault. */
void gpu_start_copy(gpu_completion *completion, void *to, hsa_agent_t to_owner, const void *from,
                    hsa_agent_t from_owner, size_t bytes);
