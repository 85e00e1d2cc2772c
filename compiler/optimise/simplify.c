/* Dominator-based value numbering (Briggs, Cooper and Simpson, 1997). One sweep in block order
 * places every node again, through the folder and a table of the values seen so far. It also
 * remembers the conditions that a branch or a guard has settled, which is how repeated checks go.
 * Removing an edge or a phi can expose more, so the sweep repeats while that happens. */
#include "compiler/analysis/memory.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/control_flow.h"
#include "compiler/optimise/passes.h"

enum {
    MAX_SWEEPS = 8
};

/* A condition has this value in all that `from` dominates. */
typedef struct settled {
    const ir_block *from;
    bool value;
} settled;

typedef struct sweep {
    ir_builder at;
    arena *scratch;
    node_vector nodes;          /* what the current block had */
    VECTOR(settled) conditions; /* by node id */
    array_set stored;           /* anywhere in the kernel */
    uint32_t store_count;       /* swept so far */
    uint32_t *loaded_at;        /* by node id: the store count at a load */
    bool cut_edges;
} sweep;

static void settle(sweep *self, const ir_node *condition, bool value) {
    if (condition->operation == IR_NOT) {
        condition = input(condition, 0);
        value = !value;
    }
    while (self->conditions.count <= condition->id) {
        vector_push(self->scratch, &self->conditions, (settled){0});
    }
    self->conditions.items[condition->id] = (settled){self->at.block, value};
}

static void apply_settled(const sweep *self, ir_node *node) {
    bool negated = input(node, 0)->operation == IR_NOT;
    const ir_node *condition = negated ? input(input(node, 0), 0) : input(node, 0);
    if (condition->id < self->conditions.count && !is_constant(condition)) {
        settled fact = self->conditions.items[condition->id];
        if (fact.from && dominates(fact.from, self->at.block)) {
            node->inputs.items[0] =
                ir_constant(self->at.function, TYPE_BOOL, fact.value != negated);
        }
    }
}

/* A phi that has one input besides itself is that input. */
static bool remove_trivial_phis(ir_block *block) {
    uint32_t kept = 0;
    for_each_value (phi, &block->phis) {
        ir_resolve_inputs(phi);
        ir_node *only = NULL;
        bool trivial = true;
        for_each_value (value, &phi->inputs) {
            trivial &= value == phi || !only || value == only;
            only = value == phi ? only : value;
        }
        if (trivial && only) {
            phi->replacement = only;
        } else {
            block->phis.items[kept++] = phi;
        }
    }
    bool removed = kept < block->phis.count;
    block->phis.count = kept;
    return removed;
}

/* Nested loops settle from the inside out and a chain of joins from its start, so each round goes
 * both ways. */
static bool settle_phis(ir_function *function) {
    bool any = false;
    for (bool removed = true; removed; any |= removed) {
        removed = false;
        for (uint32_t index = function->blocks.count; index-- > 0;) {
            removed |= remove_trivial_phis(function->blocks.items[index]);
        }
        for_each_value (block, &function->blocks) {
            removed |= remove_trivial_phis(block);
        }
    }
    return any;
}

static void place_load(sweep *self, ir_node *load) {
    ir_node **slot = value_table_slot(self->scratch, self->at.known, load);
    if (*slot && dominates((*slot)->block, self->at.block) &&
        (!array_set_may_hold(&self->stored, load) ||
         ((*slot)->block == self->at.block && self->loaded_at[(*slot)->id] == self->store_count))) {
        load->replacement = *slot;
        return;
    }
    *slot = load;
    self->loaded_at[load->id] = self->store_count;
    ir_append(self->at.function, self->at.block, load);
}

/* Returns whether control may go on past it. */
static bool place_check(sweep *self, ir_node *check) {
    apply_settled(self, check);
    const ir_node *condition = input(check, 0);
    if (!is_constant_of(condition, true)) {
        ir_append(self->at.function, self->at.block, check);
        settle(self, condition, true);
    }
    /* In a monitor it must, so that no block with the lock held falls outside the region's loop. */
    return !is_constant_of(condition, false) || held_monitor_of(check);
}

