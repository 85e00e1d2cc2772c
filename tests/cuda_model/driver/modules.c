/* The stand-in's "binary" is the PTX text behind a header that names the architecture. */
#include "tests/cuda_model/driver/modules.h"

#include "tests/cuda_model/driver/streams.h"
#include "tests/cuda_model/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\177ELF stand-in"

enum {
    JIT_MAX_REGISTERS = 0,
    JIT_ERROR_LOG_BUFFER = 5,
    JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
    JIT_INPUT_PTX = 1,
    COMPLAINT_BYTES = 256,
};

typedef struct binary {
    char magic[sizeof MAGIC];
    uint8_t architecture;
    char text[];
} binary;

struct linker {
    context *owner;
    char *log;
    size_t log_bytes;
    binary *made;
};

static program *compile(const char *text, char complaint[COMPLAINT_BYTES]) {
    program *compiled = program_parse(text, complaint, COMPLAINT_BYTES);
    if (compiled && compiled->target > current_context->architecture) {
        snprintf(complaint, COMPLAINT_BYTES, "sm_%u is above the GPU's sm_%u", compiled->target,
                 current_context->architecture);
        program_free(compiled);
        compiled = NULL;
    }
    if (!compiled) {
        refuse(CUDA_ERROR_INVALID_PTX, "bad PTX: %s", complaint);
    }
    return compiled;
}

cuda_result cuLinkCreate_v2(unsigned option_count, const int *options, void **values,
                            linker **created) {
    NEED_CONTEXT();
    linker self = {.owner = current_context};
    for (unsigned i = 0; i < option_count; i++) {
        if (options[i] == JIT_ERROR_LOG_BUFFER) {
            self.log = values[i];
        } else if (options[i] == JIT_ERROR_LOG_BUFFER_SIZE_BYTES) {
            self.log_bytes = (unsigned)(uintptr_t)values[i];
        } else if (options[i] != JIT_MAX_REGISTERS) {
            return refuse(CUDA_ERROR_NOT_SUPPORTED, "unknown option %d", options[i]);
        }
    }
    NEED(self.log || self.log_bytes == 0);
    *created = memcpy(allocate(sizeof self), &self, sizeof self);
    return CUDA_SUCCESS;
}

cuda_result cuLinkAddData_v2(linker *self, int type, void *data, size_t bytes, const char *name,
                             unsigned option_count, const int *options, void **values) {
    static _Atomic uint64_t compilations;
    (void)options, (void)values;
    NEED_OWN(self);
    NEED(type == JIT_INPUT_PTX && option_count == 0 && !self->made);
    NEED(memchr(data, '\0', bytes));
    char complaint[COMPLAINT_BYTES] = "a planted fault";
    bool is_faulty = model_settings()->fault == FAULT_COMPILER &&
                     ++compilations == model_settings()->faulty_turn;
    program *compiled = is_faulty ? NULL : compile(data, complaint);
    if (!compiled) {
        snprintf(self->log, self->log_bytes, "%s: %s\n", name ? name : "input", complaint);
        return CUDA_ERROR_INVALID_PTX;
    }
    program_free(compiled);
    self->made = allocate(sizeof(binary) + bytes);
    *self->made = (binary){MAGIC, (uint8_t)current_context->architecture};
    memcpy(self->made->text, data, bytes);
    return CUDA_SUCCESS;
}

cuda_result cuLinkComplete(linker *self, void **image, size_t *bytes) {
    NEED_OWN(self);
    NEED(self->made);
    *image = self->made;
    *bytes = sizeof(binary) + strlen(self->made->text) + 1;
    return CUDA_SUCCESS;
}

cuda_result cuLinkDestroy(linker *self) {
    NEED_OWN(self);
    if (self->made) {
        explicit_bzero(self->made, sizeof(binary)); /* the image goes with the linker */
    }
    free(self->made);
    free(self);
    return CUDA_SUCCESS;
}

cuda_result cuModuleLoadData(module **loaded, const void *image) {
    NEED_CONTEXT();
    const char *text = image;
    if (strncmp(text, MAGIC, sizeof MAGIC) == 0) {
        const binary *linked = image;
        uint32_t gpu = current_context->architecture;
        if (linked->architecture / 10 != gpu / 10 || linked->architecture > gpu) {
            return CUDA_ERROR_NO_BINARY_FOR_GPU;
        }
        text = linked->text;
    } else if (!strstr(text, ".version")) {
        return refuse(CUDA_ERROR_INVALID_IMAGE, "the image is neither PTX nor the linker's");
    }
    char complaint[COMPLAINT_BYTES];
    program *compiled = compile(text, complaint);
    if (!compiled) {
        return CUDA_ERROR_INVALID_PTX;
    }
    size_t count = 0;
    for (const program *entry = compiled; entry; entry = entry->next) {
        count++;
    }
    *loaded = allocate(sizeof(module) + count * sizeof(kernel));
    **loaded = (module){current_context, compiled};
    kernel *function = (*loaded)->kernels;
    for (const program *entry = compiled; entry; entry = entry->next) {
        *function++ = (kernel){current_context, entry};
    }
    return CUDA_SUCCESS;
}

cuda_result cuModuleUnload(module *self) {
    NEED_OWN(self);
    TRY(streams_drain_all());
    program_free(self->entries);
    explicit_bzero(self, sizeof *self + sizeof(kernel));
    free(self);
    return CUDA_SUCCESS;
}

cuda_result cuModuleGetFunction(kernel **function, module *self, const char *name) {
    NEED_OWN(self);
    kernel *candidate = self->kernels;
    for (const program *entry = self->entries; entry; entry = entry->next, candidate++) {
        if (strcmp(entry->name, name) == 0) {
            *function = candidate;
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_NOT_FOUND;
}
