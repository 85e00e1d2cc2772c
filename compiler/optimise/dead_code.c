#include "compiler/optimise/passes.h"

static void keep_live(node_vector *nodes, const bool *live) {
    uint32_t kept = 0;
    for_each_value (node, nodes) {
        if (live[node->id]) {
            nodes->items[kept++] = node;
        }
    }
    nodes->count = kept;
}

void remove_dead_code(ir_function *function) {
    bool *live = arena_array(function->memory, bool, function->node_count);
    node_vector work = {0};
    for_each_value (block, &function->blocks) {
        for_each_node (node, block) {
            if (node_has(node, HAS_EFFECT | IS_TERMINATOR)) {
                live[node->id] = true;
                vector_push(function->memory, &work, node);
            }
        }
        while (work.count > 0) {
            ir_node *node = vector_pop(&work);
            ir_resolve_inputs(node);
            for_each_value (operand, &node->inputs) {
                if (!live[operand->id]) {
                    live[operand->id] = true;
                    vector_push(function->memory, &work, operand);
                }
            }
        }
    }
    for_each_value (block, &function->blocks) {
        keep_live(&block->phis, live);
        keep_live(&block->nodes, live);
    }
}
