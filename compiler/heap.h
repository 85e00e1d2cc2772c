/* The heap image: how Java's data looks to generated code on every device.
 *
 * A reference is 32 bits: its object's offset from the heap's base, in units of HEAP_ALIGNMENT.
 * Null is zero, and the header at offset zero must be readable and all zeros, so that code may read
 * a length before it has tested for null. An array's elements follow its header. */
#pragma once

#include <stdint.h>

enum {
    HEAP_ALIGNMENT_SHIFT = 4,
    HEAP_ALIGNMENT = 1 << HEAP_ALIGNMENT_SHIFT
};

/* Name, the letter of the element's descriptor, and log2 of its size. */
#define HEAP_ARRAY_CLASSES(X)                                                                      \
    X(BOOLEAN, 'Z', 0)                                                                             \
    X(BYTE, 'B', 0)                                                                                \
    X(CHAR, 'C', 1)                                                                                \
    X(SHORT, 'S', 1)                                                                               \
    X(INT, 'I', 2)                                                                                 \
    X(LONG, 'J', 3)                                                                                \
    X(FLOAT, 'F', 2)                                                                               \
    X(DOUBLE, 'D', 3)

typedef enum heap_class {
    HEAP_NULL,
#define X(name, letter, shift) HEAP_##name##_ARRAY,
    HEAP_ARRAY_CLASSES(X)
#undef X
    HEAP_OPAQUE, /* any other object: a header that stands for its identity */
    HEAP_CLASS_COUNT
} heap_class;

typedef struct heap_header {
    uint32_t class_id; /* a heap_class */
    int32_t length;    /* zero unless this is an array */
    uint32_t reserved[2];
} heap_header;

/* The class of the arrays whose elements have this descriptor letter, or else HEAP_OPAQUE. */
heap_class heap_array_class(char letter);

/* The class of an object whose type has this field descriptor, such as "[F". */
heap_class heap_class_of_descriptor(const char *descriptor);

/* These two take an array class. */
char heap_element_letter(heap_class array);
unsigned heap_element_shift(heap_class array);
