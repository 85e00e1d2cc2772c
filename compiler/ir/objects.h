/* The classes and fields that a function's nodes name by number, in their `subject`. */
#pragma once

#include "compiler/ir/builder.h"
#include "compiler/layout.h"

typedef struct ir_class {
    const char *name;
    layout_form form;
    uint32_t super; /* the class whose fields come first, or zero; it has a lower number */
    bool is_instantiated;
    bool is_device_only;           /* the JVM could not rebuild one */
    const source_position *origin; /* of a lambda: its invokedynamic */
    id_vector fields;              /* its own */
    class_bits misfits;            /* as in the layout */

    /* Set when it is laid out. */
    uint32_t bytes; /* not rounded up */
    uint32_t site;  /* of a frame */
} ir_class;

typedef struct ir_field {
    field_name name;
    heap_class kind;
    uint32_t owner;
    heap_usage usage;
    uint32_t offset; /* zero unless it has been given room */
    class_bits misfits;
} ir_field;

/* What the lowered code reaches besides Java's fields. They serve only to tell accesses apart. */
enum {
    FIELD_HEADER = 1,
    FIELD_MONITOR,
    FIELD_HEAP_TOP,
    FIELD_HEAP_LIMIT,
    FIELD_IN_FRAME,
    FIRST_OWN_FIELD
};

typedef struct object_model {
    arena *memory;
    VECTOR(ir_class) classes;
    VECTOR(ir_field) fields;
    heap_usage elements[HEAP_CLASS_COUNT];
    bool needs_graph;
    bool allocates; /* in the graph */
    bool needs_stack;
    bool has_monitors;
    bool synchronises;
    uint32_t identities;  /* given to objects that are scalars */
    uint32_t stack_top;   /* variables, in units of HEAP_ALIGNMENT: the end of the objects, */
    uint32_t stack_frame; /* and the innermost frame */
} object_model;

/* With the classes and fields that every kernel has. */
object_model *object_model_make(arena *memory);
/* Readies it for another function. */
void forget_placement(object_model *model);
uint32_t add_class(object_model *model, const char *name, layout_form form, uint32_t super);
uint32_t add_field(object_model *model, uint32_t owner, field_name name);

static inline ir_class *class_at(const object_model *model, uint32_t number) {
    return &model->classes.items[number];
}

static inline ir_field *field_at(const object_model *model, uint32_t number) {
    return &model->fields.items[number];
}

/* The kind of element in the arrays of this class, or HEAP_NULL if it is no array. */
heap_class element_kind(const object_model *model, uint32_t number);
/* Whether the class has room for the fields that `owner` declares. */
bool inherits_fields(const object_model *model, uint32_t number, uint32_t owner);
bool class_has_field(const object_model *model, uint32_t number, uint32_t field);
ir_type type_of_kind(heap_class kind);

/* Whether the object's class is one of these. */
ir_node *emit_class_test(ir_builder *at, ir_node *object, id_vector numbers);

/* An element of an array if `field` is zero. */
typedef struct ir_location {
    ir_node *object;
    ir_node *index;
    heap_class kind;
    uint32_t field;
    unsigned flags; /* access_flags */
} ir_location;

/* A field's index is zero until objects are laid out. */
ir_location field_location(ir_function *function, ir_node *object, uint32_t field);
/* `offset` counts bytes from the start of the header. */
ir_location raw_location(ir_function *function, ir_node *object, uint32_t field, heap_class kind,
                         size_t offset);
ir_location monitor_location(ir_function *function, ir_node *object);

/* Appends a load, a store or an atomic operation. Operands that it does not take are NULL. */
ir_node *emit_access(ir_builder *at, ir_operation operation, ir_location location, ir_node *value,
                     ir_node *expected);
void emit_fence(ir_builder *at, fence_kind kind);

/* The hidden arguments are the function's last. */
ir_node *hidden_argument_node(ir_function *function, hidden_argument which);
