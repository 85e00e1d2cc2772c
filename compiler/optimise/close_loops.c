/* Loop-closed SSA. Outside a loop, a value from it is the same throughout each dominator subtree
 * whose root's dominator is in the loop. A phi goes at each such root that a use needs. */
#include "compiler/optimise/passes.h"

typedef struct closing_phi {
    ir_node *phi;
    struct closing_phi *next;
} closing_phi;

typedef struct closer {
    ir_function *function;
    VECTOR(closing_phi *) phis_of; /* by the id of the value that they carry */
    node_vector users;             /* whose inputs are still to be looked at */
} closer;

/* The new phi's own inputs are uses of `value` like any other, and are closed in their turn. */
static ir_node *phi_for(closer *self, ir_node *value, ir_block *root) {
    arena *memory = self->function->memory;
    while (self->phis_of.count <= value->id) {
        vector_push(memory, &self->phis_of, NULL);
    }
    for (closing_phi *known = self->phis_of.items[value->id]; known; known = known->next) {
        if (known->phi->block == root) {
            return known->phi;
        }
    }
    closing_phi *made = arena_new(memory, closing_phi);
    *made = (closing_phi){ir_add_phi(self->function, root, value->type),
                          self->phis_of.items[value->id]};
    self->phis_of.items[value->id] = made;
    for (uint32_t i = 0; i < root->predecessors.count; i++) {
        ir_add_input(self->function, made->phi, value);
    }
    vector_push(memory, &self->users, made->phi);
    return made->phi;
}

static ir_node *close_use(closer *self, ir_node *value, ir_block *user) {
    while (value->block && value->block->loop && !loop_contains(value->block->loop, user)) {
        ir_block *root = user;
        while (!loop_contains(value->block->loop, root->dominator)) {
            root = root->dominator;
        }
        value = phi_for(self, value, root);
    }
    return value;
}

void close_loops(ir_function *function) {
    closer self = {.function = function};
    for_each_value (block, &function->blocks) {
        for_each_node (node, block) {
            vector_push(function->memory, &self.users, node);
        }
    }
    for_each_value (node, &self.users) {
        for (uint32_t i = 0; i < node->inputs.count; i++) {
            node->inputs.items[i] = close_use(&self, input(node, i), block_of_use(node, i));
        }
    }
}
