/* The driver moves no load above a branch, so a thread that checks before each load waits for them
 * one by one. Here a block's nodes are sorted into rounds, each with a single assumption at its
 * end. A check goes in the first round that knows its condition, and a load in the round after the
 * last check that came before it. This ends at the block's first effect. */
#include "compiler/analysis/memory.h"
#include "compiler/ir/builder.h"
#include "compiler/optimise/passes.h"
#include "compiler/ptx/ptx.h"

typedef VECTOR(node_vector) round_vector;

static uint32_t round_of_inputs(const uint32_t *rounds, const ir_node *node) {
    uint32_t round = 0;
    for (uint32_t i = 0; i < (is_check(node) ? 1 : node->inputs.count); i++) {
        const ir_node *operand = input(node, i);
        if (operand->block == node->block && rounds[operand->id] > round) {
            round = rounds[operand->id];
        }
    }
    return round;
}

static void emit_round(ir_builder *at, node_vector nodes) {
    ir_node *all_pass = NULL;
    for_each_value (node, &nodes) {
        if (!is_check(node)) {
            ir_append(at->function, at->block, node);
        } else {
            all_pass =
                all_pass ? emit_binary(at, IR_AND, all_pass, input(node, 0)) : input(node, 0);
        }
    }
    if (all_pass) {
        emit_fixed(at, IR_ASSUME, TYPE_VOID, all_pass);
    }
}

static void gather_in_block(ir_builder *at, uint32_t *round_by_node) {
    arena *memory = at->function->memory;
    node_vector nodes = ir_take_nodes(at->block);
    round_vector rounds = {0};
    uint32_t first_safe = 0; /* the first round in which the checks so far have passed */
    uint32_t position = 0;
    for (; position < nodes.count; position++) {
        ir_node *node = nodes.items[position];
        if (node_has(node, HAS_EFFECT) && !is_check(node)) {
            break;
        }
        uint32_t round = round_of_inputs(round_by_node, node);
        if (is_check(node)) {
            first_safe = round < first_safe ? first_safe : round + 1;
        } else if (!node_has(node, IS_PURE)) {
            round = first_safe;
        }
        while (rounds.count <= round) {
            vector_push(memory, &rounds, (node_vector){0});
        }
        vector_push(memory, &rounds.items[round], node);
        round_by_node[node->id] = round;
    }
    for_each_value (round, &rounds) {
        emit_round(at, round);
    }
    for (; position < nodes.count; position++) {
        ir_append(at->function, at->block, nodes.items[position]);
    }
}

void gather_checks(ir_function *function) {
    uint32_t *round_by_node = arena_array(function->memory, uint32_t, function->node_count);
    const bool *after_stores = blocks_after_stores(function, false);
    for_each_value (block, &function->blocks) {
        if (!after_stores[block->index]) {
            gather_in_block(&(ir_builder){function, block, NULL}, round_by_node);
        }
    }
    remove_dead_code(function);
}
