/* The closed world of one kernel: the classes that it can meet, and their members.
 *
 * Every object is an argument, is in the client's graph, or is made by the kernel, so the classes
 * that have instances are known. Type tests and virtual calls range over those alone.
 *
 * The builder is optimistic. It takes a field to be constant until it meets a store to it, a class
 * to have no instances until it meets an allocation, and so on. What it learns stays here, and when
 * that spoils an answer already given, the attempt is **stale** and the kernel is built again. */
#pragma once

#include "compiler/classfile/verifier.h"
#include "compiler/compiler.h"
#include "compiler/ir/objects.h"
#include "compiler/support/table.h"

typedef struct java_class java_class;
typedef VECTOR(java_class *) class_vector;

typedef enum class_origin {
    FROM_USER,
    FROM_JDK,      /* or from the device's library alone */
    FROM_CALL_SITE /* spun for an invokedynamic; the JVM shows no frames of such a class */
} class_origin;

struct java_class {
    const char *name;
    class_origin origin;
    java_class *element;   /* of an array of references */
    java_class *same_hash; /* the next in its bucket */
    bool is_queried;       /* this attempt has relied on which of its subtypes have instances */
    bool is_instantiated;

    bool is_record; /* set by can_allocate */

    /* Set by library_version. */
    bool has_sought_overlay;
    const class_file *overlay;

    /* Set by load_class. */
    bool is_loaded;
    uint32_t number;
    const class_file *file; /* NULL for an array, and if it is not to be had */
    java_class *super;

    /* Set by the first question about its supertypes. */
    class_vector supertypes; /* itself included */
    bool is_complete;        /* else it may have others */
};

typedef struct java_field {
    java_class *owner;
    uint32_t number;
    uint16_t flags;
    bool is_written;  /* in objects that may be older than the kernel */
    bool is_promoted; /* this attempt has taken it to be constant */
    bool is_loaded;   /* from memory, in this attempt */
} java_field;

typedef struct java_method {
    java_class *owner;
    const class_file *file; /* the owner's own, or its overlay */
    const class_method *declared;
    struct method_plan *plan; /* the builder's */
} java_method;

/* What is said of every `found`. See claims.c. */
typedef enum claim_kind {
    CLAIM_IS,         /* it is a `wanted` */
    CLAIM_HAS_FIELDS, /* it has room for the fields that `wanted` declares */
    CLAIM_HOLDS       /* it is an array, and each element is a `wanted` */
} claim_kind;

typedef struct type_claim {
    claim_kind kind;
    java_class *found;
    java_class *wanted;
    bool is_false;
} type_claim;

typedef struct java_world {
    arena *memory;
    const compile_request *request;
    object_model *model;
    table classes; /* by the hash of the name */
    table members; /* by the address of the declaration, or of a call site's constant */
    class_vector numbered;
    class_vector instantiated;
    class_vector queried;
    VECTOR(java_field *) fields;
    VECTOR(type_claim *) claims;
    table claims_by_types;
    bool loads_elements; /* of arrays of references */
    bool is_stale;
} java_world;

void world_init(java_world *world, arena *memory, const compile_request *request);
/* Forgets what the last attempt relied on. */
void world_begin_attempt(java_world *world);

/* Neither of these loads anything. The second gives NULL for a primitive. */
java_class *class_named(java_world *world, const char *name);
java_class *class_of_type(java_world *world, const char *descriptor);
java_class *array_class_of(java_world *world, const java_class *element);

static inline bool is_array_class(const java_class *self) {
    return self->name[0] == '[';
}

/* The device library's version of a class of the JDK, or NULL. */
const class_file *library_version(java_world *world, java_class *self);
/* With its superclasses. Returns its file. */
const class_file *load_class(java_world *world, java_class *self);
const class_vector *supertypes_of(java_world *world, java_class *self);
/* The class that does what this call site does, or NULL. */
java_class *link_call_site(java_world *world, const class_file *owner, const class_constant *site,
                           const source_position *position);

typedef enum verdict {
    VERDICT_NO,
    VERDICT_YES,
    VERDICT_UNKNOWN /* a class file is missing */
} verdict;

/* The answer never changes, in a compilation that has all the classes that it will get. */
verdict is_subtype(java_world *world, java_class *self, java_class *wanted);

static inline bool may_be(java_world *world, java_class *self, java_class *wanted) {
    return is_subtype(world, self, wanted) != VERDICT_NO;
}

void instantiate(java_world *world, java_class *self);
/* The classes with instances that are, or may be, subtypes. */
class_vector instances_of(java_world *world, java_class *type);
/* Whether the device can make one, and the JVM could take it over. */
bool can_allocate(java_world *world, java_class *self);

/* Each gives NULL if the device has no such member. `asker` is the class whose code refers to it.
 */
java_field *resolve_field(java_world *world, const class_file *asker, const class_constant *member);
java_method *resolve_static(java_world *world, const class_constant *member);
java_method *resolve_special(java_world *world, java_class *asker, const class_constant *member);
/* The private method that a virtual call names, if it does. */
java_method *resolve_private(java_world *world, const class_constant *member);
bool is_array_clone(const java_class *receiver, const class_constant *member);
java_method *select_virtual(java_world *world, java_class *receiver, const class_constant *member);

java_method *method_in(java_world *world, java_class *owner, const class_file *file,
                       const class_method *declared);
/* The static field that stands for a literal. `descriptor` is a string's or a class's. */
java_field *literal_field(java_world *world, const char *text, const char *descriptor);
