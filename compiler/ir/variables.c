/* Promotion follows Cytron et al., "Efficiently Computing Static Single Assignment Form" (1991):
 * phis at the iterated dominance frontier of a variable's assignments, then renaming down the
 * dominator tree. */
#include "compiler/ir/variables.h"

uint32_t add_variable(ir_function *function, ir_type type) {
    vector_push(function->memory, &function->variables, type);
    return function->variables.count - 1;
}

ir_node *emit_get(ir_builder *at, uint32_t variable) {
    ir_node *get = emit_fixed(at, IR_GET, at->function->variables.items[variable], NULL);
    get->immediate = variable;
    return get;
}

void emit_set(ir_builder *at, uint32_t variable, ir_node *value) {
    emit_fixed(at, IR_SET, TYPE_VOID, value)->immediate = variable;
}

uint32_t pool_take(ir_function *function, variable_pool *pool, ir_type type) {
    if (pool->taken[type] == pool->by_type[type].count) {
        vector_push(function->memory, &pool->by_type[type], add_variable(function, type));
    }
    return pool->by_type[type].items[pool->taken[type]++];
}

void pool_rewind(variable_pool *pool) {
    memset(pool->taken, 0, sizeof pool->taken);
}

typedef struct definition {
    const ir_block *block;
    ir_node *value;
} definition;

typedef struct variable_state {
    block_vector assigning;
    bool is_read_elsewhere; /* in some block, before that sets it */
    VECTOR(definition) reaching;
} variable_state;

typedef struct promoter {
    ir_function *function;
    uint32_t first;
    variable_state *variables; /* from `first` on */
    node_vector *added;        /* by block: phis, each with its variable in `immediate` */
} promoter;

static variable_state *state_of(const promoter *self, const ir_node *node) {
    bool reaches_variable = node->operation == IR_GET || node->operation == IR_SET;
    return reaches_variable && node->immediate >= self->first
               ? &self->variables[node->immediate - self->first]
               : NULL;
}

static void find_assignments(const promoter *self) {
    for_each_value (block, &self->function->blocks) {
        for_each_value (node, &block->nodes) {
            variable_state *state = state_of(self, node);
            if (!state || (state->assigning.count && vector_last(&state->assigning) == block)) {
                continue;
            }
            if (node->operation == IR_GET) {
                state->is_read_elsewhere = true;
            } else {
                vector_push(self->function->memory, &state->assigning, block);
            }
        }
    }
}

static block_vector *find_frontiers(const ir_function *function) {
    block_vector *frontiers = arena_array(function->memory, block_vector, function->blocks.count);
    for_each_value (join, &function->blocks) {
        for_each_value (block, &join->predecessors) {
            for (; block != join->dominator; block = block->dominator) {
                block_vector *frontier = &frontiers[block->index];
                if (frontier->count > 0 && vector_last(frontier) == join) {
                    break;
                }
                vector_push(function->memory, frontier, join);
            }
        }
    }
    return frontiers;
}

static void add_phi_for(const promoter *self, uint32_t variable, ir_block *join) {
    ir_function *function = self->function;
    ir_node *phi = ir_add_phi(function, join, function->variables.items[variable]);
    uint32_t count = join->predecessors.count;
    phi->immediate = variable;
    phi->inputs = (node_vector){arena_array(function->memory, ir_node *, count), count, count};
    vector_push(function->memory, &self->added[join->index], phi);
}

static void place_phis(const promoter *self) {
    ir_function *function = self->function;
    const block_vector *frontiers = find_frontiers(function);
    uint32_t *latest = arena_array(function->memory, uint32_t, function->blocks.count);
    for (uint32_t variable = self->first; variable < function->variables.count; variable++) {
        variable_state *state = &self->variables[variable - self->first];
        while (state->is_read_elsewhere && state->assigning.count > 0) {
            const block_vector *frontier = &frontiers[vector_pop(&state->assigning)->index];
            for_each_value (join, frontier) {
                if (latest[join->index] != variable + 1) {
                    latest[join->index] = variable + 1;
                    add_phi_for(self, variable, join);
                    vector_push(function->memory, &state->assigning, join);
                }
            }
        }
    }
}

/* Blocks come in the dominator tree's preorder, so a definition that does not reach this one will
 * reach no later one. */
