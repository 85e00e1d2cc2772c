/* What the parts of the instruction selector share: where values are, and legal instructions. */
#pragma once

#include "compiler/amdgcn/instructions.h"
#include "compiler/analysis/memory.h"
#include "compiler/machine/emitter.h"
#include "compiler/machine/sites.h"

typedef struct gcn_selector {
    machine_emitter emitter;
    site_table *sites;
    array_set stored;
    bool allocates;
    value_id *values; /* by node id: lane zero's if strided; none for a test that each user makes */
    table constants;
} gcn_selector;

typedef struct source {
    value_id value;
    uint8_t modifiers; /* TAKES_HIGH_HALF, IS_NEGATED */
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

source constant_bits(gcn_selector *self, bool wide, int64_t bits);
source launch_value(gcn_selector *self, bool wide, size_t offset);

/* Each lane's work item. */
source own_x(gcn_selector *self);
source own_row(gcn_selector *self);

/* Every lane's value, in a register of either kind. A bool is a mask. */
source lanes_of(gcn_selector *self, const ir_node *node);
/* Lane zero's value of an int or a reference, in a scalar register. */
source scalar_of(gcn_selector *self, const ir_node *node);
/* A copy in vector registers, unless it is there already. */
source in_vector(gcn_selector *self, source value);

/* A vector instruction may read one scalar register, and no literal. These copy what else it needs.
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

source multiply_longs(gcn_selector *self, source left, source right);

/* Each selects a node of its kind. */
value_id select_arithmetic(gcn_selector *self, const ir_node *node);
value_id select_gcn_load(gcn_selector *self, const ir_node *node);
void select_gcn_store(gcn_selector *self, const ir_node *node);
value_id select_gcn_atomic(gcn_selector *self, const ir_node *node);
void select_gcn_record(gcn_selector *self, const ir_node *record);
