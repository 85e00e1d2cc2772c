/* What the library exports, written from cuda.h and not from the product's declarations. */
#pragma once

#include "tests/cuda_model/results.h"

#include <stdint.h>

typedef struct context context;
typedef struct stream stream;
typedef struct event event;
typedef struct linker linker;
typedef struct module module;
typedef struct kernel kernel;

cuda_result cuGetErrorName(cuda_result result, const char **name);
cuda_result cuGetErrorString(cuda_result result, const char **text);

cuda_result cuInit(unsigned flags);
cuda_result cuDriverGetVersion(int *version);
cuda_result cuDeviceGetCount(int *count);
cuda_result cuDeviceGet(int *device, int ordinal);
cuda_result cuDeviceGetName(char *name, int capacity, int device);
cuda_result cuDeviceGetUuid_v2(char uuid[16], int device);
cuda_result cuDeviceTotalMem_v2(size_t *bytes, int device);
cuda_result cuDeviceGetAttribute(int *value, int attribute, int device);
cuda_result cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags);
cuda_result cuDevicePrimaryCtxRetain(context **retained, int device);
cuda_result cuCtxSetCurrent(context *chosen);

cuda_result cuMemAlloc_v2(uint64_t *address, size_t bytes);
cuda_result cuMemFree_v2(uint64_t address);
cuda_result cuMemHostAlloc(void **memory, size_t bytes, unsigned flags);
cuda_result cuMemHostGetDevicePointer_v2(uint64_t *address, void *memory, unsigned flags);
cuda_result cuMemHostRegister_v2(void *memory, size_t bytes, unsigned flags);
cuda_result cuMemHostUnregister(void *memory);
cuda_result cuMemcpyHtoDAsync_v2(uint64_t to, const void *from, size_t bytes, stream *queue);
cuda_result cuMemcpyDtoHAsync_v2(void *to, uint64_t from, size_t bytes, stream *queue);
cuda_result cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t bytes, stream *queue);

cuda_result cuStreamCreate(stream **created, unsigned flags);
cuda_result cuEventCreate(event **created, unsigned flags);
cuda_result cuEventRecord(event *self, stream *queue);
cuda_result cuEventQuery(event *self);
cuda_result cuEventSynchronize(event *self);

cuda_result cuLinkCreate_v2(unsigned option_count, const int *options, void **values,
                            linker **created);
cuda_result cuLinkAddData_v2(linker *self, int type, void *data, size_t bytes, const char *name,
                             unsigned option_count, const int *options, void **values);
cuda_result cuLinkComplete(linker *self, void **image, size_t *bytes);
cuda_result cuLinkDestroy(linker *self);
cuda_result cuModuleLoadData(module **loaded, const void *image);
cuda_result cuModuleUnload(module *self);
cuda_result cuModuleGetFunction(kernel **function, module *self, const char *name);

cuda_result cuFuncGetAttribute(int *value, int attribute, kernel *function);
cuda_result cuOccupancyMaxPotentialBlockSize(int *least_blocks, int *block_threads,
                                             kernel *function, size_t (*shared_bytes_of)(int),
                                             size_t shared_bytes, int most_threads);
cuda_result cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, kernel *function,
                                                        int block_threads, size_t shared_bytes);
cuda_result cuLaunchKernel(kernel *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                           unsigned block_x, unsigned block_y, unsigned block_z,
                           unsigned shared_bytes, stream *queue, void **parameters, void **extra);
