/* One compilation under way, which the shared pipeline hands to a target to finish. */
#pragma once

#include "compiler/compiler.h"
#include "compiler/machine/sites.h"
#include "compiler/stress/passes.h"
#include "compiler/support/text.h"

/* Where the versions of a kernel are assembled, one after the other. */
typedef struct code_buffer {
    arena *memory;
    VECTOR(uint8_t) bytes;
    text *listing; /* NULL unless one is wanted */
} code_buffer;

typedef struct compilation {
    const compile_request *request;
    compile_error *error; /* once it is set, the remaining stages do nothing */
    compiled_kernel *kernel;
    arena memory;
    text listing;
    code_buffer code;
    site_table sites;
} compilation;

static inline bool has_failed(const compilation *self) {
    return self->error->status != COMPILE_OK;
}

void verify_after(compilation *self, const char *pass, const ir_function *function);

/* Runs a pass whose first argument is `function`, for the compilation `self`. One that
 * only makes code faster belongs in OPTIONAL_PASSES. */
#define RUN(pass, ...)                                                                             \
    do {                                                                                           \
        if (!has_failed(self) && !is_switched_off(self->request->stress, #pass)) {                 \
            pass(__VA_ARGS__);                                                                     \
            verify_after(self, #pass, function);                                                   \
        }                                                                                          \
    } while (0)

/* The same, only in a stress mode. */
#define RUN_UNDER(mode, ...)                                                                       \
    do {                                                                                           \
        if (is_stressed(self->request->stress, mode)) {                                            \
            RUN(__VA_ARGS__);                                                                      \
        }                                                                                          \
    } while (0)
