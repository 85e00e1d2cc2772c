/* Speculation, for the optimistic version of a kernel.
 *
 * Until some lane has stored, a group can be declined at no risk: the exact version runs it again.
 * So in the quiet part of a kernel, before any store, a test may be stricter or earlier than
 * Java's. A false alarm costs time and nothing else. This pass uses that three ways:
 *
 *   - The checks in a quiet loop move in front of it: invariant ones as they are, with the loads
 *     that they protect, and those of an index that is affine in the counter as a test of its first
 *     and last values.
 *   - The checks that follow a store move in front of the first one, where their inputs allow.
 *   - x / n is assumed to be the same for a whole group, which gives x % n a stride of one. */
#include "compiler/analysis/control_dependence.h"
#include "compiler/analysis/induction.h"
#include "compiler/analysis/memory.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/objects.h"
#include "compiler/optimise/passes.h"

enum {
    MAX_EXPRESSION_DEPTH = 6,
    MIN_ROW_WIDTH = 64 /* below which too many groups would straddle two rows */
};

typedef struct speculator {
    ir_function *function;
    ir_block *last_quiet; /* quiet up to its first store; NULL if there are no stores */
    bool *quiet; /* by block: whatever the order of the lanes, none has stored by its end */
} speculator;

static void assume(ir_builder *at, ir_node *condition) {
    emit_fixed(at, IR_ASSUME, TYPE_VOID, condition);
}

static bool stores(const ir_function *function, const ir_block *block) {
    return stored_arrays(function, block, block).is_visible;
}

/* Every order of the blocks has a common dominator of the stores, and all that reaches it, before
 * them. Outside all loops, it also runs only once. */
static void find_quiet_blocks(speculator *self) {
    ir_function *function = self->function;
    ir_block *last = NULL;
    for_each_value (block, &function->blocks) {
        if (stores(function, block)) {
            last = last ? common_dominator(last, block) : block;
        }
    }
    self->quiet = arena_array(function->memory, bool, function->blocks.count);
    if (!last) {
        memset(self->quiet, true, function->blocks.count * sizeof *self->quiet);
        return;
    }
    while (last->loop) {
        last = last->loop->preheader;
    }
    self->last_quiet = last;
    for (uint32_t index = function->blocks.count; index-- > 0;) {
        const ir_block *block = function->blocks.items[index];
        for_each_value (successor, &block->successors) {
            self->quiet[index] |= successor == last || self->quiet[successor->index];
        }
    }
    for_each_value (loop, &function->loops) {
        for (uint32_t index = loop->header->index; !loop->parent && index <= loop->latch->index;
             index++) {
            self->quiet[index] = self->quiet[loop->header->index];
        }
    }
    self->quiet[last->index] = !stores(function, last);
}

/* What a counted loop's checks share, computed in its preheader. */
typedef struct iteration_space {
    const ir_loop *loop;
    counted_loop counted;
    ir_node *is_empty;
    ir_node *distance; /* an i64: the counter's last value in the body less its first */
} iteration_space;

static void measure(ir_builder *at, iteration_space *space) {
    const counted_loop *counted = &space->counted;
    int64_t direction = counted->step > 0 ? 1 : -1;
    ir_node *start = emit_convert(at, TYPE_I64, counted->start);
    ir_node *bound = emit_with(at, IR_ADD, emit_convert(at, TYPE_I64, counted->limit),
                               counted->inclusive ? 0 : -direction);
    ir_node *room = emit_binary(at, IR_SUB, bound, start);
    space->is_empty = emit_with(at, IR_LT, emit_with(at, IR_MUL, room, direction), 0);
    space->distance =
        emit_with(at, IR_MUL, emit_with(at, IR_DIV, room, counted->step), counted->step);
    if (counted->inclusive || counted->step != direction) {
        ir_node *past = emit_with(at, IR_ADD, bound, counted->step);
        assume(at, emit_binary(at, IR_EQ, past,
                               emit_convert(at, TYPE_I64, emit_convert(at, TYPE_I32, past))));
    }
}

/* An int as first + scale * (counter - start), wrapping. Both are NULL if it is no such thing. */
typedef struct affine {
    ir_node *first;
    ir_node *scale;
} affine;

