#include "tests/cuda_model/driver/api.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

cuda_result refuse(cuda_result result, const char *format, ...) {
    char reason[320];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    fprintf(stderr, "gpujit cuda model: %s\n", reason);
    return result;
}

void *allocate(size_t bytes) {
    return reallocate(NULL, bytes);
}

void *reallocate(void *block, size_t bytes) {
    block = realloc(block, bytes ? bytes : 1);
    if (!block) {
        abort();
    }
    return block;
}

static cuda_result describe(cuda_result result, const char **name, const char **text) {
    switch (result) {
#define X(constant, number, words)                                                                 \
    case constant:                                                                                 \
        *name = #constant;                                                                         \
        *text = words;                                                                             \
        return CUDA_SUCCESS;
        CUDA_RESULTS(X)
#undef X
    }
    *name = *text = NULL;
    return CUDA_ERROR_INVALID_VALUE;
}

cuda_result cuGetErrorName(cuda_result result, const char **name) {
    return describe(result, name, &(const char *){0});
}

cuda_result cuGetErrorString(cuda_result result, const char **text) {
    return describe(result, &(const char *){0}, text);
}
