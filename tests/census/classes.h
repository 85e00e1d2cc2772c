/* Every class in a folder, parsed once. They last as long as the process. */
#pragma once

#include "compiler/classfile/class_file.h"
#include "compiler/support/vector.h"

typedef struct listed_class {
    const class_file *original;
    const class_file *stubbed; /* once it has been asked for */
} listed_class;

typedef struct class_list {
    arena *memory;
    uint32_t max_callee_bytes;
    VECTOR(listed_class) members; /* in the order of their names */
} class_list;

/* Says what is wrong and exits if a file does not parse. */
class_list load_classes(arena *memory, char *folder, uint32_t max_callee_bytes);

/* A compile_request's find_class, for a class_list. It gives the classes with stubs. */
const class_file *find_in_list(void *list, const char *name);
