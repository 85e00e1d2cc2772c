/* Turns one version's allocated machine instructions into real ones. */
#pragma once

#include "compiler/amdgcn/program.h"

/* Where a version's banks and slots lie. In each file the pairs come first, to be aligned, then the
 * single registers, and last the vector registers whose lanes are the scalars' slots. */
typedef struct register_map {
    uint32_t first[BANK_COUNT];
    uint32_t first_slot[BANK_COUNT]; /* in words: of scratch memory, or lanes */
    uint32_t first_lane_register;
    uint32_t vector_registers;
    uint32_t scalar_registers;
    uint32_t scratch_bytes;
} register_map;

register_map map_registers(const machine_function *function);

typedef struct expander {
    gcn_program *program;
    const machine_function *function;
    register_map map;
    gcn_operand exec; /* the mask that exec is a copy of; none if it is all ones */
    int32_t end_of_wave;
} expander;

/* Any but a branch or GCN_LEAVE. */
void expand_gcn_instruction(expander *self, const machine_instruction *instruction);

/* Of a value in a register, or of a constant that stands in the instruction. */
gcn_operand gcn_operand_of(const expander *self, value_id value);
gcn_operand scratch_of(unsigned bank);
/* The value's own register, or else its bank's scratch register with the value loaded. */
gcn_operand from_anywhere(expander *self, value_id value);

void copy_to(expander *self, gcn_operand to, gcn_operand from);
void load_launch_field(expander *self, gcn_operand to, size_t offset);

/* NO_OPERAND stands for all lanes. */
void set_exec(expander *self, gcn_operand mask);
/* Exec must be all ones at every branch and label. */
void restore_exec(expander *self);

void expand_record_start(expander *self, const machine_instruction *record);
void expand_record_value(expander *self, const machine_instruction *record);

/* Goes to `resume` unless the launch is cancelled, or falls through to it. */
void expand_poll(expander *self, int32_t resume);
