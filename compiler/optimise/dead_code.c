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

/* Marks all that `root` depends on. `work` has room for every node. */
static void mark_live(ir_node *root, bool *live, ir_node **work) {
    uint32_t waiting = 0;
    live[root->id] = true;
    work[waiting++] = root;
    while (waiting > 0) {
        const node_vector inputs = work[--waiting]->inputs;
        for (uint32_t i = 0; i < inputs.count; i++) {
            ir_node *operand = inputs.items[i];
            if (operand->replacement) {
                operand = inputs.items[i] = ir_resolve(operand);
            }
            if (!live[operand->id]) {
                live[operand->id] = true;
                work[waiting++] = operand;
            }
        }
    }
}

void remove_dead_code(ir_function *function) {
    arena scratch = arena_within(function->memory);
    bool *live = arena_array(&scratch, bool, function->node_count);
    ir_node **work = arena_array(&scratch, ir_node *, function->node_count);
    for_each_value (block, &function->blocks) {
        for_each (node, &block->nodes) {
            if (node_has(*node, HAS_EFFECT)) {
                mark_live(*node, live, work);
            }
        }
        mark_live(block->terminator, live, work);
    }
    for_each_value (block, &function->blocks) {
        keep_live(&block->phis, live);
        keep_live(&block->nodes, live);
    }
    arena_release(&scratch);
}
