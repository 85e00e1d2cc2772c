#include "cuda/context.h"

static CUcontext context;

static bool ask(const cuda_gpu *self, CUdevice_attribute attribute, int *value, rpc_error *error) {
    return cuda_check(cuda.device_get_attribute(value, attribute, self->handle),
                      "read the GPU's attributes", error);
}

bool cuda_gpu_describe(cuda_gpu *self, int ordinal, rpc_error *error) {
    *self = (cuda_gpu){0};
    return cuda_check(cuda.device_get(&self->handle, ordinal), "find the GPU", error) &&
           cuda_check(cuda.device_get_name(self->product, sizeof self->product - 1, self->handle),
                      "read the GPU's name", error) &&
           cuda_check(cuda.device_get_uuid(&self->uuid, self->handle), "read the GPU's UUID",
                      error) &&
           cuda_check(cuda.device_get_memory(&self->memory_bytes, self->handle),
                      "read the size of the GPU's memory", error) &&
           ask(self, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &self->major, error) &&
           ask(self, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &self->minor, error) &&
           ask(self, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &self->multiprocessors, error) &&
           ask(self, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, &self->compute_mode, error);
}

/* By default the driver spins whenever it waits for the GPU. */
bool cuda_context_open(const cuda_gpu *gpu, rpc_error *error) {
    return cuda_check(cuda.context_set_flags(gpu->handle, CU_CTX_SCHED_BLOCKING_SYNC),
                      "set up a context on the GPU", error) &&
           cuda_check(cuda.context_retain(&context, gpu->handle), "create a context on the GPU",
                      error);
}

void cuda_context_enter(void) {
    static _Thread_local bool has_entered;
    if (!has_entered) {
        cuda_require(cuda.context_set_current(context), "use the GPU on a new thread");
        has_entered = true;
    }
}
