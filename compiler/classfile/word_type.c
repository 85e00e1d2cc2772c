#include "compiler/classfile/word_type.h"

#include "compiler/classfile/descriptor.h"

#include <stdio.h>
#include <string.h>

word_type type_of_descriptor(const char *descriptor) {
    uint8_t dimensions = 0;
    while (descriptor[dimensions] == '[') {
        dimensions++;
    }
    word_type type = {descriptor[dimensions], .dimensions = dimensions};
    if (dimensions == 0 && strchr("ZBCS", type.element)) {
        type.element = 'I';
    }
    return type;
}

word_type type_of_class(const char *class_name) {
    return class_name[0] == '[' ? type_of_descriptor(class_name) : (word_type){.element = 'L'};
}

bool types_equal(word_type a, word_type b) {
    return a.element == b.element && a.dimensions == b.dimensions &&
           (a.element != ELEMENT_UNINITIALISED || a.made_at == b.made_at);
}

bool type_is_reference(word_type type) {
    return type.dimensions > 0 || type.element == 'L' || type.element == ELEMENT_NULL;
}

unsigned type_words(word_type type) {
    return type.dimensions > 0 ? 1 : descriptor_words(type.element);
}

/* How many dimensions a reference has as an array of objects: an int[][] is an Object[]. */
static uint8_t object_dimensions(word_type type) {
    return type.element == 'L' ? type.dimensions : type.dimensions - 1;
}

word_type type_join(word_type a, word_type b) {
    if (types_equal(a, b)) {
        return a;
    }
    if (!type_is_reference(a) || !type_is_reference(b)) {
        return (word_type){.element = ELEMENT_UNUSABLE};
    }
    if (a.element == ELEMENT_NULL || b.element == ELEMENT_NULL) {
        return a.element == ELEMENT_NULL ? b : a;
    }
    word_type shallower = object_dimensions(a) < object_dimensions(b) ? a : b;
    return (word_type){'L', .dimensions = object_dimensions(shallower)};
}

bool type_is_assignable(word_type from, word_type to) {
    return types_equal(type_join(from, to), to);
}

type_name name_of_type(word_type type) {
    static const char *const elements[] = {
        [ELEMENT_UNUSABLE] = "no usable value",
        [ELEMENT_NULL] = "null",
        [ELEMENT_UNINITIALISED] = "an uninitialised object",
        [ELEMENT_SECOND_HALF] = "half of a long or double",
        ['Z'] = "boolean",
        ['B'] = "byte",
        ['C'] = "char",
        ['S'] = "short",
        ['I'] = "int",
        ['J'] = "long",
        ['F'] = "float",
        ['D'] = "double",
        ['L'] = "object",
        ['V'] = "void",
    };
    type_name name;
    snprintf(name.text, sizeof name.text, "%s%.*s", elements[(uint8_t)type.element],
             2 * type.dimensions, "[][][][][][]...");
    return name;
}
