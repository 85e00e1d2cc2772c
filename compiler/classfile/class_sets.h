/* The classes that the verifier gives to references, as numbered sets of names.
 *
 * Where paths meet it takes the union, and not the common superclass (Coglio, 2003). That needs no
 * class to be loaded, and is exact for interfaces too. An array's name is its descriptor. */
#pragma once

#include "compiler/support/table.h"
#include "compiler/support/vector.h"

typedef uint16_t class_set_id; /* zero is the empty set */
typedef VECTOR(const char *) name_vector;

typedef struct class_sets {
    arena *memory;
    VECTOR(name_vector) all; /* equal names have equal addresses */
    table singles;           /* by the hash of the name */
    table unions;            /* by two ids */
    uint64_t steps;          /* past VERIFIER_MAX_STEPS, every answer is the empty set */
} class_sets;

class_sets class_sets_make(arena *memory);

class_set_id set_of_class(class_sets *self, const char *name);
/* Of the first type in `descriptor`. Empty for a primitive, and for the opcode table's "L;". */
class_set_id set_of_descriptor(class_sets *self, const char *descriptor);
/* Gives `one` itself if `other` adds nothing to it. */
class_set_id set_union(class_sets *self, class_set_id one, class_set_id other);
/* `arrays` holds only arrays of references. */
class_set_id set_of_elements(class_sets *self, class_set_id arrays);
