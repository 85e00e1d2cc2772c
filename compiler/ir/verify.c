#include "compiler/ir/verify.h"

#include "compiler/ir/control_flow.h"

typedef struct verifier {
    const ir_function *function;
    dominator_tree dominators;
    const ir_block **home; /* by node id: the block that lists it */
    uint32_t *position;    /* by node id: where in that block */
} verifier;

static const char UNKNOWN_TO_SUCCESSOR[] = "an edge is doubled, or unknown to its successor";
static const char UNKNOWN_TO_PREDECESSOR[] = "an edge is doubled, or unknown to its predecessor";

static bool owns(const ir_function *function, const ir_block *block) {
    return block->index < function->blocks.count && function->blocks.items[block->index] == block;
}

static bool successor_count_fits(const ir_block *block) {
    switch (block->terminator->operation) {
    case IR_JUMP:
        return block->successors.count == 1;
    case IR_BRANCH:
        return block->successors.count == 2;
    case IR_SWITCH:
    case IR_ENTER:
        return block->successors.count >= 1;
    default:
        return block->successors.count == 0;
    }
}

/* Whether the blocks are the function's, and none comes twice. `seen` is left as it was found. */
static bool are_distinct(const ir_function *function, const block_vector *blocks, bool *seen) {
    uint32_t count = 0;
    for (; count < blocks->count && owns(function, blocks->items[count]) &&
           !seen[blocks->items[count]->index];
         count++) {
        seen[blocks->items[count]->index] = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        seen[blocks->items[i]->index] = false;
    }
    return count == blocks->count;
}

static const char *check_edges(const ir_function *function, const ir_block *block, bool *seen) {
    if (!block->terminator || !successor_count_fits(block)) {
        return "its terminator does not match its successors";
    }
    if (block->index == 0 && block->predecessors.count > 0) {
        return "the entry has a predecessor";
    }
    if (!are_distinct(function, &block->successors, seen)) {
        return UNKNOWN_TO_SUCCESSOR;
    }
    return are_distinct(function, &block->predecessors, seen) ? NULL : UNKNOWN_TO_PREDECESSOR;
}

/* `sources` are the blocks that have this one as a successor. */
static const char *check_predecessors(const ir_block *block, const id_vector *sources, bool *seen) {
    uint32_t known = 0;
    for_each_value (from, &block->predecessors) {
        seen[from->index] = true;
    }
    for_each_value (from, sources) {
        known += seen[from];
    }
    for_each_value (from, &block->predecessors) {
        seen[from->index] = false;
    }
    if (known < sources->count) {
        return UNKNOWN_TO_SUCCESSOR;
    }
    return known < block->predecessors.count ? UNKNOWN_TO_PREDECESSOR : NULL;
}

/* `bound` is the type that the signature's capital has stood for so far. */
static bool type_fits(const ir_node *node, char pattern, ir_type type, ir_type *bound) {
    bool is_number = type_is_integer(type) || type_is_float(type);
    switch (pattern) {
    case 'v':
        return type == TYPE_VOID;
    case 'b':
        return type == TYPE_BOOL;
    case 'i':
        return type == TYPE_I32;
    case 'r':
        return type == TYPE_REF;
    case 'n':
        return is_number;
    case 'e':
        return type == ir_type_of_letter(heap_element_letter((heap_class)node->immediate));
    default:
        break;
    }
    bool same = *bound == TYPE_VOID || *bound == type;
    *bound = type;
    return same &&
           ((pattern == 'T' && type != TYPE_VOID) || (pattern == 'N' && is_number) ||
            (pattern == 'Z' && type_is_integer(type)) || (pattern == 'F' && type_is_float(type)) ||
            (pattern == 'L' && (type_is_integer(type) || type == TYPE_BOOL)));
}

static uint32_t state_size(const ir_site *site) {
    uint32_t words = frame_words(site) + (site->has_stack ? 2 : 0);
    for (uint32_t i = 0; i < site->object_count; i++) {
        words += OBJECT_VALUES + site->objects[i].value_count;
    }
    return words;
}

static bool frames_match_calls(const ir_site *site) {
    uint32_t depth = 0;
    for (const source_position *position = site->position; position; position = position->caller) {
        depth++;
    }
    return site->frame_count == 0 || site->frame_count == depth;
}

/* Those that the signature covers. The words of a frame state follow them. */
static uint32_t typed_inputs(const ir_node *node) {
    if (node->operation == IR_PHI) {
        return node->block->predecessors.count;
    }
    return (uint32_t)strlen(ir_operations[node->operation].signature) - 2;
}