static affine as_affine(ir_builder *at, const iteration_space *space, ir_node *node, int depth) {
    if (!loop_contains(space->loop, node->block)) {
        return (affine){node, ir_constant(at->function, TYPE_I32, 0)};
    }
    if (node == space->counted.counter) {
        return (affine){space->counted.start, ir_constant(at->function, TYPE_I32, 1)};
    }
    ir_operation operation = node->operation;
    bool adds = operation == IR_ADD || operation == IR_SUB;
    if (depth == 0 || !(adds || operation == IR_MUL || operation == IR_SHL)) {
        return (affine){0};
    }
    affine left = as_affine(at, space, input(node, 0), depth - 1);
    affine right = as_affine(at, space, input(node, 1), depth - 1);
    if (!left.first || !right.first) {
        return (affine){0};
    }
    ir_node *first = emit_binary(at, operation, left.first, right.first);
    if (adds) {
        return (affine){first, emit_binary(at, operation, left.scale, right.scale)};
    }
    if (is_constant_of(right.scale, 0) && (operation == IR_MUL || is_constant(right.first))) {
        return (affine){first, emit_binary(at, operation, left.scale, right.first)};
    }
    if (is_constant_of(left.scale, 0) && operation == IR_MUL) {
        return (affine){first, emit_binary(at, operation, right.scale, left.first)};
    }
    return (affine){0};
}

/* If the span fits an int and both ends are in bounds, nothing between them has wrapped. */
static bool predicate_bounds_check(ir_builder *at, iteration_space *space, const ir_node *check) {
    const ir_node *test = input(check, 0);
    if (!space->counted.counter || !dominates(space->counted.body, check->block) ||
        test->operation != IR_ULT || input(test, 1)->operation != IR_LENGTH ||
        loop_contains(space->loop, input(test, 1)->block)) {
        return false;
    }
    affine index = as_affine(at, space, input(test, 0), MAX_EXPRESSION_DEPTH);
    if (!index.first) {
        return false;
    }
    if (!space->distance) {
        measure(at, space);
    }
    ir_node *span =
        emit_binary(at, IR_MUL, emit_convert(at, TYPE_I64, index.scale), space->distance);
    ir_node *short_span = emit_convert(at, TYPE_I32, span);
    ir_node *last = emit_binary(at, IR_ADD, index.first, short_span);
    ir_node *safe = emit_binary(at, IR_EQ, span, emit_convert(at, TYPE_I64, short_span));
    safe = emit_binary(at, IR_AND, safe, emit_binary(at, IR_ULT, index.first, input(test, 1)));
    safe = emit_binary(at, IR_AND, safe, emit_binary(at, IR_ULT, last, input(test, 1)));
    assume(at, emit_binary(at, IR_OR, space->is_empty, safe));
    return true;
}

static bool hoist_check(ir_builder *at, iteration_space *space, const ir_node *check) {
    if (loop_contains(space->loop, input(check, 0)->block)) {
        return predicate_bounds_check(at, space, check);
    }
    assume(at, input(check, 0));
    return true;
}

static bool hoist_load(ir_builder *at, const ir_loop *loop, const array_set *stored,
                       ir_node *load) {
    ir_node *array = input(load, ELEMENT_ARRAY);
    ir_node *index = input(load, ELEMENT_INDEX);
    /* An array that comes from a cast may have another class until its guard has passed. */
    const object_model *model = at->function->objects;
    uint32_t class_id = known_class(at->function, array);
    bool has_place = load->subject ? load->subject >= FIRST_OWN_FIELD &&
                                         class_has_field(model, class_id, load->subject)
                                   : element_kind(model, class_id) == load->immediate;
    if (!has_place || loop_contains(loop, index->block) || stored->is_fenced ||
        array_set_may_hold(stored, load)) {
        return false;
    }
    if (!load->subject) {
        assume(at, emit_binary(at, IR_ULT, index, emit_length(at, array)));
    }
    ir_append(at->function, at->block, load);
    return true;
}

static void hoist_from_block(ir_builder *at, iteration_space *space, const array_set *stored,
                             ir_block *block) {
    const ir_loop *loop = space->loop;
    bool every_time = dominates(block, loop->latch);
    node_vector nodes = ir_take_nodes(block);
    for_each_value (node, &nodes) {
        bool checks = node->operation == IR_GUARD || node->operation == IR_ASSUME;
        bool gone =
            hoist_if_invariant(at->function, loop, node) ||
            (every_time && checks && hoist_check(at, space, node)) ||
            (every_time && node->operation == IR_LOAD && hoist_load(at, loop, stored, node));
        if (!gone) {
            ir_append(at->function, block, node);
        }
    }
}

static void speculate_on_loop(ir_function *function, const ir_loop *loop) {
    ir_builder at = {function, loop->preheader, NULL};
    array_set stored = stored_arrays(function, loop->header, loop->latch);
    iteration_space space = {.loop = loop};
    /* The limit may itself be a load, which has to leave before the loop counts. */
    hoist_from_block(&at, &space, &stored, loop->header);
    find_counted_loop(function, loop, &space.counted);
    for (uint32_t index = loop->header->index + 1; index <= loop->latch->index; index++) {
        if (function->blocks.items[index]->loop == loop) {
            hoist_from_block(&at, &space, &stored, function->blocks.items[index]);
        }
    }
}

/* Computes `node` again at the builder, from what is there already. A block's nodes that have been
 * taken out, and not put back, have no block. */
