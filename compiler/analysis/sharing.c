/* Homes flow forward from arguments and allocations, and publication backward from stores, until
 * nothing changes. A published allocation moves to the heap, which may publish what it holds. */
#include "compiler/analysis/sharing.h"

#include "compiler/ir/objects.h"

enum {
    HOMES = HOME_SHARED | HOME_STACK,
    PUBLISHED = 1 << 3
};

typedef struct sharing {
    const ir_function *function;
    uint8_t *nodes;
    uint8_t *variables;
    uint8_t *stack_fields; /* by subject, so with the elements of all arrays first */
    uint8_t *shared_fields;
    bool changed;
} sharing;

static void add(sharing *self, uint8_t *facts, unsigned more) {
    self->changed |= (more & ~*facts) != 0;
    *facts |= more;
}

static void flow(sharing *self, uint8_t *from, uint8_t *to) {
    add(self, to, *from & HOMES);
    add(self, from, *to & PUBLISHED);
}

static void visit_access(sharing *self, const ir_node *access) {
    uint8_t holder = self->nodes[input(access, ELEMENT_ARRAY)->id];
    uint8_t *places[] = {holder & HOME_STACK ? &self->stack_fields[access->subject] : NULL,
                         holder & HOME_SHARED ? &self->shared_fields[access->subject] : NULL};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (places[i] && node_has(access, WRITES)) {
            flow(self, &self->nodes[input(access, ELEMENT_VALUE)->id], places[i]);
        }
        if (places[i] && access->type == TYPE_REF) {
            flow(self, places[i], &self->nodes[access->id]);
        }
    }
}

static void visit(sharing *self, const ir_node *node) {
    uint8_t *own = &self->nodes[node->id];
    if (node->operation == IR_ALLOCATE) {
        add(self, own, *own & PUBLISHED ? HOME_HEAP : HOME_STACK);
    } else if (node->operation == IR_GET && node->type == TYPE_REF) {
        flow(self, &self->variables[node->immediate], own);
    } else if (node->operation == IR_SET && input(node, 0)->type == TYPE_REF) {
        flow(self, &self->nodes[input(node, 0)->id], &self->variables[node->immediate]);
    } else if (node_has(node, HAS_ARRAY)) {
        if (node->immediate == HEAP_REFERENCE) {
            visit_access(self, node);
        }
    } else if (node->type == TYPE_REF || node->operation == IR_ADDRESS) {
        for_each_value (operand, &node->inputs) {
            flow(self, &self->nodes[operand->id], own);
        }
    }
}

/* Forgets the homes, and keeps what is published. */
static void start_over(sharing *self) {
    const ir_function *function = self->function;
    for (uint32_t id = 0; id < function->node_count; id++) {
        self->nodes[id] &= PUBLISHED;
    }
    for (uint32_t i = 0; i < function->leaves.capacity; i++) {
        const ir_node *leaf = function->leaves.slots[i];
        if (leaf && leaf->operation == IR_ARGUMENT && leaf->type == TYPE_REF) {
            self->nodes[leaf->id] = HOME_CLIENT;
        }
    }
    self->variables = arena_array(function->memory, uint8_t, function->variables.count);
    memset(self->stack_fields, 0, function->objects->fields.count);
    memset(self->shared_fields, HOME_CLIENT | PUBLISHED, function->objects->fields.count);
}

static void settle(sharing *self) {
    const block_vector *blocks = &self->function->blocks;
    for (self->changed = true; self->changed;) {
        self->changed = false;
        for_each_value (block, blocks) {
            for_each_node (node, block) {
                visit(self, node);
            }
        }
        for (uint32_t index = blocks->count; index-- > 0;) {
            const ir_block *block = blocks->items[index];
            for (uint32_t position = block->phis.count + block->nodes.count; position-- > 0;) {
                visit(self, block_node_at(block, position));
            }
        }
    }
}

/* The first time, what turns out to be published has been taken to be on the stack as well. */
const uint8_t *find_homes(const ir_function *function) {
    arena *memory = function->memory;
    sharing self = {function, arena_array(memory, uint8_t, function->node_count),
                    .stack_fields = arena_array(memory, uint8_t, function->objects->fields.count),
                    arena_array(memory, uint8_t, function->objects->fields.count)};
    for (int pass = 0; pass < 2; pass++) {
        start_over(&self);
        settle(&self);
    }
    for (uint32_t id = 0; id < function->node_count; id++) {
        self.nodes[id] &= HOMES;
    }
    return self.nodes;
}