static const char *check_input_count(const ir_node *node) {
    bool has_state = node_has(node, HAS_STATE);
    if (has_state && !node->site) {
        return "has no site";
    }
    if (has_state && !frames_match_calls(node->site)) {
        return "has frames for only some of its calls";
    }
    if (node->inputs.count != typed_inputs(node) + (has_state ? state_size(node->site) : 0)) {
        return "has the wrong number of inputs";
    }
    return NULL;
}

static const char *check_types(const ir_node *node) {
    const char *signature = ir_operations[node->operation].signature;
    bool is_phi = node->operation == IR_PHI;
    uint32_t typed = typed_inputs(node);
    ir_type bound = TYPE_VOID;
    if (!type_fits(node, signature[0], node->type, &bound)) {
        return "has the wrong type";
    }
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        ir_type type = input(node, i)->type;
        if (i < typed ? !type_fits(node, signature[is_phi ? 2 : 2 + i], type, &bound)
                      : type == TYPE_BOOL) {
            return "has an input of the wrong type";
        }
    }
    if (node->operation == IR_BITCAST && type_bits(node->type) != type_bits(input(node, 0)->type)) {
        return "changes the size";
    }
    return NULL;
}

static const char *check_definitions(const verifier *self, const ir_node *node) {
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        const ir_node *value = input(node, i);
        if (node_has(value, IS_LEAF)) {
            continue;
        }
        const ir_block *home = self->home[value->id];
        bool is_phi = node->operation == IR_PHI;
        const ir_block *user = is_phi ? node->block->predecessors.items[i] : node->block;
        if (!home || value->replacement) {
            return "uses a value that is in no block";
        }
        if (!tree_dominates(&self->dominators, home->index, user->index) ||
            (home == user && !is_phi && self->position[value->id] >= self->position[node->id])) {
            return "uses a value that does not dominate it";
        }
    }
    return NULL;
}

static const char *check_cases(const ir_node *node) {
    for (uint32_t i = 0; i < node->cases->count; i++) {
        const ir_case *entry = &node->cases->items[i];
        if (entry->successor >= node->block->successors.count ||
            (i > 0 && entry[-1].key >= entry->key)) {
            return "has cases out of order, or without a successor";
        }
    }
    return NULL;
}

static const char *check_node(const verifier *self, const ir_block *block, uint32_t position) {
    const ir_node *node = block_node_at(block, position);
    if (node->block != block || self->home[node->id] != block) {
        return "belongs to another block";
    }
    if (self->position[node->id] != position) {
        return "is listed twice";
    }
    if (node_has(node, IS_LEAF) || (node->operation == IR_PHI) != (position < block->phis.count) ||
        node_has(node, IS_TERMINATOR) != (position == block->phis.count + block->nodes.count)) {
        return "is out of place";
    }
    const char *fault = check_input_count(node);
    fault = fault ? fault : check_definitions(self, node);
    fault = fault ? fault : check_types(node);
    return !fault && node->operation == IR_SWITCH ? check_cases(node) : fault;
}

static bool verify_in(arena *scratch, const ir_function *function, compile_error *error) {
    verifier self = {
        .function = function,
        .home = arena_array(scratch, const ir_block *, function->node_count),
        .position = arena_array(scratch, uint32_t, function->node_count),
    };
    bool *seen = arena_array(scratch, bool, function->blocks.count);
    for_each_value (block, &function->blocks) {
        const char *fault = check_edges(function, block, seen);
        if (fault) {
            return compile_fail(error, COMPILE_INTERNAL, "b%u: %s", block->index, fault);
        }
        for_each_node (node, block) {
            self.home[node->id] = block;
            self.position[node->id] = node_position;
        }
    }
    graph edges = control_flow_graph(scratch, function);
    for_each_value (block, &function->blocks) {
        const char *fault = check_predecessors(block, &edges.predecessors[block->index], seen);
        if (fault) {
            return compile_fail(error, COMPILE_INTERNAL, "b%u: %s", block->index, fault);
        }
    }
    self.dominators = graph_dominators(&edges, 0);
    for_each_value (block, &function->blocks) {
        if (self.dominators.rank[block->index] == NO_VERTEX) {
            return compile_fail(error, COMPILE_INTERNAL, "b%u: unreachable", block->index);
        }
        for_each_node (node, block) {
            const char *fault = check_node(&self, block, node_position);
            if (fault) {
                return compile_fail(error, COMPILE_INTERNAL, "b%u: the %s at position %u %s",
                                    block->index, ir_operations[node->operation].name,
                                    node_position, fault);
            }
        }
    }
    return true;
}

bool ir_verify(const ir_function *function, compile_error *error) {
    arena scratch = arena_within(function->memory);
    bool is_sound = verify_in(&scratch, function, error);
    arena_release(&scratch);
    return is_sound;
}