static ir_node *recompute(ir_builder *at, ir_node *node, int depth) {
    if (node_has(node, IS_LEAF) || (node->block && dominates(node->block, at->block))) {
        return node;
    }
    if (depth == 0 || !node_has(node, IS_PURE)) {
        return NULL;
    }
    ir_node *operands[3] = {NULL};
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        operands[i] = recompute(at, input(node, i), depth - 1);
        if (!operands[i]) {
            return NULL;
        }
    }
    return emit(at, node->operation, node->type, operands[0], operands[1], operands[2]);
}

/* The guards themselves go in the next simplification, which finds their conditions settled. */
static void anticipate(ir_builder *at, const node_vector *nodes) {
    for_each_value (node, nodes) {
        ir_node *condition = node->operation == IR_GUARD
                                 ? recompute(at, input(node, 0), MAX_EXPRESSION_DEPTH)
                                 : NULL;
        if (condition) {
            assume(at, condition);
        }
    }
}

static void anticipate_later_checks(ir_function *function, ir_block *last_quiet) {
    ir_builder at = {function, last_quiet, NULL};
    node_vector nodes = ir_take_nodes(last_quiet);
    node_vector later = {0};
    for_each_value (node, &nodes) {
        if (later.count > 0 || is_side_effect(node)) {
            node->block = NULL;
            vector_push(function->memory, &later, node);
        } else {
            ir_append(function, last_quiet, node);
        }
    }
    anticipate(&at, &later);
    control_dependence dependence = find_control_dependence(function);
    for_each_value (block, &function->blocks) {
        if (block != last_quiet && post_dominates(&dependence, block, last_quiet)) {
            anticipate(&at, &block->nodes);
        }
    }
    for_each_value (node, &later) {
        ir_append(function, last_quiet, node);
    }
}

static bool is_fixed_at_launch(const ir_node *node, int depth) {
    if (node_has(node, IS_LEAF)) {
        return is_uniform(node);
    }
    bool fixed = depth > 0 && node_has(node, IS_PURE);
    for_each_value (operand, &node->inputs) {
        fixed = fixed && is_fixed_at_launch(operand, depth - 1);
    }
    return fixed;
}

/* How many work items in a row share the node's value, if it is x / n. */
static ir_node *row_width(ir_function *function, const ir_node *node) {
    if ((node->operation != IR_DIV && node->operation != IR_SHR) ||
        input(node, 0)->operation != IR_ITEM_X) {
        return NULL;
    }
    ir_node *width = input(node, 1);
    if (node->operation == IR_SHR) {
        width = ir_constant(function, TYPE_I32,
                            is_constant(width) ? 1LL << (width->immediate & 31) : 0);
    }
    bool wide = !is_constant(width) || width->immediate >= MIN_ROW_WIDTH;
    return wide && is_fixed_at_launch(width, MAX_EXPRESSION_DEPTH) ? width : NULL;
}

/* By node id: whether the node is a term or a factor of some array index. */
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

static void assume_one_row(ir_builder *at, ir_node *quotient, ir_node *width) {
    ir_node *first_x = ir_leaf(at->function, IR_GROUP_X, TYPE_I32, 0);
    ir_node *row = emit_binary(at, quotient->operation, first_x, input(quotient, 1));
    ir_node *column =
        emit_binary(at, IR_SUB, input(quotient, 0), emit_binary(at, IR_MUL, row, width));
    assume(at, emit_binary(at, IR_ULT, column, emit_with(at, IR_MAX, width, 0)));
    quotient->replacement = row;
}

static void speculate_on_rows(const speculator *self) {
    ir_function *function = self->function;
    const bool *in_index = find_index_terms(function);
    for_each_value (block, &function->blocks) {
        ir_builder at = {function, block, NULL};
        bool quiet = self->quiet[block->index] || block == self->last_quiet;
        node_vector nodes = ir_take_nodes(block);
        for_each_value (node, &nodes) {
            quiet &= !is_side_effect(node);
            ir_node *width = quiet && in_index[node->id] ? row_width(function, node) : NULL;
            ir_append(function, block, node);
            if (width) {
                assume_one_row(&at, node, width);
            }
        }
    }
    remove_dead_code(function);
}

static void move_checks(const speculator *self) {
    ir_function *function = self->function;
    for_each_value (loop, &function->loops) {
        if (self->quiet[loop->preheader->index]) {
            speculate_on_loop(function, loop);
        }
    }
    if (self->last_quiet) {
        anticipate_later_checks(function, self->last_quiet);
    }
    simplify(function);
}

void speculate(ir_function *function) {
    speculator self = {.function = function};
    find_quiet_blocks(&self);
    speculate_on_rows(&self);
    move_checks(&self);
}

void speculate_on_checks(ir_function *function) {
    speculator self = {.function = function};
    find_quiet_blocks(&self);
    move_checks(&self);
}
