#include "compiler/analysis/induction.h"

#include <stdlib.h>

enum {
    MAX_BRIEF_TRIPS = 1024,
    MAX_BRIEF_NODES = 64
};

int32_t step_of(const ir_loop *loop, const ir_node *node) {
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

static bool has_few_trips(const counted_loop *loop) {
    if (!is_constant(loop->start) || !is_constant(loop->limit)) {
        return false;
    }
    int64_t past = loop->limit->immediate + loop->step;
    return past == (int32_t)past && llabs(loop->limit->immediate - loop->start->immediate) <=
                                        MAX_BRIEF_TRIPS * llabs(loop->step);
}

/* An index that moves by less than 2^31 cannot wrap from one end of an array to the other. */
static bool walks_array(const ir_loop *loop, const ir_node *counter, const ir_node *node) {
    if (!node_has(node, HAS_ARRAY) || !dominates(node->block, loop->latch)) {
        return false;
    }
    const ir_node *index = input(node, ELEMENT_INDEX);
    if (index->operation != IR_ADD) {
        return index == counter;
    }
    return (input(index, 0) == counter && !loop_contains(loop, input(index, 1)->block)) ||
           (input(index, 1) == counter && !loop_contains(loop, input(index, 0)->block));
}

bool is_brief(const ir_function *function, const ir_loop *loop, bool walks_count) {
    counted_loop counted;
    if (loop->has_children || !find_counted_loop(function, loop, &counted)) {
        return false;
    }
    bool ends = has_few_trips(&counted);
    uint32_t size = 0;
    for (uint32_t index = loop->header->index; index <= loop->latch->index; index++) {
        for_each_value (node, &function->blocks.items[index]->nodes) {
            ends |= walks_count && walks_array(loop, counted.counter, node);
            size++;
        }
    }
    return ends && size <= MAX_BRIEF_NODES;
}
