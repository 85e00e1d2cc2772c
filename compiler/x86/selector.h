/* What the parts of the instruction selector share: the forms that a value takes in registers, and
 * the ways between them. */
#pragma once

#include "compiler/machine/access.h"
#include "compiler/machine/emitter.h"
#include "compiler/machine/sites.h"
#include "compiler/x86/instructions.h"

enum {
    MAX_PARTS = 8
};

/* The registers of a vector, from its lowest lanes up. A uniform one repeats the same register. */
typedef struct parts {
    uint32_t count;
    value_id at[MAX_PARTS];
} parts;

/* A node has a scalar, or a vector, or else is a uniform test that each user makes for itself. A
 * mask's lanes are as wide as those that were compared. */
typedef struct selected {
    value_id scalar; /* a bool is one or zero; the upper half of a 32-bit value is junk */
    parts vector;
} selected;

/* Sixteen bytes of each lane's object, two lanes to a register. */
typedef struct object_rows {
    const ir_node *object; /* NULL once they may be out of date */
    const ir_node *mask;
    int32_t offset;
    bool are_wide;    /* paired for 64-bit fields */
    uint32_t read_at; /* the id of the node that needed them */
    value_id pairs[2 * MAX_PARTS];
} object_rows;

typedef struct selector {
    machine_emitter emitter;
    const ir_function *source;
    site_table *sites;
    selected *nodes; /* by id */
    table constants;
    object_rows rows; /* the latest */
} selector;

/* Sets the allocator's constraints from the instruction table. */
machine_instruction constrained(machine_instruction instruction);

/* Pure instructions. Sources that one does not take are zero. */
value_id vector_op(selector *self, x86_opcode opcode, value_id first, value_id second,
                   int32_t immediate);
parts each_part(selector *self, x86_opcode opcode, parts first, parts second, int32_t immediate);
parts ternary(selector *self, x86_opcode opcode, parts first, parts second, parts third);
/* Takes the opcode's immediate form if the second source is a constant that fits. */
value_id scalar_op(selector *self, x86_opcode opcode, bool wide, value_id first, value_id second);
machine_instruction scalar_instruction(selector *self, x86_opcode opcode, bool wide, value_id first,
                                       value_id second);

#define NO_PARTS ((parts){0})

value_id scalar_constant(selector *self, int64_t value);
value_id launch_field(selector *self, size_t offset);
value_id vector_constant(selector *self, const void *bytes);
parts splat(selector *self, bool wide, int64_t bits);
parts repeat(const selector *self, bool wide, value_id part);

static inline uint32_t part_count(const selector *self, bool wide) {
    return self->source->lanes == 1 ? 1 : self->source->lanes / (wide ? 4 : 8);
}

/* Lane zero's value. It may change the flags. */
value_id as_scalar(selector *self, const ir_node *node);
/* With lanes of its type's width. */
parts as_vector(selector *self, const ir_node *node);
parts as_mask(selector *self, const ir_node *node, bool wide);
bool is_wide_mask(const selector *self, const ir_node *node);
/* A bit for each active lane. */
value_id as_lane_bits(selector *self, const ir_node *mask);

/* Between lanes of 32 and of 64 bits, by an instruction that reads or writes half a register. */
parts widen(selector *self, x86_opcode opcode, parts narrow);
parts join_halves(selector *self, parts halves);
/* One half of each 64-bit lane. */
parts keep_halves(selector *self, parts wide, bool high);

/* Sets the flags from a uniform bool, and returns the condition under which it is true. */
x86_condition test_truth(selector *self, const ir_node *node);

/* Stores a vector in the frame's staging area. */
void stage(selector *self, parts vector, int32_t offset);

bool is_field_of_each_lane(const element_access *element);
parts load_field_of_each_lane(selector *self, const element_access *element, const ir_node *node);

/* Each selects a node of its kind. */
value_id select_scalar(selector *self, const ir_node *node);
parts select_vector(selector *self, const ir_node *node);
selected select_load(selector *self, const ir_node *node);
void select_store(selector *self, const ir_node *node);
parts select_atomic(selector *self, const ir_node *node);
