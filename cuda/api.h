/* The part of NVIDIA's driver API that we use, declared here so that building needs no toolkit.
 *
 * Each function has the name that libcuda.so.1 exports, which is what cuda.h's macros expand to.
 * CUDA 11.4 has them all. The types and numbers are cuda.h's, under the same names. */
#pragma once

#include <stddef.h>

#define CUDA_LIBRARY "libcuda.so.1"

/* The statuses that we tell apart. The driver names the others for us. */
typedef enum CUresult {
    CUDA_SUCCESS = 0,
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_STUB_LIBRARY = 34,
    CUDA_ERROR_NO_DEVICE = 100,
    CUDA_ERROR_ECC_UNCORRECTABLE = 214,
    CUDA_ERROR_NVLINK_UNCORRECTABLE = 220,
    CUDA_ERROR_CONTAINED = 226,
    CUDA_ERROR_OPERATING_SYSTEM = 304,
    CUDA_ERROR_NOT_READY = 600,
    CUDA_ERROR_ILLEGAL_ADDRESS = 700,
    CUDA_ERROR_LAUNCH_TIMEOUT = 702,
    CUDA_ERROR_HARDWARE_STACK_ERROR = 714,
    CUDA_ERROR_ILLEGAL_INSTRUCTION = 715,
    CUDA_ERROR_MISALIGNED_ADDRESS = 716,
    CUDA_ERROR_INVALID_ADDRESS_SPACE = 717,
    CUDA_ERROR_INVALID_PC = 718,
    CUDA_ERROR_LAUNCH_FAILED = 719,
} CUresult;

typedef enum CUdevice_attribute {
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_DEVICE_ATTRIBUTE_COMPUTE_MODE = 20,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
} CUdevice_attribute;

typedef enum CUfunction_attribute {
    CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3,
    CU_FUNC_ATTRIBUTE_NUM_REGS = 4,
} CUfunction_attribute;

typedef enum CUjit_option {
    CU_JIT_ERROR_LOG_BUFFER = 5,
    CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
} CUjit_option;

typedef enum CUjitInputType {
    CU_JIT_INPUT_PTX = 1
} CUjitInputType;

enum {
    CU_COMPUTEMODE_PROHIBITED = 2,
    CU_CTX_SCHED_BLOCKING_SYNC = 4,
    CU_MEMHOSTALLOC_DEVICEMAP = 2,
    CU_STREAM_NON_BLOCKING = 1,
    CU_EVENT_BLOCKING_SYNC = 1,
    CU_EVENT_DISABLE_TIMING = 2
};

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUlinkState_st *CUlinkState;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef size_t (*CUoccupancyB2DSize)(int block_size);

typedef struct CUuuid_st {
    char bytes[16];
} CUuuid;

/* Every call that we make: our name for it, its symbol, its parameters. All return a CUresult. */
/* clang-format off */
#define CUDA_FUNCTIONS(X)                                                                          \
    X(get_version, cuDriverGetVersion, (int *version))                                             \
    X(get_error_name, cuGetErrorName, (CUresult status, const char **name))                        \
    X(get_error_string, cuGetErrorString, (CUresult status, const char **text))                    \
    X(init, cuInit, (unsigned flags))                                                              \
    X(device_get_count, cuDeviceGetCount, (int *count))                                            \
    X(device_get, cuDeviceGet, (CUdevice *device, int ordinal))                                    \
    X(device_get_name, cuDeviceGetName, (char *name, int capacity, CUdevice device))               \
    X(device_get_uuid, cuDeviceGetUuid_v2, (CUuuid *uuid, CUdevice device))                        \
    X(device_get_memory, cuDeviceTotalMem_v2, (size_t *bytes, CUdevice device))                    \
    X(device_get_attribute, cuDeviceGetAttribute,                                                  \
      (int *value, CUdevice_attribute attribute, CUdevice device))                                 \
    X(context_set_flags, cuDevicePrimaryCtxSetFlags_v2, (CUdevice device, unsigned flags))         \
    X(context_retain, cuDevicePrimaryCtxRetain, (CUcontext *context, CUdevice device))             \
    X(context_set_current, cuCtxSetCurrent, (CUcontext context))                                   \
    X(allocate, cuMemAlloc_v2, (CUdeviceptr *memory, size_t bytes))                                \
    X(free, cuMemFree_v2, (CUdeviceptr memory))                                                    \
    X(host_allocate, cuMemHostAlloc, (void **memory, size_t bytes, unsigned flags))                \
    X(host_get_device_pointer, cuMemHostGetDevicePointer_v2,                                       \
      (CUdeviceptr *mapped, void *memory, unsigned flags))                                         \
    X(host_register, cuMemHostRegister_v2, (void *memory, size_t bytes, unsigned flags))           \
    X(host_unregister, cuMemHostUnregister, (void *memory))                                        \
    X(copy_to_device, cuMemcpyHtoDAsync_v2,                                                        \
      (CUdeviceptr to, const void *from, size_t bytes, CUstream stream))                           \
    X(copy_to_host, cuMemcpyDtoHAsync_v2,                                                          \
      (void *to, CUdeviceptr from, size_t bytes, CUstream stream))                                 \
    X(copy_on_device, cuMemcpyDtoDAsync_v2,                                                        \
      (CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream))                           \
    X(stream_create, cuStreamCreate, (CUstream *stream, unsigned flags))                           \
    X(event_create, cuEventCreate, (CUevent *event, unsigned flags))                               \
    X(event_record, cuEventRecord, (CUevent event, CUstream stream))                               \
    X(event_query, cuEventQuery, (CUevent event))                                                  \
    X(event_synchronize, cuEventSynchronize, (CUevent event))                                      \
    X(link_create, cuLinkCreate_v2,                                                                \
      (unsigned option_count, CUjit_option *options, void **values, CUlinkState *link))            \
    X(link_add_data, cuLinkAddData_v2,                                                             \
      (CUlinkState link, CUjitInputType type, void *data, size_t bytes, const char *name,          \
       unsigned option_count, CUjit_option *options, void **values))                               \
    X(link_complete, cuLinkComplete, (CUlinkState link, void **binary, size_t *bytes))             \
    X(link_destroy, cuLinkDestroy, (CUlinkState link))                                             \
    X(module_load, cuModuleLoadData, (CUmodule *module, const void *binary))                       \
    X(module_unload, cuModuleUnload, (CUmodule module))                                            \
    X(module_get_function, cuModuleGetFunction,                                                    \
      (CUfunction *function, CUmodule module, const char *name))                                   \
    X(function_get_attribute, cuFuncGetAttribute,                                                  \
      (int *value, CUfunction_attribute attribute, CUfunction function))                           \
    X(best_block_size, cuOccupancyMaxPotentialBlockSize,                                           \
      (int *least_blocks, int *block_size, CUfunction function, CUoccupancyB2DSize shared_bytes_of,\
       size_t shared_bytes, int most_block_size))                                                  \
    X(resident_blocks, cuOccupancyMaxActiveBlocksPerMultiprocessor,                                \
      (int *blocks, CUfunction function, int block_size, size_t shared_bytes))                     \
    X(launch, cuLaunchKernel,                                                                      \
      (CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,   \
       unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream,                 \
       void **parameters, void **extra))
/* clang-format on */