static bool place_node(sweep *self, ir_node *node) {
    ir_resolve_inputs(node);
    if (node->operation == IR_GUARD || node->operation == IR_ASSUME) {
        return place_check(self, node);
    }
    if (node->operation == IR_SELECT) {
        apply_settled(self, node);
    }
    if (node_has(node, IS_PURE)) {
        ir_node *placed = ir_place(&self->at, node);
        node->replacement = placed == node ? NULL : placed;
    } else if (node->operation == IR_LOAD && !(node->access & ACCESS_IS_VOLATILE)) {
        place_load(self, node);
    } else {
        self->store_count += node_has(node, HAS_EFFECT);
        ir_append(self->at.function, self->at.block, node);
    }
    return true;
}

static uint32_t successor_taken(const ir_node *terminator) {
    int64_t value = input(terminator, 0)->immediate;
    if (terminator->operation == IR_BRANCH) {
        return !value;
    }
    for_each (entry, terminator->cases) {
        if (entry->key == value) {
            return entry->successor;
        }
    }
    return 0;
}

static void place_terminator(sweep *self, ir_block *block) {
    ir_node *terminator = block->terminator;
    ir_block **successors = block->successors.items;
    if (terminator->inputs.count == 0) {
        return;
    }
    ir_resolve_inputs(terminator);
    apply_settled(self, terminator);
    if (input(terminator, 0)->operation == IR_NOT) {
        ir_block *if_true = successors[0];
        successors[0] = successors[1];
        successors[1] = if_true;
        terminator->inputs.items[0] = input(input(terminator, 0), 0);
    }
    if (is_constant(input(terminator, 0)) || block->successors.count == 1) {
        uint32_t taken = block->successors.count == 1 ? 0 : successor_taken(terminator);
        ir_cut_edges(self->at.function, block, IR_JUMP, successors[taken]);
        self->cut_edges = true;
    }
}

static void sweep_block(sweep *self, ir_block *block) {
    self->at.block = block;
    remove_trivial_phis(block);
    const ir_block *from = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
    if (from && from->terminator->operation == IR_BRANCH) {
        settle(self, input(from->terminator, 0), from->successors.items[0] == block);
    }
    self->nodes.count = 0;
    for_each (node, &block->nodes) {
        vector_push(self->scratch, &self->nodes, *node);
    }
    block->nodes.count = 0;
    for_each_value (node, &self->nodes) {
        if (!place_node(self, node)) {
            self->cut_edges |= block->successors.count > 0;
            ir_cut_edges(self->at.function, block, IR_UNREACHABLE, NULL);
            return;
        }
    }
    place_terminator(self, block);
}

static bool is_reached(const ir_block *block) {
    for_each_value (predecessor, &block->predecessors) {
        if (predecessor->index < block->index) {
            return true;
        }
    }
    return block->index == 0;
}

/* Returns whether it changed any edges. */
static bool sweep_function(ir_function *function) {
    arena scratch = arena_within(function->memory);
    value_table known = {.capacity = 64};
    while (known.capacity < function->node_count) {
        known.capacity *= 2;
    }
    known.slots = arena_array(&scratch, ir_node *, known.capacity);
    sweep self = {
        .at = {function, NULL, &known},
        .scratch = &scratch,
        .stored =
            stored_arrays(function, function->blocks.items[0], vector_last(&function->blocks)),
        .loaded_at = arena_array(&scratch, uint32_t, function->node_count),
    };
    for_each_value (block, &function->blocks) {
        if (is_reached(block)) {
            sweep_block(&self, block);
        } else {
            ir_cut_edges(function, block, IR_UNREACHABLE, NULL);
        }
    }
    arena_release(&scratch);
    return self.cut_edges;
}

void simplify(ir_function *function) {
    settle_phis(function);
    bool again = true;
    for (int sweeps = 0; again && sweeps < MAX_SWEEPS; sweeps++) {
        remove_dead_code(function);
        again = sweep_function(function);
        if (again) {
            analyse_control_flow(function);
        }
        again |= settle_phis(function);
    }
    remove_dead_code(function);
}
