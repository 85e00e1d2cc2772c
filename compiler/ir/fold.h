/* Local simplification of pure nodes. Every rule gives Java's result bit for bit. */
#pragma once

#include "compiler/ir/builder.h"

/* Returns a simpler equivalent, placing any nodes that it needs, or NULL if there is none. It may
 * put a commutative node's inputs in their canonical order, which has constants on the right. */
ir_node *fold(ir_builder *builder, ir_node *node);

/* The value of a pure node whose inputs are all constants, or NULL if it has to be computed. */
ir_node *evaluate(ir_function *function, const ir_node *node);
