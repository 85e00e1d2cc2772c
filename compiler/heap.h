/* The heap image: how Java's data looks to generated code on every device.
 *
 * A reference is 32 bits: its object's offset from the heap's base, in units of HEAP_ALIGNMENT.
 * Null is zero, and the header at offset zero must be readable and all zeros, so that code may read
 * a length before it has tested for null. An array's elements, or an object's fields, follow its
 * header. Which fields there are, and where, is up to each kernel: see layout.h. */
#pragma once

#include <stdint.h>

enum {
    HEAP_ALIGNMENT_SHIFT = 4,
    HEAP_ALIGNMENT = 1 << HEAP_ALIGNMENT_SHIFT
};

/* References that are no place in the heap, which therefore ends at 56 GiB. */
#define REFERENCE_UNSENT 1U            /* stands for one that the kernel never reads */
#define REFERENCE_IN_STACK 0xe0000000U /* and up: into the stack that comes with a deopt record */
#define REFERENCE_VIRTUAL 0xf0000000U  /* and up: the identity of an object replaced by scalars */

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

/* The classes that have the same number in every kernel. They also name the kinds of element. */
typedef enum heap_class {
    HEAP_NULL,
#define X(name, letter, shift) HEAP_##name##_ARRAY,
    HEAP_ARRAY_CLASSES(X)
#undef X
    HEAP_REFERENCE
        , /* in no header: an element that is a reference, or an object of another class */
    HEAP_CLASS_COUNT,
    HEAP_GLOBALS = HEAP_CLASS_COUNT,
    HEAP_FIRST_OWN_CLASS
} heap_class;

typedef enum monitor_state {
    MONITOR_FREE,
    MONITOR_HELD,
    MONITOR_ABANDONED /* by a work item that deoptimized in it */
} monitor_state;

typedef struct heap_header {
    uint32_t class_id;
    int32_t length; /* zero unless this is an array */
    uint32_t monitor;
    uint32_t reserved;
} heap_header;

/* The first object of a graph, whose other objects follow with no gaps. Static fields follow this
 * structure. Work items allocate by adding to `top`, and one that finds no room leaves a header of
 * class zero where the objects end, so there must be room for one at `limit`. */
typedef struct heap_globals {
    heap_header header;
    uint64_t top; /* both count units of HEAP_ALIGNMENT from `header`; `top` may pass `limit` */
    uint64_t limit;
} heap_globals;

/* The kind of element that has this descriptor letter. */
heap_class heap_array_class(char letter);

/* The class of an array of primitives with this descriptor, such as "[F"; else HEAP_REFERENCE. */
heap_class heap_class_of_descriptor(const char *descriptor);

/* These two take a kind of element. */
char heap_element_letter(heap_class array);
unsigned heap_element_shift(heap_class array);
