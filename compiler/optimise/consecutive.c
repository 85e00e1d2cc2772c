/* Speculation on a group's indexes, for the optimistic version of a kernel.
 *
 * An index is often consecutive from lane to lane in all groups but a few: those that straddle two
 * rows, or touch an edge where it is clamped or wraps around. In the quiet part of a kernel this
 * pass assumes that the group is none of those, which turns gathers into vector loads. With t
 * consecutive, and n the same in all lanes:
 *
 *   t / n                        is the first lane's, so t % n is consecutive
 *   t & n                        clears the same bits in every lane
 *   min(t, n), max(t, n)         is t
 *   t < n ? t : n, and the like  takes the consecutive side, or the first lane's if both are
 *
 * Every assumption is tested in every lane, so a wrong guess costs only time. */
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/induction.h"
#include "compiler/analysis/memory.h"
#include "compiler/analysis/quiet.h"
#include "compiler/ir/builder.h"
#include "compiler/optimise/passes.h"

enum {
    MAX_EXPRESSION_DEPTH = 8,
    MIN_ROW_WIDTH = 64 /* below which too many groups would straddle two rows */
};

static bool is_consecutive(const ir_node *node) {
    return node->shape.kind == SHAPE_STRIDED && node->shape.stride == 1;
}

/* Uniform, and no loop's counter. A bound that sweeps through the range meets every group. */
static bool is_steady(const ir_node *node, int depth) {
    bool steady = is_uniform(node) && node->operation != IR_PHI && depth > 0;
    for_each_value (operand, &node->inputs) {
        steady = steady && is_steady(operand, depth - 1);
    }
    return steady;
}

static bool meets_bound(const ir_node *moving, const ir_node *bound) {
    return is_consecutive(moving) && is_steady(bound, MAX_EXPRESSION_DEPTH);
}

/* The node's value in the group's first lane, or NULL if that is not easily had. */
static ir_node *in_first_lane(ir_builder *at, ir_node *node, int depth) {
    if (node->operation == IR_ITEM_X) {
        return ir_leaf(at->function, IR_GROUP_X, TYPE_I32, 0);
    }
    if (is_uniform(node)) {
        return node;
    }
    if (depth == 0 || !node_has(node, IS_PURE)) {
        return NULL;
    }
    ir_node *operands[3] = {NULL};
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        operands[i] = in_first_lane(at, input(node, i), depth - 1);
        if (!operands[i]) {
            return NULL;
        }
    }
    return emit(at, node->operation, node->type, operands[0], operands[1], operands[2]);
}

static void assume(ir_builder *at, ir_node *condition) {
    emit_fixed(at, IR_ASSUME, TYPE_VOID, condition);
}

/* In the form of a bounds check, which one scalar comparison makes for the whole group. */
static void assume_within(ir_builder *at, ir_node *value, ir_node *count) {
    assume(at, emit_binary(at, IR_ULT, value, emit_with(at, IR_MAX, count, 0)));
}

static ir_node *assume_one_row(ir_builder *at, ir_node *quotient) {
    ir_node *width = input(quotient, 1);
    if (quotient->operation != IR_DIV) {
        width = ir_constant(at->function, TYPE_I32,
                            is_constant(width) ? 1LL << (width->immediate & 31) : 0);
    }
    bool is_wide = !is_constant(width) || width->immediate >= MIN_ROW_WIDTH;
    ir_node *row = is_wide && meets_bound(input(quotient, 0), width)
                       ? in_first_lane(at, quotient, MAX_EXPRESSION_DEPTH)
                       : NULL;
    if (!row) {
        return NULL;
    }
    /* Division rounds toward zero, so the dividend must not be negative. Nor can it then wrap. */
    ir_node *dividend = input(quotient, 0);
    if (dividend->operation != IR_ITEM_X) {
        assume_within(at, dividend, ir_constant(at->function, TYPE_I32, INT32_MAX));
        assume_within(at, in_first_lane(at, dividend, MAX_EXPRESSION_DEPTH),
                      ir_constant(at->function, TYPE_I32, INT32_MAX));
    }
    assume_within(at, emit_binary(at, IR_SUB, dividend, emit_binary(at, IR_MUL, row, width)),
                  width);
    return row;
}

static ir_node *assume_no_wrap(ir_builder *at, ir_node *masked, ir_node *moving,
                               const ir_node *mask) {
    const int64_t low_bits = MIN_ROW_WIDTH - 1;
    bool keeps_low_bits = !is_constant(mask) || (mask->immediate & low_bits) == low_bits;
    ir_node *first = keeps_low_bits ? in_first_lane(at, masked, MAX_EXPRESSION_DEPTH) : NULL;
    if (!first) {
        return NULL;
    }
    ir_node *cleared =
        emit_binary(at, IR_SUB, in_first_lane(at, moving, MAX_EXPRESSION_DEPTH), first);
    ir_node *guess = emit_binary(at, IR_SUB, moving, cleared);
    ir_node *truth = emit_binary(at, IR_AND, input(masked, 0), input(masked, 1));
    assume(at, emit_binary(at, IR_EQ, guess, truth));
    return guess;
}

