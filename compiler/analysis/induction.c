#include "compiler/analysis/induction.h"

/* Zero unless `node` is a phi of the loop that gains a constant each time around. */
static int32_t step_of(const ir_loop *loop, const ir_node *node) {
    if (node->operation != IR_PHI || node->block != loop->header || node->type != TYPE_I32) {
        return 0;
    }
    const ir_node *next = input(node, FROM_LATCH);
    bool steps = next->operation == IR_ADD && input(next, 0) == node && is_constant(input(next, 1));
    return steps ? (int32_t)input(next, 1)->immediate : 0;
}

static bool match_exit(const ir_loop *loop, const ir_block *block, counted_loop *found) {
    if (block->terminator->operation != IR_BRANCH) {
        return false;
    }
    const ir_node *test = input(block->terminator, 0);
    bool stays_if_true = loop_contains(loop, block->successors.items[0]);
    if (test->operation != IR_LT ||
        stays_if_true == loop_contains(loop, block->successors.items[1])) {
        return false;
    }
    for (uint32_t side = 0; side < 2; side++) {
        ir_node *counter = input(test, side);
        ir_node *limit = input(test, 1 - side);
        int32_t step = step_of(loop, counter);
        bool stays_below = (side == 0) == stays_if_true;
        if (step != 0 && (step > 0) == stays_below && !loop_contains(loop, limit->block)) {
            *found =
                (counted_loop){counter,        input(counter, FROM_PREHEADER),         step, limit,
                               !stays_if_true, block->successors.items[!stays_if_true]};
            return true;
        }
    }
    return false;
}

bool find_counted_loop(const ir_function *function, const ir_loop *loop, counted_loop *found) {
    for (uint32_t index = loop->header->index; index < loop->latch->index; index++) {
        const ir_block *block = function->blocks.items[index];
        if (block->loop == loop && dominates(block, loop->latch) &&
            match_exit(loop, block, found)) {
            return true;
        }
    }
    return false;
}
