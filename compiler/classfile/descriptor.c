#include "compiler/classfile/descriptor.h"

#include "compiler/classfile/class_file.h"

#include <string.h>

/* The two skip functions return where the construct ends, or NULL if `text` starts with none. */

static const char *skip_internal_name(const char *text) {
    for (;;) {
        size_t length = strcspn(text, "./;[");
        if (length == 0) {
            return NULL;
        }
        if (text[length] != '/') {
            return text + length;
        }
        text += length + 1;
    }
}

static const char *skip_field_type(const char *text) {
    size_t dimensions = strspn(text, "[");
    const char *element = text + dimensions;
    if (dimensions > MAX_ARRAY_DIMENSIONS || *element == '\0') {
        return NULL;
    }
    if (*element != 'L') {
        return strchr("ZBCSIJFD", *element) ? element + 1 : NULL;
    }
    const char *end = skip_internal_name(element + 1);
    return end && *end == ';' ? end + 1 : NULL;
}

bool is_class_name(const char *text) {
    const char *end = *text == '[' ? skip_field_type(text) : skip_internal_name(text);
    return end && *end == '\0';
}

bool is_field_name(const char *text) {
    return *text != '\0' && !strpbrk(text, "./;[");
}

bool is_method_name(const char *text) {
    return (is_field_name(text) && !strpbrk(text, "<>")) || strcmp(text, "<init>") == 0 ||
           strcmp(text, "<clinit>") == 0;
}

bool is_field_descriptor(const char *text) {
    const char *end = skip_field_type(text);
    return end && *end == '\0';
}

bool is_method_descriptor(const char *text) {
    if (*text != '(') {
        return false;
    }
    unsigned words = 0;
    for (text++; text && *text != ')'; text = skip_field_type(text)) {
        words += descriptor_words(*text);
    }
    return text && words <= MAX_PARAMETER_WORDS &&
           (strcmp(text, ")V") == 0 || is_field_descriptor(text + 1));
}

const char *descriptor_next(const char *type) {
    type += strspn(type, "[");
    return (*type == 'L' ? strchr(type, ';') : type) + 1;
}
