/* Finds a class's members by name and descriptor. Fields and methods share one sorted array, since
 * no descriptor can be both a field's and a method's. */
#pragma once

#include "compiler/classfile/class_file.h"

typedef struct member_entry {
    const char *name;
    const char *descriptor;
    const class_field *field; /* one of these two is NULL */
    const class_method *method;
} member_entry;

/* Sets the file's `members`. Returns one that is declared twice, or NULL if none is. */
const member_entry *index_members(arena *memory, class_file *file);
