/* A kernel as one string of bytes: a header, then class files, each after its size in 16 bits. The
 * kernel is a method of the first. */
#pragma once

#include "compiler/compiler.h"
#include "compiler/support/vector.h"

enum {
    MAX_BUNDLE_FILES = 12,
    MAX_BUNDLE_BYTES = 1 << 15
};

/* What the client does. */
enum {
    BUNDLE_DERIVES = 1 << 0, /* takes the derived arguments that it is offered */
    BUNDLE_HAS_JDK = 1 << 1, /* gives an empty interface for what the library lacks */
    BUNDLE_FEW_REGISTERS = 1 << 2,
    BUNDLE_TWO_DIMENSIONS = 1 << 3,
    BUNDLE_LIES = 1 << 4,     /* gives some arguments any class at all */
    BUNDLE_NO_FACTS = 1 << 5, /* as `gpuctl compile` */
};

typedef struct bundle_header {
    uint8_t method;
    uint8_t target; /* zero, or one with no such number, is the device's */
    uint16_t options;
    uint32_t seed; /* for the facts and the heap */
} bundle_header;

typedef VECTOR(uint8_t) byte_vector;

typedef struct bundle {
    arena memory;
    bundle_header header;
    uint32_t count;
    byte_vector bytes[MAX_BUNDLE_FILES];
    class_file *files[MAX_BUNDLE_FILES]; /* NULL if it does not parse */
} bundle;

/* Any bytes are a bundle. */
bundle *bundle_read(const uint8_t *bytes, size_t size);
/* Returns the size, having left out the files that do not fit. */
size_t bundle_write(const bundle *self, uint8_t *bytes, size_t room);
void bundle_free(bundle *self);

/* Makes `files[index]` match its bytes again. */
void bundle_parse(bundle *self, uint32_t index);
/* Both give NULL if there is none. */
class_file *bundle_class(const bundle *self, const char *name);
const class_method *bundle_kernel(const bundle *self);

/* One of tests/fuzz/sample, such as "Shapes", with its nested classes. */
bundle *bundle_of_sample(const char *name, const char *method);
/* Calls `visit` with every kernel of every sample. */
void for_each_sample(void (*visit)(bundle *sample));

/* Plays the client's part, until the compiler has no more questions. The checkers are on, and it
 * aborts if they find a fault. */
compiled_kernel *bundle_compile(bundle *self, const char *target_name, compile_error *error);