static ir_node *value_at(const promoter *self, int64_t variable, const ir_block *block) {
    variable_state *state = &self->variables[variable - self->first];
    while (state->reaching.count > 0 && !dominates(vector_last(&state->reaching).block, block)) {
        state->reaching.count--;
    }
    if (state->reaching.count > 0) {
        return vector_last(&state->reaching).value;
    }
    return ir_leaf(self->function, IR_UNDEFINED, self->function->variables.items[variable], 0);
}

static void define(const promoter *self, int64_t variable, const ir_block *block, ir_node *value) {
    vector_push(self->function->memory, &self->variables[variable - self->first].reaching,
                (definition){block, value});
}

static void rename_in(const promoter *self, ir_block *block) {
    for_each_value (phi, &self->added[block->index]) {
        define(self, phi->immediate, block, phi);
    }
    uint32_t kept = 0;
    for_each_value (node, &block->nodes) {
        if (!state_of(self, node)) {
            block->nodes.items[kept++] = node;
        } else if (node->operation == IR_GET) {
            node->replacement = value_at(self, node->immediate, block);
        } else {
            define(self, node->immediate, block, input(node, 0));
        }
    }
    block->nodes.count = kept;
    for_each_value (successor, &block->successors) {
        const node_vector *phis = &self->added[successor->index];
        uint32_t edge = phis->count ? block_position(&successor->predecessors, block) : 0;
        for_each_value (phi, phis) {
            phi->inputs.items[edge] = value_at(self, phi->immediate, block);
        }
    }
}

void promote_variables(ir_function *function, uint32_t first) {
    arena *memory = function->memory;
    promoter self = {function, first,
                     arena_array(memory, variable_state, function->variables.count - first),
                     arena_array(memory, node_vector, function->blocks.count)};
    find_assignments(&self);
    place_phis(&self);
    ir_block **preorder = arena_array(memory, ir_block *, function->blocks.count);
    for_each_value (block, &function->blocks) {
        preorder[block->subtree_first] = block;
    }
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        rename_in(&self, preorder[i]);
    }
    function->variables.count = first;
}

typedef struct detour {
    ir_builder at;
    const uint32_t *variable_of;
    uint32_t count;
} detour;

static uint32_t variable_for(const detour *self, const ir_node *value) {
    return value->id < self->count ? self->variable_of[value->id] : 0;
}

static void read_through(detour *self, ir_node **operand) {
    if (variable_for(self, *operand) && (*operand)->block != self->at.block) {
        *operand = emit_get(&self->at, variable_for(self, *operand) - 1);
    }
}

static void write_through(detour *self, ir_node *value) {
    if (variable_for(self, value)) {
        emit_set(&self->at, variable_for(self, value) - 1, value);
    }
}

static void detour_block(detour *self, ir_block *block) {
    self->at.block = block;
    node_vector nodes = ir_take_nodes(block);
    for_each_value (phi, &block->phis) {
        write_through(self, phi);
    }
    for_each_value (node, &nodes) {
        for_each (operand, &node->inputs) {
            read_through(self, operand);
        }
        ir_append(self->at.function, block, node);
        write_through(self, node);
    }
    for_each (operand, &block->terminator->inputs) {
        read_through(self, operand);
    }
    for_each_value (successor, &block->successors) {
        uint32_t edge = successor->phis.count ? block_position(&successor->predecessors, block) : 0;
        for_each_value (phi, &successor->phis) {
            read_through(self, &phi->inputs.items[edge]);
        }
    }
}

void pass_through_variables(ir_function *function, const uint32_t *variable_of, uint32_t count) {
    detour self = {{function, NULL, NULL}, variable_of, count};
    for_each_value (block, &function->blocks) {
        detour_block(&self, block);
    }
}

void restore_dominance(ir_function *function) {
    uint32_t first = function->variables.count;
    uint32_t count = function->node_count;
    uint32_t *variable_of = arena_array(function->memory, uint32_t, count);
    for_each_value (block, &function->blocks) {
        for_each_node (node, block) {
            for (uint32_t i = 0; i < node->inputs.count; i++) {
                const ir_node *value = input(node, i);
                if (value->block && !variable_of[value->id] &&
                    !dominates(value->block, block_of_use(node, i))) {
                    variable_of[value->id] = add_variable(function, value->type) + 1;
                }
            }
        }
    }
    pass_through_variables(function, variable_of, count);
    promote_variables(function, first);
}
