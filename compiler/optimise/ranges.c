/* Range analysis of ints: one interval for each node, good wherever the node is used. One forward
 * sweep finds them. The only loop phis with a range are counters that cannot overflow. */
#include "compiler/analysis/induction.h"
#include "compiler/ir/builder.h"
#include "compiler/optimise/passes.h"

typedef struct interval {
    int64_t low;
    int64_t high;
} interval;

typedef struct range_sweep {
    ir_function *function;
    interval *ranges;      /* by node id */
    counted_loop *counted; /* by header index; without a counter if it might overflow */
} range_sweep;

static const interval ANY_INT = {INT32_MIN, INT32_MAX};
static const interval NATURAL = {0, INT32_MAX};

static int64_t lesser(int64_t left, int64_t right) {
    return left < right ? left : right;
}

static int64_t greater(int64_t left, int64_t right) {
    return left > right ? left : right;
}

static interval hull(interval left, interval right) {
    return (interval){lesser(left.low, right.low), greater(left.high, right.high)};
}

static bool fits_int(interval range) {
    return range.low >= INT32_MIN && range.high <= INT32_MAX;
}

static interval scaled(interval range, int64_t factor) {
    int64_t one = range.low * factor;
    int64_t other = range.high * factor;
    return (interval){lesser(one, other), greater(one, other)};
}

static interval range_of(const range_sweep *self, const ir_node *node) {
    switch (node->operation) {
    case IR_CONSTANT:
        return (interval){node->immediate, node->immediate};
    case IR_ITEM_X:
    case IR_ITEM_Y:
        return (interval){0, INT32_MAX - 1};
    default:
        return node_has(node, IS_LEAF) ? ANY_INT : self->ranges[node->id];
    }
}

static interval element_range(heap_class array) {
    int64_t values = 1LL << (8 << heap_element_shift(array));
    return array == HEAP_CHAR_ARRAY ? (interval){0, values - 1}
                                    : (interval){-values / 2, values / 2 - 1};
}

static interval range_by_constant(ir_operation operation, interval left, int64_t right) {
    int64_t count = right & 31;
    switch (operation) {
    case IR_SHL:
        return scaled(left, 1LL << count);
    case IR_SHR:
        return (interval){left.low >> count, left.high >> count};
    case IR_USHR:
        return (interval){0, (left.low >= 0 ? left.high : UINT32_MAX) >> count};
    case IR_DIV:
        return right > 0 ? (interval){left.low / right, left.high / right} : ANY_INT;
    default:
        return ANY_INT;
    }
}

/* May not fit an int, if the operation may wrap. */
static interval binary_range(ir_operation operation, interval left, interval right) {
    switch (operation) {
    case IR_ADD:
        return (interval){left.low + right.low, left.high + right.high};
    case IR_SUB:
        return (interval){left.low - right.high, left.high - right.low};
    case IR_MUL:
        return hull(scaled(left, right.low), scaled(left, right.high));
    case IR_MIN:
        return (interval){lesser(left.low, right.low), lesser(left.high, right.high)};
    case IR_MAX:
        return (interval){greater(left.low, right.low), greater(left.high, right.high)};
    case IR_AND:
        if (left.low < 0 && right.low < 0) {
            return ANY_INT;
        }
        return (interval){0, lesser(left.low < 0 ? INT32_MAX : left.high,
                                    right.low < 0 ? INT32_MAX : right.high)};
    default:
        return right.low == right.high ? range_by_constant(operation, left, right.low) : ANY_INT;
    }
}

/* The counter's range at the header, where it may be one step past the limit. */
static interval counter_range(const range_sweep *self, const counted_loop *loop) {
    interval start = range_of(self, loop->start);
    interval limit = range_of(self, loop->limit);
    int64_t slack = !loop->inclusive;
    return loop->step > 0
               ? (interval){start.low, greater(start.high, limit.high - slack + loop->step)}
               : (interval){lesser(start.low, limit.low + slack + loop->step), start.high};
}

