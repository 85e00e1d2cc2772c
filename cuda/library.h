/* NVIDIA's driver, opened with dlopen so that one binary serves hosts with and without it.
 *
 * The driver starts once in a process and cannot be stopped, and so it is with this module. */
#pragma once

#include "cuda/api.h"
#include "protocol/error.h"

enum {
    /* As the driver counts: 1000 * major + 10 * minor. */
    CUDA_OLDEST_VERSION = 11040,
    CUDA_ALL_GPUS = -1
};

#define CUDA_OLDEST_DRIVER "CUDA 11.4 (driver 470)"

typedef struct cuda_library {
#define X(name, symbol, parameters) __typeof__(CUresult parameters) *name;
    CUDA_FUNCTIONS(X)
#undef X
    int version;
    char file_name[64]; /* which has the driver's release in it, as in libcuda.so.570.169 */
} cuda_library;

/* Good after a start. */
extern cuda_library cuda;

/* After a kernel's fault every call fails, and only a new process can use the GPU again. So the
 * handler must end this one. It may be called on any thread. */
typedef void cuda_fault_handler(const char *description);

/* Unless `ordinal` is CUDA_ALL_GPUS, the driver opens that GPU alone, through a change to the
 * environment. A later call succeeds only if the first has opened what it asks for. Returns false
 * with no error on a host that has no NVIDIA GPU to offer. */
bool cuda_start(int ordinal, cuda_fault_handler *on_fault, rpc_error *error);

/* Turns a failure into "cannot `action`: ...", which is RPC_DEVICE_MEMORY for a lack of memory.
 * Any call may bring news of an earlier fault, which goes to the handler. */
bool cuda_check(CUresult status, const char *action, rpc_error *error);

/* For calls that leave the GPU in no known state if they fail: any failure is a fault. */
void cuda_require(CUresult status, const char *action);
