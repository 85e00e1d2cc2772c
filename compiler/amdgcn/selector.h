/* What the parts of the instruction selector share: where values are, and legal instructions. */
#pragma once

#include "compiler/amdgcn/instructions.h"
#include "compiler/analysis/memory.h"
#include "compiler/machine/emitter.h"
#include "compiler/machine/sites.h"

typedef struct gcn_selector {
    machine_emitter emitter;
    const ir_function *linear;
    site_table *sites;
    array_set stored;
    value_id *values; /* by node id: lane zero's if strided; none for a test that each user makes */
    const uint32_t *use_counts; /* by node id */
    bool *has_absorbed;         /* by node id */
    table constants;
} gcn_selector;

typedef struct source {
    value_id value;
    uint8_t modifiers; /* TAKES_HIGH_HALF, IS_NEGATED, IS_ABSOLUTE */
} source;

#define NO_SOURCE ((source){0})

static inline source plain(value_id value) {
    return (source){value, 0};
}

static inline source high_half(source pair) {
    return (source){pair.value, TAKES_HIGH_HALF};
}

static inline source negated(source number) {
    return (source){number.value, (uint8_t)(number.modifiers ^ IS_NEGATED)};
}

/* Whether `user` alone needs `node`, and may as well compute it on the way. */
static inline bool can_absorb(const gcn_selector *self, const ir_node *user, const ir_node *node) {
    return node->block == user->block && self->use_counts[node->id] == 1;
}

/* Whether the low half of this long comes from the high half of another alone. */
static inline bool shifts_high_half_down(const ir_node *node) {
    return (node->operation == IR_SHR || node->operation == IR_USHR) &&
           is_constant(input(node, 1)) && (input(node, 1)->immediate & 32);
}

source constant_bits(gcn_selector *self, bool wide, int64_t bits);
source launch_value(gcn_selector *self, bool wide, size_t offset);
/* A field of the amdgcn_argument for this leaf. */
source argument_field(gcn_selector *self, const ir_node *argument, bool wide, size_t offset);

source own_lane(gcn_selector *self);

/* Every lane's value, in a register of either kind. A bool is a mask. */
source lanes_of(gcn_selector *self, const ir_node *node);
/* The same as a source of vector arithmetic, which can take a half, a magnitude or a negation. */
source operand_for(gcn_selector *self, const ir_node *node);
/* Lane zero's value of an int or a reference, in a scalar register. */
source scalar_of(gcn_selector *self, const ir_node *node);
/* A copy in vector registers, unless it is there already. */
source in_vector(gcn_selector *self, source value);

/* A vector instruction may read one scalar register, and few a literal. These copy what else it
 * needs.
 */
machine_instruction legal_vector(gcn_selector *self, gcn_opcode opcode, source first, source second,
                                 source third);
source vector3(gcn_selector *self, gcn_opcode opcode, source first, source second, source third);
source vector2(gcn_selector *self, gcn_opcode opcode, source first, source second);
/* Runs a 32-bit instruction on both halves of pairs. */
source both_halves(gcn_selector *self, gcn_opcode opcode, source first, source second,
                   source third);
/* GCN_PAIR, GCN_ADD_PAIRS or GCN_SUBTRACT_PAIRS. */
source pair_sequence(gcn_selector *self, gcn_opcode opcode, source first, source second);

machine_instruction legal_scalar(gcn_selector *self, gcn_opcode opcode, source first,
                                 source second);
source scalar2(gcn_selector *self, gcn_opcode opcode, source first, source second);

/* Gives a real instruction its result. */
source emit_result(gcn_selector *self, machine_instruction instruction);

/* Sets SCC from a uniform bool, and returns the value of SCC that means true. */
bool test_in_scc(gcn_selector *self, const ir_node *node);

/* The same for the input of a branch or an assumption, which may use vcc instead. */
gcn_condition test_for_branch(gcn_selector *self, const ir_node *exit);

/* One vector instruction for an int and the node that it is made from, or NO_SOURCE. */
source select_fused(gcn_selector *self, const ir_node *node);

source multiply_longs(gcn_selector *self, source left, source right);

/* Each selects a node of its kind. */
value_id select_arithmetic(gcn_selector *self, const ir_node *node);
value_id select_gcn_load(gcn_selector *self, const ir_node *node);
void select_gcn_store(gcn_selector *self, const ir_node *node);
value_id select_gcn_atomic(gcn_selector *self, const ir_node *node);
void select_gcn_record(gcn_selector *self, const ir_node *record);
