/* Speculation, for the optimistic version of a kernel.
 *
 * Until some lane has stored, a group can be declined at no risk: the exact version runs it again.
 * So in the quiet part of a kernel, before any store, a test may be stricter or earlier than
 * Java's. A false alarm costs time and nothing else. This pass uses that two ways:
 *
 *   - The checks in a quiet loop move in front of it: invariant ones as they are, with the loads
 *     that they protect, and those of an index that is affine in the counter as a test of its first
 *     and last values.
 *   - The checks that follow a store move in front of the first one, where their inputs allow. */
#include "compiler/analysis/control_dependence.h"
#include "compiler/analysis/induction.h"
#include "compiler/analysis/memory.h"
#include "compiler/analysis/quiet.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/objects.h"
#include "compiler/optimise/passes.h"

enum {
    MAX_EXPRESSION_DEPTH = 6
};

static void assume(ir_builder *at, ir_node *condition) {
    emit_fixed(at, IR_ASSUME, TYPE_VOID, condition);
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
    space->distance = room;
    if (counted->step != direction) { /* dividing an int is far cheaper */
        ir_node *short_room = emit_convert(at, TYPE_I32, room);
        assume(at, emit_binary(at, IR_EQ, room, emit_convert(at, TYPE_I64, short_room)));
        ir_node *steps = emit_with(at, IR_DIV, short_room, counted->step);
        space->distance = emit_convert(at, TYPE_I64, emit_with(at, IR_MUL, steps, counted->step));
    }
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

/* Such an index is likely to be strided, and then its ends are tested for a whole group at once. */
static bool follows_item(const ir_node *node, int depth) {
    bool adds = depth > 0 && (node->operation == IR_ADD || node->operation == IR_SUB);
    return node->operation == IR_ITEM_X || (adds && (follows_item(input(node, 0), depth - 1) ||
                                                     follows_item(input(node, 1), depth - 1)));
}

/* The common case needs no 64-bit arithmetic: as many elements must follow the first as the loop
 * has trips. That count is exact as an unsigned int. */
static void predicate_walk(ir_builder *at, const counted_loop *loop, ir_node *first,
                           ir_node *length) {
    ir_node *trips =
        emit_binary(at, IR_SUB, emit_binary(at, IR_MAX, loop->limit, loop->start), loop->start);
    ir_node *room =
        emit_select(at, emit_binary(at, IR_ULT, first, length),
                    emit_binary(at, IR_SUB, length, first), ir_constant(at->function, TYPE_I32, 0));
    assume(at, emit_not(at, emit_binary(at, IR_ULT, room, trips)));
}

/* If the span fits an int and both ends are in bounds, nothing between them has wrapped. */
static bool predicate_bounds_check(ir_builder *at, iteration_space *space, const ir_node *check) {
    const ir_node *test = input(check, 0);
    if (!space->counted.counter || !dominates(space->counted.body, check->block) ||
        test->operation != IR_ULT || input(test, 0)->type != TYPE_I32 ||
        loop_contains(space->loop, input(test, 1)->block)) {
        return false;
    }
    affine index = as_affine(at, space, input(test, 0), MAX_EXPRESSION_DEPTH);
    if (!index.first) {
        return false;
    }
    ir_node *length = input(test, 1); /* that of a new array is any int */
    length = is_natural(length) ? length : emit_with(at, IR_MAX, length, 0);
    if (is_constant_of(index.scale, 1) && space->counted.step == 1 && !space->counted.inclusive &&
        !follows_item(index.first, MAX_EXPRESSION_DEPTH)) {
        predicate_walk(at, &space->counted, index.first, length);
        return true;
    }
    if (!space->distance) {
        measure(at, space);
    }
    ir_node *span =
        emit_binary(at, IR_MUL, emit_convert(at, TYPE_I64, index.scale), space->distance);
    ir_node *short_span = emit_convert(at, TYPE_I32, span);
    ir_node *last = emit_binary(at, IR_ADD, index.first, short_span);
    ir_node *safe = emit_binary(at, IR_EQ, span, emit_convert(at, TYPE_I64, short_span));
    safe = emit_binary(at, IR_AND, safe, emit_binary(at, IR_ULT, index.first, length));
    safe = emit_binary(at, IR_AND, safe, emit_binary(at, IR_ULT, last, length));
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

void speculate(ir_function *function) {
    quiet_part part = find_quiet_part(function);
    for_each_value (loop, &function->loops) {
        if (part.to_its_end[loop->preheader->index]) {
            speculate_on_loop(function, loop);
        }
    }
    if (part.last) {
        anticipate_later_checks(function, part.last);
    }
    simplify(function);
}
