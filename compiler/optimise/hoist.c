/* Loop-invariant code motion. Pure nodes cannot fail, so they move even from blocks that might not
 * run. Inner loops come first, and their preheaders belong to the loops around them. */
#include "compiler/optimise/passes.h"

bool hoist_if_invariant(ir_function *function, const ir_loop *loop, ir_node *node) {
    if (!node_has(node, IS_PURE)) {
        return false;
    }
    for_each_value (operand, &node->inputs) {
        if (loop_contains(loop, operand->block)) {
            return false;
        }
    }
    ir_append(function, loop->preheader, node);
    return true;
}

static void hoist_from_block(ir_function *function, ir_block *block) {
    uint32_t kept = 0;
    for_each_value (node, &block->nodes) {
        if (!hoist_if_invariant(function, block->loop, node)) {
            block->nodes.items[kept++] = node;
        }
    }
    block->nodes.count = kept;
}

void hoist_invariants(ir_function *function) {
    for_each_value (loop, &function->loops) {
        for (uint32_t index = loop->header->index; index <= loop->latch->index; index++) {
            ir_block *block = function->blocks.items[index];
            if (block->loop == loop && !block->cold) {
                hoist_from_block(function, block);
            }
        }
    }
}

/* The outermost loop goes over the groups. What fails for all of them may fail before the first. */
void hoist_assumptions(ir_function *function) {
    for_each_value (block, &function->blocks) {
        const ir_loop *loop = block->loop;
        if (!loop || loop->parent || !dominates(block, loop->latch)) {
            continue;
        }
        uint32_t kept = 0;
        for_each_value (node, &block->nodes) {
            if (node->operation == IR_ASSUME && !loop_contains(loop, input(node, 0)->block)) {
                ir_append(function, loop->preheader, node);
            } else {
                block->nodes.items[kept++] = node;
            }
        }
        block->nodes.count = kept;
    }
}
