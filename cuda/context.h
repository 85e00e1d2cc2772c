/* The GPUs that the driver sees, and this process's context on one of them. */
#pragma once

#include "cuda/library.h"

/* Plain data. */
typedef struct cuda_gpu {
    CUdevice handle;
    CUuuid uuid;
    char product[64];
    int major; /* of the compute capability */
    int minor;
    int multiprocessors;
    int compute_mode;
    size_t memory_bytes;
} cuda_gpu;

bool cuda_gpu_describe(cuda_gpu *self, int ordinal, rpc_error *error);

/* A process has one, which lasts until it ends. */
bool cuda_context_open(const cuda_gpu *gpu, rpc_error *error);

/* The driver has a current context for each thread. This makes ours the caller's, and must come
 * before any call that uses the GPU. */
void cuda_context_enter(void);
