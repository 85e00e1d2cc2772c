/* How one kernel's objects are laid out. An object has only the fields that the kernel uses. */
#pragma once

#include "compiler/heap.h"

#include <stdbool.h>

/* The class that declares a field, its name and its type. A string literal is a static field whose
 * owner is empty, and whose name is its text. */
typedef struct field_name {
    const char *owner;
    const char *name;
    const char *descriptor;
} field_name;

/* What work items may do in objects that existed before the run. */
typedef struct heap_usage {
    bool read;
    bool written;
} heap_usage;

/* A set of classes, with a bit for each number. A zeroed one is empty. */
typedef struct class_bits {
    uint32_t size;
    const uint8_t *bytes;
} class_bits;

static inline bool class_bits_hold(class_bits set, uint32_t number) {
    return number / 8 < set.size && (set.bytes[number / 8] >> number % 8 & 1);
}

typedef struct layout_field {
    field_name name;
    heap_class kind; /* of element, which gives its size */
    uint32_t offset; /* from the start of the header */
    heap_usage usage;
    class_bits misfits; /* the code takes it that the field's object is of none of these */
} layout_field;

#define LAYOUT_FORMS(X)                                                                            \
    X(OBJECT, "object")                                                                            \
    X(ARRAY, "array")     /* of references */                                                      \
    X(LAMBDA, "lambda")   /* made by the invokedynamic at `site`; it captures its fields */        \
    X(GLOBALS, "globals") /* a heap_globals, with the static fields */                             \
    X(FRAME, "frame")     /* on a stack: the call at `site`, whose values are its first fields */

typedef enum layout_form {
#define X(name, text) FORM_##name,
    LAYOUT_FORMS(X)
#undef X
} layout_form;

const char *layout_form_name(layout_form form);

typedef struct layout_class {
    const char *name; /* NULL if no object has this number */
    layout_form form;
    uint32_t bytes; /* a multiple of HEAP_ALIGNMENT, with the header; an array's elements apart */
    uint32_t site;  /* among the kernel's sites */
    uint32_t field_count;
    const uint32_t *fields; /* among the layout's, inherited ones included */
    class_bits misfits;     /* of an array's elements, as for a field */
} layout_class;

typedef struct heap_layout {
    uint32_t class_count;
    const layout_class *classes; /* by number; those below HEAP_GLOBALS have no name */
    uint32_t field_count;
    const layout_field *fields;
    heap_usage elements[HEAP_CLASS_COUNT]; /* by kind: of the arrays that are not arguments */

    bool needs_graph; /* else the arguments are all there is, and only primitives are in them */
    bool allocates;   /* in the graph */
    bool needs_stack;
    bool synchronises; /* the code uses a volatile field, an atomic or a monitor */
} heap_layout;

/* What a launch passes after the kernel's own arguments, each in 32 bits, if the layout needs a
 * graph or a stack.
 *
 * A work item's stack holds its calls' frames from the end down, and from the start up the objects
 * that cannot outlive it. It starts at the reference
 *
 *     STACK_BASE + ((y * STACK_PITCH + x) & STACK_MASK) * STACK_UNITS
 *
 * and work items that run at once must not share one. A stack needs no initial contents, but its
 * first header must be readable. A record may refer to it: see deopt_site.has_stack. */
typedef enum hidden_argument {
    HIDDEN_GLOBALS, /* a reference */
    HIDDEN_STACK_BASE,
    HIDDEN_STACK_UNITS, /* of HEAP_ALIGNMENT */
    HIDDEN_STACK_PITCH,
    HIDDEN_STACK_MASK,
    HIDDEN_ARGUMENT_COUNT
} hidden_argument;
