#include "compiler/ir/builder.h"
#include "compiler/lower/lower.h"
#include "compiler/optimise/passes.h"

#include <stdlib.h>

enum {
    MAX_STRIDE = 1 << 16, /* far too little to wrap around within one group */
    MAX_TEST_DEPTH = 4
};

static bool is_own_x_of_lone_group(const ir_node *node) {
    bool starts = false;
    bool steps = false;
    for (uint32_t i = 0; node->operation == IR_ADD && i < node->inputs.count; i++) {
        starts |= input(node, i)->operation == IR_RANGE_START;
        steps |= input(node, i)->operation == IR_LANE;
    }
    return starts && steps;
}

/* All lanes of a strided index are in bounds if the lowest is, with room above it for the rest. */
static ir_node *all_in_bounds(ir_builder *at, ir_node *index, ir_node *length) {
    int64_t stride = index->shape.stride;
    if (stride == 0 || llabs(stride) > MAX_STRIDE || !is_uniform(length) || !is_natural(length)) {
        return NULL;
    }
    int64_t reach = stride * (at->function->lanes - 1);
    if (is_own_x_of_lone_group(index)) { /* which is not negative, so the highest lane decides */
        return emit_binary(
            at, IR_ULT, emit_with(at, IR_ADD, emit_unary(at, IR_FIRST_LANE, index), reach), length);
    }
    ir_node *lowest =
        emit_with(at, IR_ADD, emit_unary(at, IR_FIRST_LANE, index), reach < 0 ? reach : 0);
    ir_node *limit = emit_with(at, IR_MAX, emit_with(at, IR_SUB, length, llabs(reach)), 0);
    return emit_binary(at, IR_ULT, lowest, limit);
}

/* Whether the test holds in every lane, as scalar code; NULL if it takes vectors to tell. */
static ir_node *in_all_lanes(ir_builder *at, ir_node *test, int depth) {
    if (is_uniform(test)) {
        return test;
    }
    if (test->operation == IR_ULT) {
        return all_in_bounds(at, input(test, 0), input(test, 1));
    }
    bool distributes =
        test->operation == IR_AND ||
        (test->operation == IR_OR && (is_uniform(input(test, 0)) || is_uniform(input(test, 1))));
    ir_node *left = distributes && depth > 0 ? in_all_lanes(at, input(test, 0), depth - 1) : NULL;
    ir_node *right = left ? in_all_lanes(at, input(test, 1), depth - 1) : NULL;
    return right ? emit_binary(at, test->operation, left, right) : NULL;
}

static ir_node *scalarise_any(ir_builder *at, ir_node *mask) {
    if (is_uniform(mask)) {
        return mask;
    }
    ir_node *all =
        mask->operation == IR_NOT ? in_all_lanes(at, input(mask, 0), MAX_TEST_DEPTH) : NULL;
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
