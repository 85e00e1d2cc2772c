/* An event that tells when a stream's work so far has ended. One thread at a time uses it, having
 * entered the context. Work that fails is a fault. */
#pragma once

#include "cuda/library.h"

typedef struct cuda_completion {
    CUevent event;
    bool is_pending;
} cuda_completion;

/* It lasts until the process ends. */
bool cuda_completion_create(cuda_completion *self, rpc_error *error);

void cuda_completion_record(cuda_completion *self, CUstream stream);

/* Returns once nothing is pending, and the host can see all that the work wrote. */
void cuda_completion_await(cuda_completion *self);
