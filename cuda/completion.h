/* Tells when a stream's work so far has ended. One thread at a time uses it, having
 * entered the context. Work that fails is a fault. */
#pragma once

#include "cuda/library.h"

typedef struct cuda_completion {
    CUevent polled;
    /* One that can wake a thread costs an interrupt, even if none sleeps: 30 microseconds on an
     * H200. So this is recorded only after a while. */
    CUevent alarm;
    CUstream pending; /* NULL if nothing is */
} cuda_completion;

/* Takes a zeroed one, or one for which this has failed. It lasts until the process ends. */
bool cuda_completion_prepare(cuda_completion *self, rpc_error *error);

void cuda_completion_record(cuda_completion *self, CUstream stream);

/* Returns once nothing is pending, and the host can see all that the work wrote. It may wait for
 * the stream's later work too. */
void cuda_completion_await(cuda_completion *self);
