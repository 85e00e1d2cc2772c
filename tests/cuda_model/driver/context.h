/* Each GPU has only its primary context, which lasts until the process ends. */
#pragma once

#include "tests/cuda_model/driver/api.h"

#include <stdbool.h>

enum {
    MULTIPROCESSORS = 2
};

struct context {
    uint32_t gpu;
    uint32_t architecture;
    _Atomic cuda_result fault; /* once set, the result of every call */
};

extern _Thread_local context *current_context;

cuda_result check_context(const char *call, const context *owner);

#define TRY(call)                                                                                  \
    do {                                                                                           \
        cuda_result tried = (call);                                                                \
        if (tried != CUDA_SUCCESS) {                                                               \
            return tried;                                                                          \
        }                                                                                          \
    } while (false)

/* Returns from the caller unless this thread has a sound context. */
#define NEED_CONTEXT() TRY(check_context(__func__, current_context))

/* Likewise, and the stream, event or module must belong to it. */
#define NEED_OWN(handle)                                                                           \
    do {                                                                                           \
        if (!(handle)) {                                                                           \
            return check_context(__func__, NULL);                                                  \
        }                                                                                          \
        TRY(check_context(__func__, (handle)->owner));                                             \
    } while (false)

#define NEED(condition)                                                                            \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            refuse(CUDA_ERROR_INVALID_VALUE, "%s needs %s", __func__, #condition);                 \
            return CUDA_ERROR_INVALID_VALUE;                                                       \
        }                                                                                          \
    } while (false)
