#include "compiler/classfile/member_index.h"

#include <stdlib.h>
#include <string.h>

/* Overloads share one string of the constant pool, which may be long. */
static int compare_text(const char *left, const char *right) {
    return left == right ? 0 : strcmp(left, right);
}

static int compare_members(const void *left_entry, const void *right_entry) {
    const member_entry *left = left_entry;
    const member_entry *right = right_entry;
    int order = compare_text(left->name, right->name);
    return order != 0 ? order : compare_text(left->descriptor, right->descriptor);
}

const member_entry *index_members(arena *memory, class_file *file) {
    uint32_t count = 0;
    member_entry *members =
        arena_array(memory, member_entry, file->field_count + file->method_count);
    for (uint32_t i = 0; i < file->field_count; i++) {
        const class_field *field = &file->fields[i];
        members[count++] = (member_entry){field->name, field->descriptor, .field = field};
    }
    for (uint32_t i = 0; i < file->method_count; i++) {
        const class_method *method = &file->methods[i];
        members[count++] = (member_entry){method->name, method->descriptor, .method = method};
    }
    qsort(members, count, sizeof *members, compare_members);
    file->members = members;

    for (uint32_t i = 1; i < count; i++) {
        if (compare_members(&members[i - 1], &members[i]) == 0) {
            return &members[i];
        }
    }
    return NULL;
}

static member_entry find_member(const class_file *file, const char *name, const char *descriptor) {
    member_entry key = {.name = name, .descriptor = descriptor};
    uint32_t count = file->field_count + file->method_count;
    const member_entry *found =
        count > 0 ? bsearch(&key, file->members, count, sizeof key, compare_members) : NULL;
    return found ? *found : key;
}

const class_method *class_file_method(const class_file *file, const char *name,
                                      const char *descriptor) {
    return find_member(file, name, descriptor).method;
}

const class_field *class_file_field(const class_file *file, const char *name,
                                    const char *descriptor) {
    return find_member(file, name, descriptor).field;
}
