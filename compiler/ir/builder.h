/* Appends nodes to a block, folding them as it goes. */
#pragma once

#include "compiler/ir/ir.h"

typedef struct ir_builder {
    ir_function *function;
    ir_block *block;
    value_table *known; /* if set, an equal node that dominates the block is reused */
} ir_builder;

/* Returns a simpler or an existing equivalent of a pure node, or else appends it. */
ir_node *ir_place(ir_builder *builder, ir_node *node);

/* Each of these makes a pure node and places it. Inputs that it does not take are NULL. */
ir_node *emit(ir_builder *builder, ir_operation operation, ir_type type, ir_node *first,
              ir_node *second, ir_node *third);
ir_node *emit_unary(ir_builder *builder, ir_operation operation, ir_node *operand);
/* Comparisons too. */
ir_node *emit_binary(ir_builder *builder, ir_operation operation, ir_node *left, ir_node *right);
/* With an integer on the right, or a floating-point number, of the left's type. */
ir_node *emit_with(ir_builder *builder, ir_operation operation, ir_node *left, int64_t right);
ir_node *emit_with_float(ir_builder *builder, ir_operation operation, ir_node *left, double right);
ir_node *emit_not(ir_builder *builder, ir_node *condition);
ir_node *emit_select(ir_builder *builder, ir_node *condition, ir_node *if_true, ir_node *if_false);
ir_node *emit_convert(ir_builder *builder, ir_type type, ir_node *operand);
/* Between an integer and the floating-point type of its size. */
ir_node *emit_bitcast(ir_builder *builder, ir_node *operand);
ir_node *emit_negate(ir_builder *builder, ir_node *operand);
ir_node *emit_absolute(ir_builder *builder, ir_node *operand);
ir_node *emit_length(ir_builder *builder, ir_node *array);

/* Cuts an int down to the type with this descriptor letter. Other types pass unchanged. */
ir_node *emit_narrowing(ir_builder *builder, char letter, ir_node *value);

/* Appends a node that is not pure, with one input or none. */
ir_node *emit_fixed(ir_builder *builder, ir_operation operation, ir_type type, ir_node *operand);

/* Branches. The builder goes on where the condition holds, and the other side is returned. */
ir_block *begin_if(ir_builder *builder, ir_node *condition);

/* A loop from zero up to `count`, whose body is what is built between these two. */
typedef struct ir_counting {
    ir_node *counter;
    ir_block *after;
} ir_counting;

ir_counting begin_counting(ir_builder *builder, ir_node *count);
void end_counting(ir_builder *builder, ir_counting loop);
