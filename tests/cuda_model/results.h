/* The driver's statuses, by cuda.h's names and numbers, and how the stand-in complains. */
#pragma once

#include <stddef.h>

#define CUDA_RESULTS(X)                                                                            \
    X(CUDA_SUCCESS, 0, "no error")                                                                 \
    X(CUDA_ERROR_INVALID_VALUE, 1, "invalid argument")                                             \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2, "out of memory")                                                \
    X(CUDA_ERROR_NOT_INITIALIZED, 3, "the driver is not initialised")                              \
    X(CUDA_ERROR_NO_DEVICE, 100, "there is no device")                                             \
    X(CUDA_ERROR_INVALID_DEVICE, 101, "invalid device")                                            \
    X(CUDA_ERROR_INVALID_IMAGE, 200, "invalid kernel image")                                       \
    X(CUDA_ERROR_INVALID_CONTEXT, 201, "invalid context")                                          \
    X(CUDA_ERROR_NO_BINARY_FOR_GPU, 209, "the image is for another GPU")                           \
    X(CUDA_ERROR_ECC_UNCORRECTABLE, 214, "uncorrectable ECC error")                                \
    X(CUDA_ERROR_INVALID_PTX, 218, "the PTX did not compile")                                      \
    X(CUDA_ERROR_INVALID_HANDLE, 400, "invalid handle")                                            \
    X(CUDA_ERROR_NOT_FOUND, 500, "no such name")                                                   \
    X(CUDA_ERROR_NOT_READY, 600, "not ready")                                                      \
    X(CUDA_ERROR_ILLEGAL_ADDRESS, 700, "illegal memory access")                                    \
    X(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, 712, "the memory is registered already")          \
    X(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, 713, "the memory is not registered")                  \
    X(CUDA_ERROR_MISALIGNED_ADDRESS, 716, "misaligned address")                                    \
    X(CUDA_ERROR_INVALID_PC, 718, "invalid program counter")                                       \
    X(CUDA_ERROR_LAUNCH_FAILED, 719, "the launch failed")                                          \
    X(CUDA_ERROR_NOT_SUPPORTED, 801, "not supported")

typedef enum cuda_result {
#define X(name, number, text) name = number,
    CUDA_RESULTS(X)
#undef X
} cuda_result;

/* Says why on stderr, which a real driver would not, and returns `result`. */
__attribute__((cold, format(printf, 2, 3))) cuda_result refuse(cuda_result result,
                                                               const char *format, ...);

/* These end the process if the host has no memory. */
void *allocate(size_t bytes);
void *reallocate(void *block, size_t bytes);

#define NEW(type, ...) ((type *)memcpy(allocate(sizeof(type)), &(type){__VA_ARGS__}, sizeof(type)))
