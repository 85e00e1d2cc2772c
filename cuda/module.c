#include "cuda/module.h"

#include "cuda/context.h"
#include "cuda/disposal.h"
#include "protocol/memory.h"

#include <stdint.h>
#include <string.h>

enum {
    LOG_BYTES = 512 /* which leaves room in an error for the status */
};

static bool fail_with_log(rpc_error *error, const rpc_error *cause, char *log) {
    for (char *end = strchr(log, '\n'); end; end = strchr(end, '\n')) {
        *end = end[1] ? ' ' : '\0';
    }
    return *log ? rpc_fail(error, RPC_INTERNAL, "%s: %s", cause->message, log)
                : rpc_fail(error, cause->code, "%s", cause->message);
}

/* Loading the text would compile it too, but only the linker hands over the result. */
bool cuda_compile(cuda_binary *binary, const char *text, size_t size, rpc_error *error) {
    char log[LOG_BYTES + 1] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the API takes numbers as pointers. */
    void *values[] = {log, (void *)(uintptr_t)LOG_BYTES};
    CUlinkState link = NULL;
    cuda_context_enter();
    if (!cuda_check(cuda.link_create(sizeof options / sizeof *options, options, values, &link),
                    "start the driver's compiler", error)) {
        return false;
    }
    rpc_error cause = {0};
    void *linked = NULL;
    bool is_made =
        cuda_check(cuda.link_add_data(link, CU_JIT_INPUT_PTX, (void *)text, size, "kernel.ptx", 0,
                                      NULL, NULL),
                   "compile the kernel's PTX", &cause) &&
        cuda_check(cuda.link_complete(link, &linked, &binary->size), "link the kernel", &cause);
    if (is_made) {
        binary->bytes = memcpy(allocate(binary->size, 1), linked, binary->size);
    }
    cuda.link_destroy(link);
    return is_made || fail_with_log(error, &cause, log);
}

static bool measure(cuda_module *self, rpc_error *error) {
    const char *action = "read what the kernel needs";
    return cuda_check(cuda.function_get_attribute(&self->registers, CU_FUNC_ATTRIBUTE_NUM_REGS,
                                                  self->kernel),
                      action, error) &&
           cuda_check(cuda.function_get_attribute(&self->local_bytes,
                                                  CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, self->kernel),
                      action, error) &&
           cuda_check(cuda.best_block_size(&self->blocks_that_fill, &self->block_size, self->kernel,
                                           NULL, 0, 0),
                      action, error) &&
           cuda_check(
               cuda.resident_blocks(&self->resident_blocks, self->kernel, self->block_size, 0),
               action, error);
}

bool cuda_module_load(cuda_module *self, const void *binary, const char *kernel_name,
                      rpc_error *error) {
    *self = (cuda_module){0};
    cuda_context_enter();
    CUresult status = cuda.module_load(&self->handle, binary);
    if (status == CUDA_ERROR_OUT_OF_MEMORY && cuda_dispose_now()) {
        status = cuda.module_load(&self->handle, binary);
    }
    if (!cuda_check(status, "load the kernel on the GPU", error)) {
        return false;
    }
    if (cuda_check(cuda.module_get_function(&self->kernel, self->handle, kernel_name),
                   "find the kernel in its module", error) &&
        measure(self, error)) {
        return true;
    }
    cuda_module_unload(self);
    return false;
}

void cuda_module_unload(cuda_module *self) {
    cuda_discard_module(self->handle);
}