static interval phi_range(const range_sweep *self, const ir_node *phi) {
    if (is_loop_header(phi->block)) {
        const counted_loop *loop = &self->counted[phi->block->index];
        return loop->counter == phi ? counter_range(self, loop) : ANY_INT;
    }
    interval range = range_of(self, input(phi, 0));
    for_each_value (value, &phi->inputs) {
        range = hull(range, range_of(self, value));
    }
    return range;
}

static interval compute_range(const range_sweep *self, const ir_node *node) {
    switch (node->operation) {
    case IR_PHI:
        return phi_range(self, node);
    case IR_SELECT:
        return hull(range_of(self, input(node, 1)), range_of(self, input(node, 2)));
    case IR_LENGTH:
        return NATURAL;
    case IR_LOAD:
        return element_range((heap_class)node->immediate);
    default:
        if (node->inputs.count != 2) {
            return ANY_INT;
        }
        return binary_range(node->operation, range_of(self, input(node, 0)),
                            range_of(self, input(node, 1)));
    }
}

static ir_node *decide_comparison(const range_sweep *self, const ir_node *node) {
    interval left = range_of(self, input(node, 0));
    interval right = range_of(self, input(node, 1));
    if (node->operation == IR_ULT && (left.low < 0 || right.low < 0)) {
        return NULL;
    }
    if (left.high < right.low) {
        return ir_constant(self->function, TYPE_BOOL, node->operation != IR_EQ);
    }
    bool never = node->operation == IR_EQ ? left.low > right.high : left.low >= right.high;
    return never ? ir_constant(self->function, TYPE_BOOL, false) : NULL;
}

/* Whether `index` counts from zero or more up to, or down from, just below `length`. */
static bool counts_within(const range_sweep *self, const ir_block *block, const ir_node *index,
                          const ir_node *length) {
    const counted_loop *loop = index->block ? &self->counted[index->block->index] : NULL;
    if (!loop || loop->counter != index || length->operation != IR_LENGTH ||
        !loop_contains(index->block->loop, block) || !dominates(loop->body, block)) {
        return false;
    }
    if (loop->step > 0) {
        return loop->limit == length && !loop->inclusive && range_of(self, loop->start).low >= 0;
    }
    const ir_node *start = loop->start;
    return start->operation == IR_ADD && input(start, 0) == length &&
           range_of(self, input(start, 1)).high < 0 &&
           range_of(self, loop->limit).low + !loop->inclusive >= 0;
}

static void improve(const range_sweep *self, ir_node *node) {
    ir_operation operation = node->operation;
    if (operation == IR_GUARD) {
        const ir_node *test = input(node, 0);
        if (test->operation == IR_ULT &&
            counts_within(self, node->block, input(test, 0), input(test, 1))) {
            node->inputs.items[0] = ir_constant(self->function, TYPE_BOOL, true);
        }
    } else if (node->inputs.count != 2 || input(node, 0)->type != TYPE_I32) {
        return;
    } else if (operation == IR_EQ || operation == IR_LT || operation == IR_ULT) {
        node->replacement = decide_comparison(self, node);
    } else if (operation == IR_DIV && range_of(self, input(node, 0)).low >= 0) {
        int64_t divisor = is_constant(input(node, 1)) ? input(node, 1)->immediate : 0;
        if (divisor > 0 && (divisor & (divisor - 1)) == 0) {
            node->operation = IR_SHR;
            node->inputs.items[1] =
                ir_constant(self->function, TYPE_I32, __builtin_ctzll((uint64_t)divisor));
        }
    }
}

void apply_ranges(ir_function *function) {
    range_sweep self = {
        function,
        arena_array(function->memory, interval, function->node_count),
        arena_array(function->memory, counted_loop, function->blocks.count),
    };
    for_each_value (block, &function->blocks) {
        counted_loop loop;
        if (is_loop_header(block) && find_counted_loop(function, block->loop, &loop) &&
            fits_int(counter_range(&self, &loop))) {
            self.counted[block->index] = loop;
        }
        for_each_node (node, block) {
            interval range = node->type == TYPE_I32 ? compute_range(&self, node) : ANY_INT;
            self.ranges[node->id] = fits_int(range) ? range : ANY_INT;
            improve(&self, node);
        }
    }
    simplify(function);
}