static ir_node *assume_unclamped(ir_builder *at, ir_operation operation, ir_node *moving,
                                 ir_node *bound) {
    if (operation == IR_MIN) {
        assume_within(at, moving, bound);
        return moving;
    }
    ir_node *least = emit_with(at, IR_MAX, bound, 0);
    ir_node *largest = ir_constant(at->function, TYPE_I32, INT32_MAX);
    assume_within(at, emit_binary(at, IR_SUB, moving, least),
                  emit_binary(at, IR_SUB, largest, least));
    return moving;
}

static ir_node *assume_one_side(ir_builder *at, ir_node *choice) {
    ir_node *test = input(choice, 0);
    bool changes_once = test->inputs.count == 2 && (meets_bound(input(test, 0), input(test, 1)) ||
                                                    meets_bound(input(test, 1), input(test, 0)));
    ir_node *if_true = input(choice, 1);
    ir_node *if_false = input(choice, 2);
    if (!changes_once || !(is_consecutive(if_true) || is_consecutive(if_false))) {
        return NULL;
    }
    ir_node *guess = is_consecutive(if_true) && is_consecutive(if_false)
                         ? in_first_lane(at, test, MAX_EXPRESSION_DEPTH)
                         : ir_constant(at->function, TYPE_BOOL, is_consecutive(if_true));
    if (!guess) {
        return NULL;
    }
    assume(at, is_constant(guess) ? emit_select(at, guess, test, emit_not(at, test))
                                  : emit_not(at, emit_binary(at, IR_XOR, test, guess)));
    return emit_select(at, guess, if_true, if_false);
}

/* Returns what may stand for the node, or NULL. */
static ir_node *straighten(ir_builder *at, ir_node *node, declining where) {
    if (node->operation == IR_DIV || node->operation == IR_SHR || node->operation == IR_USHR) {
        return assume_one_row(at, node);
    }
    if (where == ACROSS_ROWS) {
        return NULL;
    }
    switch (node->operation) {
    case IR_SELECT:
        return assume_one_side(at, node);
    case IR_AND:
    case IR_MIN:
    case IR_MAX: {
        ir_node *moving = input(node, is_uniform(input(node, 0)));
        ir_node *bound = input(node, !is_uniform(input(node, 0)));
        if (!meets_bound(moving, bound)) {
            return NULL;
        }
        return node->operation == IR_AND ? assume_no_wrap(at, node, moving, bound)
                                         : assume_unclamped(at, node->operation, moving, bound);
    }
    default:
        return NULL;
    }
}

/* By node id: whether some array index is computed from the node. */
static bool *find_index_terms(const ir_function *function) {
    bool *in_index = arena_array(function->memory, bool, function->node_count);
    for (uint32_t index = function->blocks.count; index-- > 0;) {
        const node_vector *nodes = &function->blocks.items[index]->nodes;
        for (uint32_t i = nodes->count; i-- > 0;) {
            const ir_node *node = nodes->items[i];
            if (node_has(node, HAS_ARRAY)) {
                in_index[input(node, ELEMENT_INDEX)->id] = true;
            } else if (in_index[node->id]) {
                for_each_value (operand, &node->inputs) {
                    in_index[operand->id] = true;
                }
            }
        }
    }
    return in_index;
}

/* One sweep guesses the shapes as it changes them. It takes a counter to keep its first shape. */
static void guess_phis(const ir_block *block) {
    for_each_value (phi, &block->phis) {
        bool counts = is_loop_header(block) && step_of(block->loop, phi) != 0;
        phi->shape =
            counts ? ir_resolve(input(phi, FROM_PREHEADER))->shape : (ir_shape){SHAPE_VARYING, 0};
    }
}

void assume_consecutive(ir_function *function, declining where) {
    quiet_part part = find_quiet_part(function);
    const bool *in_index = find_index_terms(function);
    for_each_value (block, &function->blocks) {
        ir_builder at = {function, block, NULL};
        bool quiet = starts_quiet(&part, block);
        guess_phis(block);
        node_vector nodes = ir_take_nodes(block);
        for_each_value (node, &nodes) {
            quiet &= !is_side_effect(node);
            ir_resolve_inputs(node);
            node->shape = infer_shape(node);
            ir_append(function, block, node);
            uint32_t placed = block->nodes.count;
            if (quiet && in_index[node->id] && node->type == TYPE_I32 &&
                node->shape.kind == SHAPE_VARYING) {
                node->replacement = straighten(&at, node, where);
            }
            for (; placed < block->nodes.count; placed++) {
                block->nodes.items[placed]->shape = infer_shape(block->nodes.items[placed]);
            }
        }
    }
    remove_dead_code(function);
}
