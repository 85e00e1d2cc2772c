#include "tests/cuda_model/driver/context.h"
#include "tests/cuda_model/settings.h"

#include <stdio.h>
#include <string.h>

enum {
    DRIVER_VERSION = 12090,
    ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    ATTRIBUTE_COMPUTE_MODE = 20,
    ATTRIBUTE_CAPABILITY_MAJOR = 75,
    ATTRIBUTE_CAPABILITY_MINOR = 76,
    ALL_CONTEXT_FLAGS = 0xff,
};

_Thread_local context *current_context;
static context contexts[MAX_GPUS];
static _Atomic bool is_initialised;

cuda_result check_context(const char *call, const context *owner) {
    if (!is_initialised) {
        return CUDA_ERROR_NOT_INITIALIZED;
    }
    if (!current_context) {
        return refuse(CUDA_ERROR_INVALID_CONTEXT, "%s on a thread with no context", call);
    }
    if (owner != current_context) {
        return refuse(CUDA_ERROR_INVALID_HANDLE, "%s of a handle from no context or another", call);
    }
    return owner->fault;
}

static cuda_result check_device(int device) {
    if (!is_initialised) {
        return CUDA_ERROR_NOT_INITIALIZED;
    }
    return (uint32_t)device < model_settings()->gpu_count ? CUDA_SUCCESS
                                                          : CUDA_ERROR_INVALID_DEVICE;
}

cuda_result cuInit(unsigned flags) {
    NEED(flags == 0);
    is_initialised = model_settings()->gpu_count > 0;
    return is_initialised ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

cuda_result cuDriverGetVersion(int *version) {
    *version = DRIVER_VERSION;
    return CUDA_SUCCESS;
}

cuda_result cuDeviceGetCount(int *count) {
    TRY(check_device(0));
    *count = (int)model_settings()->gpu_count;
    return CUDA_SUCCESS;
}

cuda_result cuDeviceGet(int *device, int ordinal) {
    TRY(check_device(ordinal));
    *device = ordinal;
    return CUDA_SUCCESS;
}

cuda_result cuDeviceGetName(char *name, int capacity, int device) {
    TRY(check_device(device));
    NEED(capacity > 0);
    snprintf(name, (size_t)capacity, "Software stand-in for sm_%u",
             model_settings()->gpus[device].architecture);
    return CUDA_SUCCESS;
}

cuda_result cuDeviceGetUuid_v2(char uuid[16], int device) {
    TRY(check_device(device));
    memset(uuid, (int)(0xa0 + model_settings()->gpus[device].number), 16);
    return CUDA_SUCCESS;
}

cuda_result cuDeviceTotalMem_v2(size_t *bytes, int device) {
    TRY(check_device(device));
    *bytes = model_settings()->memory_bytes;
    return CUDA_SUCCESS;
}

cuda_result cuDeviceGetAttribute(int *value, int attribute, int device) {
    TRY(check_device(device));
    int architecture = (int)model_settings()->gpus[device].architecture;
    switch (attribute) {
    case ATTRIBUTE_MULTIPROCESSOR_COUNT:
        *value = MULTIPROCESSORS;
        return CUDA_SUCCESS;
    case ATTRIBUTE_COMPUTE_MODE:
        *value = 0;
        return CUDA_SUCCESS;
    case ATTRIBUTE_CAPABILITY_MAJOR:
        *value = architecture / 10;
        return CUDA_SUCCESS;
    case ATTRIBUTE_CAPABILITY_MINOR:
        *value = architecture % 10;
        return CUDA_SUCCESS;
    default:
        return refuse(CUDA_ERROR_NOT_SUPPORTED, "unknown device attribute %d", attribute);
    }
}

cuda_result cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags) {
    NEED(flags <= ALL_CONTEXT_FLAGS);
    return check_device(device);
}

cuda_result cuDevicePrimaryCtxRetain(context **retained, int device) {
    TRY(check_device(device));
    *retained = &contexts[device];
    contexts[device].gpu = (uint32_t)device;
    contexts[device].architecture = model_settings()->gpus[device].architecture;
    return CUDA_SUCCESS;
}

cuda_result cuCtxSetCurrent(context *chosen) {
    TRY(check_device(0));
    current_context = chosen;
    return CUDA_SUCCESS;
}
