/* The lattice of types that the verifier gives to each word of a frame.
 *
 * Here all classes are one type, "object", so an array is told by its dimensions and by whether its
 * innermost elements are objects or which primitive they are. That needs no class to be loaded. The
 * names of a reference's classes ride along, and decide nothing until the kernel is built. */
#pragma once

#include "compiler/classfile/class_sets.h"

#include <stdbool.h>
#include <stdint.h>

/* Elements that no descriptor has a letter for. */
enum {
    ELEMENT_UNUSABLE = 0, /* never written, or written differently on two paths */
    ELEMENT_NULL = 'N',
    ELEMENT_UNINITIALISED = 'U', /* from `new`, until its constructor is called */
    ELEMENT_SECOND_HALF = '2'    /* of a long or a double */
};

/* Outside an array, boolean, byte, char and short are all 'I'. */
typedef struct word_type {
    char element; /* a descriptor's letter, or one of the above */
    uint8_t dimensions;
    union {
        class_set_id classes;
        uint16_t made_at; /* if uninitialised: the position of its `new` */
    };
} word_type;

typedef struct type_name {
    char text[32];
} type_name;

/* These two leave `classes` empty, and the rest ignore it. */
word_type type_of_descriptor(const char *descriptor);
word_type type_of_class(const char *class_name);

bool types_equal(word_type a, word_type b);
bool type_is_reference(word_type type);
unsigned type_words(word_type type);

/* The most precise type that covers both. */
word_type type_join(word_type a, word_type b);
bool type_is_assignable(word_type from, word_type to);

/* Such as "float[][]". */
type_name name_of_type(word_type type);
