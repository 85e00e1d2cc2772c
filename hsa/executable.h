/* A code object, loaded on a GPU, and the one kernel in it. */
#pragma once

#include "hsa/agent.h"

typedef struct gpu_executable {
    hsa_code_object_reader_t reader;
    hsa_executable_t handle;

    uint64_t descriptor;    /* its address on the device */
    uint32_t private_bytes; /* for each work item */
    uint32_t group_bytes;
} gpu_executable;

/* The code must outlive the executable. The GPU does the copying, so this may wait behind running
 * kernels. On failure there is nothing to unload. */
bool gpu_executable_load(gpu_executable *self, const gpu_agent *gpu, const void *code, size_t size,
                         const char *descriptor_name, rpc_error *error);
void gpu_executable_unload(gpu_executable *self);
