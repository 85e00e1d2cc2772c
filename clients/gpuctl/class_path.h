/* Finds class files in a list of folders. A class path owns the classes that it has loaded, and
 * remembers the names that it could not find. */
#pragma once

#include "compiler/classfile/class_file.h"

typedef struct class_lookup {
    char *name;
    class_file *file; /* NULL if no folder has it */
} class_lookup;

typedef struct class_path {
    const char *folders; /* separated by colons */
    class_lookup *lookups;
    size_t lookup_count;
} class_path;

/* Says what is wrong and exits unless each entry is a folder. */
class_path class_path_open(const char *folders);
void class_path_close(class_path *self);

/* A compile_request's find_class. If the file is there but is unreadable, malformed or of another
 * class, it says so and exits. */
const class_file *class_path_find(void *path, const char *name);
