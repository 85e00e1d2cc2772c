#include "compiler/stress/passes.h"

#include "compiler/analysis/divergence.h"
#include "compiler/ir/builder.h"
#include "compiler/optimise/passes.h"

/* As an index it is a gibibyte or more past any small array. As a number it is no zero or NaN. */
#define JUNK_BITS INT64_C(0x4badf00d4badf00d)

bool is_switched_off(stress_set modes, const char *pass) {
#define X(name) (is_stressed(modes, STRESS_WITHOUT_##name) && strcmp(pass, #name) == 0) ||
    return OPTIONAL_PASSES(X) false;
#undef X
}

/* A version of one lane has replaced it by a uniform value. */
static ir_node *item_x(ir_function *function) {
    return ir_resolve(ir_leaf(function, IR_ITEM_X, TYPE_I32, 0));
}

/* Only a check of Java's own can fail for no reason and be made again by the JVM. The class library
 * counts on failing before its effects, and a monitor's guard follows the taking of its lock. */
static bool may_be_forced(const ir_node *node, bool optimistic) {
    return node->operation == IR_GUARD && node->site->reason != DEOPT_CALL &&
           node->site->reason != DEOPT_MONITOR && !node->site->is_past_branch &&
           !is_constant(input(node, 0)) && (!optimistic || node->site->frame_count > 0);
}

/* An int that is likely to change with each iteration of the block's loop, or NULL. */
static ir_node *iteration_of(const ir_block *block) {
    if (block->loop) {
        for_each_value (phi, &block->loop->header->phis) {
            if (phi->type == TYPE_I32) {
                return phi;
            }
        }
    }
    return NULL;
}

/* In a loop, every other work item is let through once, so that records are also written after the
 * back edge. */
static ir_node *is_turn_of(ir_builder *at, uint32_t guard, uint32_t turns) {
    ir_node *x = item_x(at->function);
    ir_node *round = emit_with(at, IR_DIV, x, turns);
    ir_node *turn = emit_binary(at, IR_SUB, x, emit_with(at, IR_MUL, round, turns));
    ir_node *is_turn = emit_with(at, IR_EQ, turn, guard);
    ir_node *iteration = iteration_of(at->block);
    if (!iteration) {
        return is_turn;
    }
    ir_node *parity = emit_with(at, IR_AND, emit_binary(at, IR_XOR, iteration, round), 1);
    return emit_binary(at, IR_AND, is_turn, emit_with(at, IR_EQ, parity, 0));
}

void fail_guards_in_turn(ir_function *function, bool optimistic) {
    uint32_t turns = 1; /* the last is for work items that are to finish */
    for_each_value (block, &function->blocks) {
        for_each_value (node, &block->nodes) {
            turns += may_be_forced(node, optimistic);
        }
    }
    uint32_t guard = 0;
    for_each_value (block, &function->blocks) {
        ir_builder at = {function, block, NULL};
        node_vector nodes = ir_take_nodes(block);
        for_each_value (node, &nodes) {
            if (may_be_forced(node, optimistic)) {
                ir_node *is_spared = emit_not(&at, is_turn_of(&at, guard++, turns));
                node->inputs.items[0] = emit_binary(&at, IR_AND, input(node, 0), is_spared);
            }
            ir_append(function, block, node);
        }
    }
}

void decline_every_group(ir_function *function) {
    ir_builder at = {function, function->blocks.items[0], NULL};
    node_vector nodes = ir_take_nodes(at.block);
    ir_node *x = item_x(function);
    emit_fixed(&at, IR_ASSUME, TYPE_VOID, emit_with(&at, IR_LT, x, 0));
    for_each_value (node, &nodes) {
        ir_append(function, at.block, node);
    }
}

/* A reference must be valid in every lane, and junk would hide a shape that selection looks for. */
static bool may_hold_junk(const ir_node *value) {
    return value->shape.kind == SHAPE_VARYING && value->type != TYPE_REF &&
           value->type != TYPE_VOID;
}

static ir_node *with_junk(ir_builder *at, const ir_node *access, ir_node *value) {
    int64_t bits = type_is_wide(value->type) ? JUNK_BITS : (int32_t)JUNK_BITS;
    return emit_select(at, input(access, ELEMENT_MASK), value,
                       ir_constant(at->function, value->type, bits));
}

static void surround_with_junk(ir_builder *at, ir_node *access) {
    ir_node *copy = ir_node_make(at->function, access->operation, access->type);
    copy->subject = access->subject;
    copy->access = access->access;
    copy->immediate = access->immediate;
    for (uint32_t position = 0; position < access->inputs.count; position++) {
        ir_node *operand = input(access, position);
        bool is_data = position != ELEMENT_MASK && may_hold_junk(operand);
        ir_add_input(at->function, copy, is_data ? with_junk(at, access, operand) : operand);
    }
    ir_append(at->function, at->block, copy);
    access->replacement = may_hold_junk(access) ? with_junk(at, access, copy) : copy;
}

void put_junk_in_inactive_lanes(ir_function *function) {
    for_each_value (block, &function->blocks) {
        ir_builder at = {function, block, NULL};
        node_vector nodes = ir_take_nodes(block);
        for_each_value (node, &nodes) {
            if (node_has(node, HAS_ARRAY) && !is_constant(input(node, ELEMENT_MASK))) {
                surround_with_junk(&at, node);
            } else {
                ir_append(function, block, node);
            }
        }
    }
    remove_dead_code(function);
    analyse_divergence(function);
}
