/* A signal that tells when one copy or dispatch has ended. One thread at a time uses it. */
#pragma once

#include "hsa/runtime.h"

/* A zeroed one may be destroyed. */
typedef struct gpu_completion {
    hsa_signal_t signal;
    bool is_pending;
} gpu_completion;

bool gpu_completion_create(gpu_completion *self, rpc_error *error);
void gpu_completion_destroy(gpu_completion *self);

/* Returns the signal, for work that is about to be submitted. */
hsa_signal_t gpu_completion_arm(gpu_completion *self);

/* Returns once nothing is pending, and the host can see all that the work wrote. */
void gpu_completion_await(gpu_completion *self);
