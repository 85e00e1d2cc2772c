/* Cheaper control flow. A divergent branch costs masks, a test and perhaps a misprediction, so a
 * few operations are better computed on both sides and chosen between. Blocks are visited last to
 * first, which flattens nested conditions from the inside out in one pass. */
#include "compiler/ir/builder.h"
#include "compiler/ir/control_flow.h"
#include "compiler/optimise/passes.h"

enum {
    MAX_ARM_NODES = 12
};

static bool has_only_predecessor(const ir_block *block) {
    return block->predecessors.count == 1 && block->phis.count == 0;
}

static bool starts_cheap_and_pure(const ir_block *block, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const ir_node *node = block->nodes.items[i];
        if (!node_has(node, IS_PURE) || node_has(node, IS_COSTLY)) {
            return false;
        }
    }
    return count <= MAX_ARM_NODES && has_only_predecessor(block);
}

static void move_nodes(ir_function *function, ir_block *from, ir_block *to) {
    node_vector nodes = ir_take_nodes(from);
    for_each_value (node, &nodes) {
        ir_append(function, to, node);
    }
}

/* A branch to a block that only deoptimizes, as for a `throw`, is a guard. */
static bool branch_to_guard(ir_function *function, ir_block *block, uint32_t side) {
    ir_block *arm = block->successors.items[side];
    if (arm->terminator->operation != IR_UNREACHABLE || arm->nodes.count == 0 ||
        !starts_cheap_and_pure(arm, arm->nodes.count - 1)) {
        return false;
    }
    ir_builder at = {function, block, NULL};
    ir_node *condition = input(block->terminator, 0);
    ir_node *check = vector_last(&arm->nodes);
    check->inputs.items[0] = side ? condition : emit_not(&at, condition);
    if (check->operation == IR_GUARD) {
        ir_site *site = arena_copy(function->memory, check->site, sizeof *site);
        site->is_past_branch = true;
        check->site = site;
    }
    move_nodes(function, arm, block);
    ir_cut_edges(function, block, IR_JUMP, block->successors.items[!side]);
    return true;
}

/* Where a side of a branch leads, if its own block can be computed beforehand. */
static ir_block *past_arm(ir_block *arm) {
    bool is_arm = arm->terminator->operation == IR_JUMP &&
                  arm->successors.items[0]->index > arm->index &&
                  starts_cheap_and_pure(arm, arm->nodes.count);
    return is_arm ? arm->successors.items[0] : arm;
}

static bool branch_to_selects(ir_function *function, ir_block *block) {
    ir_block *sides[] = {block->successors.items[0], block->successors.items[1]};
    ir_block *join = past_arm(sides[0]);
    if (join != past_arm(sides[1])) {
        return false;
    }
    uint32_t positions[2];
    for (int side = 0; side < 2; side++) {
        ir_block *from = sides[side] == join ? block : sides[side];
        positions[side] = block_position(&join->predecessors, from);
        if (from != block) {
            move_nodes(function, from, block);
        }
    }
    ir_builder at = {function, block, NULL};
    for_each_value (phi, &join->phis) {
        phi->inputs.items[positions[0]] = emit_select(
            &at, input(block->terminator, 0), input(phi, positions[0]), input(phi, positions[1]));
    }
    if (sides[1] != join) {
        ir_cut_edges(function, sides[1], IR_UNREACHABLE, NULL);
    }
    ir_cut_edges(function, block, IR_JUMP, sides[0]);
    return true;
}

static bool absorb_successor(ir_function *function, ir_block *block, uint32_t max_nodes) {
    ir_block *next = block->terminator->operation == IR_JUMP ? block->successors.items[0] : NULL;
    if (!next || next->predecessors.count > 1 || next->nodes.count > max_nodes) {
        return false;
    }
    for_each_value (phi, &next->phis) {
        phi->replacement = input(phi, 0);
    }
    move_nodes(function, next, block);
    ir_move_exit(next, block);
    next->predecessors.count = 0;
    return true;
}

static bool flatten_branch(ir_function *function, ir_block *block) {
    return block->terminator->operation == IR_BRANCH &&
           (branch_to_guard(function, block, 0) || branch_to_guard(function, block, 1) ||
            branch_to_selects(function, block));
}

/* Each `break` comes as an empty block of its own. A divergent loop carries a mask and values for
 * every block that it exits to, so its breaks go straight to the one that they share. */
static void bypass_empty_exit(ir_block *block) {
    if (!has_only_predecessor(block) || block->nodes.count > 0 ||
        block->terminator->operation != IR_JUMP) {
        return;
    }
    ir_block *from = block->predecessors.items[0];
    ir_block *to = block->successors.items[0];
    if (!from->loop || loop_contains(from->loop, block) || is_loop_header(to) ||
        block_position(&from->successors, to) < from->successors.count) {
        return;
    }
    from->successors.items[block_position(&from->successors, block)] = to;
    to->predecessors.items[block_position(&to->predecessors, block)] = from;
    block->predecessors.count = 0;
    block->successors.count = 0;
    block->terminator->operation = IR_UNREACHABLE;
}

void merge_blocks(ir_function *function) {
    for_each_value (block, &function->blocks) {
        while (block->terminator && absorb_successor(function, block, UINT32_MAX)) {
        }
    }
    analyse_control_flow(function);
    remove_dead_code(function);
}

void flatten_branches(ir_function *function) {
    for_each_value (block, &function->blocks) {
        bypass_empty_exit(block);
    }
    /* Going backward, a long chain's nodes would move once for each link, so those wait. */
    for (uint32_t index = function->blocks.count; index-- > 0;) {
        ir_block *block = function->blocks.items[index];
        while (flatten_branch(function, block) ||
               absorb_successor(function, block, MAX_ARM_NODES)) {
        }
    }
    analyse_control_flow(function);
    merge_blocks(function);
}
