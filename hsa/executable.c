#include "hsa/executable.h"

/* Freezing is what puts the code on the device and invalidates the instruction caches. */
static bool load(gpu_executable *self, const gpu_agent *gpu, const void *code, size_t size,
                 rpc_error *error) {
    hsa_profile_t profile = HSA_PROFILE_BASE;
    hsa.agent_get_info(gpu->handle, HSA_AGENT_INFO_PROFILE, &profile);
    return gpu_check(hsa.code_object_reader_create_from_memory(code, size, &self->reader),
                     "read the kernel's code object", error) &&
           gpu_check(hsa.executable_create_alt(profile, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
                                               NULL, &self->handle),
                     "create an executable", error) &&
           gpu_check(hsa.executable_load_agent_code_object(self->handle, gpu->handle, self->reader,
                                                           NULL, NULL),
                     "load the kernel's code object", error) &&
           gpu_check(hsa.executable_freeze(self->handle, NULL), "copy the kernel's code to the GPU",
                     error);
}

static bool ask(hsa_executable_symbol_t symbol, hsa_executable_symbol_info_t attribute, void *value,
                rpc_error *error) {
    return gpu_check(hsa.executable_symbol_get_info(symbol, attribute, value),
                     "read the kernel's descriptor", error);
}

static bool find_kernel(gpu_executable *self, const gpu_agent *gpu, const char *name,
                        rpc_error *error) {
    hsa_executable_symbol_t symbol;
    return gpu_check(hsa.executable_get_symbol_by_name(self->handle, name, &gpu->handle, &symbol),
                     "find the kernel in its code object", error) &&
           ask(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &self->descriptor, error) &&
           ask(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE, &self->private_bytes,
               error) &&
           ask(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE, &self->group_bytes,
               error);
}

bool gpu_executable_load(gpu_executable *self, const gpu_agent *gpu, const void *code, size_t size,
                         const char *descriptor_name, rpc_error *error) {
    *self = (gpu_executable){0};
    if (load(self, gpu, code, size, error) && find_kernel(self, gpu, descriptor_name, error)) {
        return true;
    }
    gpu_executable_unload(self);
    return false;
}

void gpu_executable_unload(gpu_executable *self) {
    if (self->handle.handle) {
        hsa.executable_destroy(self->handle);
    }
    if (self->reader.handle) {
        hsa.code_object_reader_destroy(self->reader);
    }
}
