#include "compiler/ir/builder.h"
#include "compiler/ir/control_flow.h"
#include "compiler/lower/lower.h"
#include "compiler/optimise/passes.h"

#include <math.h>

typedef struct switch_tree {
    ir_function *function;
    ir_block *origin;
    ir_node *selector;
    case_vector runs; /* each from its key up to the next one's; together they cover every int */
    uint32_t *edges;  /* by successor: the origin's position among its predecessors */
} switch_tree;

static void add_run(switch_tree *tree, int32_t from, uint32_t successor) {
    if (tree->runs.count > 0 && vector_last(&tree->runs).key == from) {
        tree->runs.count--;
    }
    if (tree->runs.count == 0 || vector_last(&tree->runs).successor != successor) {
        vector_push(tree->function->memory, &tree->runs, (ir_case){from, successor});
    }
}

static ir_block *search_runs(const switch_tree *tree, uint32_t first, uint32_t count) {
    ir_function *function = tree->function;
    ir_builder at = {function, ir_block_make(function), NULL};
    if (count == 1) {
        uint32_t successor = tree->runs.items[first].successor;
        ir_block *target = tree->origin->successors.items[successor];
        ir_jump(function, at.block, target);
        for_each_value (phi, &target->phis) {
            ir_add_input(function, phi, input(phi, tree->edges[successor]));
        }
        return at.block;
    }
    uint32_t half = count / 2;
    ir_node *is_below = emit_with(&at, IR_LT, tree->selector, tree->runs.items[first + half].key);
    ir_block *below = search_runs(tree, first, half);
    ir_branch(function, at.block, is_below, below, search_runs(tree, first + half, count - half));
    return at.block;
}

static void lower_switch(ir_function *function, ir_block *block) {
    switch_tree tree = {function, block, input(block->terminator, 0),
                        .edges = arena_array(function->memory, uint32_t, block->successors.count)};
    for (uint32_t i = 0; i < block->successors.count; i++) {
        tree.edges[i] = block_position(&block->successors.items[i]->predecessors, block);
    }
    add_run(&tree, INT32_MIN, 0);
    for_each (entry, block->terminator->cases) {
        add_run(&tree, entry->key, entry->successor);
        if (entry->key < INT32_MAX) {
            add_run(&tree, entry->key + 1, 0);
        }
    }
    ir_block *root = search_runs(&tree, 0, tree.runs.count);
    ir_cut_edges(function, block, IR_JUMP, NULL);
    ir_connect(function, block, root);
}

static ir_node *keep_bits(ir_builder *at, ir_node *value, int64_t mask) {
    return emit_with(at, IR_AND, emit_bitcast(at, value), mask);
}

/* The divisor's significand, as a number from one up to two. */
static ir_node *significand_of(ir_builder *at, ir_node *divisor) {
    ir_node *normal = emit_select(at, emit_with_float(at, IR_LT, divisor, 0x1p-1022),
                                  emit_with_float(at, IR_MUL, divisor, 0x1p54), divisor);
    ir_node *fraction = keep_bits(at, normal, 0xfffffffffffff);
    return emit_bitcast(at, emit_with(at, IR_OR, fraction, 0x3ff0000000000000));
}

/* One step of long division, of up to fifty bits. It takes a multiple of the divisor that is large
 * enough for the quotient to be an exact integer, or one too large. The difference is below that
 * multiple and has no finer bits than it has, so the fused multiply-add does not round. */
static ir_node *reduce(ir_builder *at, ir_node *rest, ir_node *divisor, ir_node *digits) {
    ir_node *magnitude = emit_bitcast(at, keep_bits(at, rest, 0x7ff0000000000000));
    ir_node *scaled =
        emit_with_float(at, IR_MUL, emit_binary(at, IR_MUL, magnitude, digits), 0x1p-50);
    ir_node *multiple = emit_select(at, emit_binary(at, IR_LT, divisor, scaled), scaled, divisor);
    ir_node *quotient = emit_unary(at, IR_FLOOR, emit_binary(at, IR_DIV, rest, multiple));
    ir_node *left = emit(at, IR_FMA, TYPE_F64, emit_negate(at, quotient), multiple, rest);
    return emit_select(at, emit_with_float(at, IR_LT, left, 0),
                       emit_binary(at, IR_ADD, left, multiple), left);
}

/* The remainder is always exact, so floats may take it as doubles. */
static ir_node *lower_remainder(ir_builder *at, const ir_node *node) {
    ir_function *function = at->function;
    ir_node *dividend = emit_convert(at, TYPE_F64, input(node, 0));
    ir_node *divisor = emit_absolute(at, emit_convert(at, TYPE_F64, input(node, 1)));
    ir_node *digits = significand_of(at, divisor);
    ir_node *start = emit_absolute(at, dividend);
    ir_node *is_defined =
        emit_binary(at, IR_AND, emit_with_float(at, IR_LT, start, INFINITY),
                    emit_binary(at, IR_LT, ir_float_constant(function, TYPE_F64, 0), divisor));
    start = emit_select(at, is_defined, start, ir_float_constant(function, TYPE_F64, NAN));

    ir_builder header = {function, ir_block_make(function), NULL};
    ir_builder body = {function, ir_block_make(function), NULL};
    ir_node *rest = ir_add_phi(function, header.block, TYPE_F64);
    ir_jump(function, at->block, header.block);
    ir_add_input(function, rest, start);
    ir_jump(function, body.block, header.block);
    ir_add_input(function, rest, reduce(&body, rest, divisor, digits));
    at->block = ir_block_make(function);
    ir_branch(function, header.block, emit_binary(&header, IR_LE, divisor, rest), body.block,
              at->block);

    ir_node *bits =
        emit_binary(at, IR_OR, emit_bitcast(at, rest), keep_bits(at, dividend, INT64_MIN));
    return emit_convert(at, node->type, emit_bitcast(at, bits));
}

static void lower_remainders(ir_function *function, ir_block *block) {
    ir_builder at = {function, block, NULL};
    ir_block *exit = NULL;
    node_vector nodes = ir_take_nodes(block);
    for_each_value (node, &nodes) {
        if (node->operation != IR_REM) {
            ir_append(function, at.block, node);
            continue;
        }
        if (!exit) {
            exit = ir_block_make(function);
            ir_move_exit(block, exit);
        }
        node->replacement = lower_remainder(&at, node);
    }
    if (exit) {
        ir_jump(function, at.block, exit);
    }
}

void lower_control(ir_function *function) {
    for (uint32_t index = 0, count = function->blocks.count; index < count; index++) {
        ir_block *block = function->blocks.items[index];
        if (block->terminator->operation == IR_SWITCH) {
            lower_switch(function, block);
        }
        lower_remainders(function, block);
    }
    analyse_control_flow(function);
    remove_dead_code(function);
}
