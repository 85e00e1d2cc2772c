#include "compiler/ir/builder.h"
#include "compiler/lower/lower.h"
#include "compiler/optimise/passes.h"

#include <stdlib.h>

enum {
    MAX_STRIDE = 1 << 16 /* far too little to wrap around within one group */
};

static bool is_natural(const ir_node *node) {
    const ir_node *floor = node->operation == IR_MAX ? input(node, 1) : node;
    return node->operation == IR_LENGTH || (is_constant(floor) && floor->immediate >= 0);
}

/* All lanes of a strided index are in bounds if the lowest is, with room above it for the rest. */
static ir_node *all_in_bounds(ir_builder *at, const ir_node *test) {
    if (test->operation != IR_ULT) {
        return NULL;
    }
    ir_node *index = input(test, 0);
    ir_node *length = input(test, 1);
    int64_t stride = index->shape.stride;
    if (stride == 0 || llabs(stride) > MAX_STRIDE || !is_uniform(length) || !is_natural(length)) {
        return NULL;
    }
    int64_t reach = stride * (at->function->lanes - 1);
    ir_node *lowest =
        emit_with(at, IR_ADD, emit_unary(at, IR_FIRST_LANE, index), reach < 0 ? reach : 0);
    ir_node *limit = emit_with(at, IR_MAX, emit_with(at, IR_SUB, length, llabs(reach)), 0);
    return emit_binary(at, IR_ULT, lowest, limit);
}

static ir_node *scalarise_any(ir_builder *at, ir_node *mask) {
    if (is_uniform(mask)) {
        return mask;
    }
    ir_node *all = mask->operation == IR_NOT ? all_in_bounds(at, input(mask, 0)) : NULL;
    return all ? emit_not(at, all) : NULL;
}

void scalarise_tests(ir_function *function) {
    for_each_value (block, &function->blocks) {
        ir_builder at = {function, block, NULL};
        node_vector nodes = ir_take_nodes(block);
        for_each_value (node, &nodes) {
            ir_append(function, block, node);
            if (node->operation == IR_ANY) {
                node->replacement = scalarise_any(&at, input(node, 0));
            }
        }
    }
    remove_dead_code(function);
}
