/* Wraps the instructions on its input in a code object on its output, so that the oracles and
 * write_code_object can be tested on code that the compiler would never produce. */
#include "compiler/amdgcn/code_object.h"
#include "compiler/amdgcn/launch.h"
#include "compiler/support/vector.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MEMORY_LIMIT = 64 << 20,
    EXIT_USAGE = 2,
};

static const amdgcn_processor processors[] = {
#define X(name, ...) {#name, __VA_ARGS__},
    AMDGCN_PROCESSORS(X)
#undef X
};

static const amdgcn_processor *find_processor(const char *name) {
    for (size_t index = 0; index < COUNT_OF(processors); index++) {
        if (strcmp(processors[index].name, name) == 0) {
            return &processors[index];
        }
    }
    return NULL;
}

int main(int count, char **words) {
    const amdgcn_processor *processor = count == 5 ? find_processor(words[1]) : NULL;
    if (!processor) {
        fputs("Usage: wrap PROCESSOR VECTOR_REGISTERS SCALAR_REGISTERS SCRATCH_BYTES\n", stderr);
        return EXIT_USAGE;
    }
    arena memory = arena_make(MEMORY_LIMIT);
    VECTOR(uint8_t) instructions = {0};
    for (int byte = getchar(); byte != EOF; byte = getchar()) {
        vector_push(&memory, &instructions, byte);
    }
    const kernel_image image = {
        .processor = processor,
        .instructions = instructions.items,
        .instruction_bytes = instructions.count,
        .launch_bytes = sizeof(gpu_launch),
        .vector_registers = strtoul(words[2], NULL, 10),
        .scalar_registers = strtoul(words[3], NULL, 10),
        .scratch_bytes = strtoul(words[4], NULL, 10),
    };
    size_t bytes;
    const uint8_t *code = write_code_object(&memory, &image, &bytes);
    bool written = fwrite(code, 1, bytes, stdout) == bytes;
    arena_release(&memory);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
