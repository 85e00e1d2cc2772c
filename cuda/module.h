/* From PTX text to the GPU's own code, and from that to a kernel that can be launched. */
#pragma once

#include "cuda/library.h"

typedef struct cuda_binary {
    void *bytes; /* the caller frees them */
    size_t size;
} cuda_binary;

typedef struct cuda_module {
    CUmodule handle;
    CUfunction kernel;
    int registers;
    int local_bytes; /* for each thread */

    int block_size;       /* the largest of those that keep the most threads resident */
    int resident_blocks;  /* of that size, on one multiprocessor */
    int blocks_that_fill; /* the whole GPU */
} cuda_module;

/* Runs the driver's compiler for the context's GPU. `size` counts the text's terminating zero. If
 * that rejects the text, the error has its log. */
bool cuda_compile(cuda_binary *binary, const char *text, size_t size, rpc_error *error);

/* It may wait behind running kernels. On failure there is nothing to unload. */
bool cuda_module_load(cuda_module *self, const void *binary, const char *kernel_name,
                      rpc_error *error);
/* Does not wait. */
void cuda_module_unload(cuda_module *self);
