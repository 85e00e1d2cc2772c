#include "compiler/ir/ir.h"

#include "compiler/ir/objects.h"

#include <assert.h>

const type_info ir_types[TYPE_COUNT] = {
#define X(name, text, bytes, letter) {text, bytes, letter},
    IR_TYPES(X)
#undef X
};

const operation_info ir_operations[IR_OPERATION_COUNT] = {
#define X(name, text, signature, flags) {text, signature, flags},
    IR_OPERATIONS(X)
#undef X
};

ir_type ir_type_of_letter(char letter) {
    switch (letter) {
    case 'V':
        return TYPE_VOID;
    case 'J':
        return TYPE_I64;
    case 'F':
        return TYPE_F32;
    case 'D':
        return TYPE_F64;
    case 'L':
    case '[':
        return TYPE_REF;
    default:
        return TYPE_I32;
    }
}

ir_function *ir_function_make(arena *memory) {
    ir_function *function = arena_new(memory, ir_function);
    function->memory = memory;
    function->objects = object_model_make(memory);
    return function;
}

ir_block *ir_block_make(ir_function *function) {
    ir_block *block = arena_new(function->memory, ir_block);
    block->index = function->blocks.count;
    vector_push(function->memory, &function->blocks, block);
    return block;
}

ir_node *ir_node_make(ir_function *function, ir_operation operation, ir_type type) {
    ir_node *node = arena_new(function->memory, ir_node);
    node->operation = operation;
    node->type = type;
    node->id = function->node_count++;
    return node;
}

void ir_add_input(ir_function *function, ir_node *node, ir_node *input) {
    vector_push(function->memory, &node->inputs, input);
}

void ir_append(ir_function *function, ir_block *block, ir_node *node) {
    node->block = block;
    vector_push(function->memory, &block->nodes, node);
}

ir_node *ir_add_phi(ir_function *function, ir_block *block, ir_type type) {
    ir_node *phi = ir_node_make(function, IR_PHI, type);
    phi->block = block;
    vector_push(function->memory, &block->phis, phi);
    return phi;
}

static uint32_t hash_node(const ir_node *node) {
    const uint64_t spread = 0x9e3779b97f4a7c15;
    uint64_t hash = (uint64_t)node->immediate;
    hash = (hash ^ hash >> 32 ^ node->operation << 8 ^ node->type << 16) * spread;
    for_each_value (operand, &node->inputs) {
        hash = (hash ^ operand->id) * spread;
    }
    return (uint32_t)(hash >> 32);
}

static bool compute_the_same(const ir_node *left, const ir_node *right) {
    bool same = left->operation == right->operation && left->type == right->type &&
                left->immediate == right->immediate && left->subject == right->subject;
    for (uint32_t i = 0; same && i < left->inputs.count; i++) {
        same = input(left, i) == input(right, i);
    }
    return same;
}

static ir_node **probe(const value_table *table, const ir_node *node) {
    uint32_t at = hash_node(node) & (table->capacity - 1);
    while (table->slots[at] && !compute_the_same(table->slots[at], node)) {
        at = (at + 1) & (table->capacity - 1);
    }
    return &table->slots[at];
}

ir_node **value_table_slot(arena *memory, value_table *table, const ir_node *node) {
    if (table->count * 2 >= table->capacity) {
        value_table old = *table;
        table->capacity = old.capacity ? old.capacity * 4 : 64;
        table->slots = arena_array(memory, ir_node *, table->capacity);
        for (uint32_t at = 0; at < old.capacity; at++) {
            if (old.slots[at]) {
                *probe(table, old.slots[at]) = old.slots[at];
            }
        }
    }
    ir_node **slot = probe(table, node);
    table->count += !*slot;
    return slot;
}

static ir_shape leaf_shape(ir_operation operation) {
    if (operation == IR_ITEM_X || operation == IR_LANE) {
        return (ir_shape){SHAPE_STRIDED, 1};
    }
    return (ir_shape){SHAPE_UNIFORM, 0};
}

ir_node *ir_leaf(ir_function *function, ir_operation operation, ir_type type, int64_t immediate) {
    ir_node key = {.operation = operation, .type = type, .immediate = immediate};
    ir_node **slot = value_table_slot(function->memory, &function->leaves, &key);
    if (!*slot) {
        *slot = ir_node_make(function, operation, type);
        (*slot)->immediate = immediate;
        (*slot)->shape = leaf_shape(operation);
    }
    return *slot;
}

ir_node *ir_constant(ir_function *function, ir_type type, int64_t bits) {
    return ir_leaf(function, IR_CONSTANT, type, type_is_wide(type) ? bits : (int32_t)bits);
}

typedef union number_bits {
    float f32;
    double f64;
    int32_t i32;
    int64_t i64;
} number_bits;

ir_node *ir_float_constant(ir_function *function, ir_type type, double value) {
    if (type == TYPE_F32) {
        return ir_constant(function, type, (number_bits){.f32 = (float)value}.i32);
    }
    return ir_constant(function, type, (number_bits){.f64 = value}.i64);
}

double ir_float_value(const ir_node *constant) {
    if (constant->type == TYPE_F32) {
        return (number_bits){.i32 = (int32_t)constant->immediate}.f32;
    }
    return (number_bits){.i64 = constant->immediate}.f64;
}

ir_node *ir_terminate(ir_function *function, ir_block *block, ir_operation operation,
                      ir_node *input) {
    block->terminator = ir_node_make(function, operation, TYPE_VOID);
    block->terminator->block = block;
    if (input) {
        ir_add_input(function, block->terminator, input);
    }
    return block->terminator;
}

void ir_connect(ir_function *function, ir_block *from, ir_block *to) {
    vector_push(function->memory, &from->successors, to);
    vector_push(function->memory, &to->predecessors, from);
}

void ir_jump(ir_function *function, ir_block *from, ir_block *to) {
    ir_terminate(function, from, IR_JUMP, NULL);
    ir_connect(function, from, to);
}

void ir_branch(ir_function *function, ir_block *from, ir_node *condition, ir_block *if_true,
               ir_block *if_false) {
    ir_terminate(function, from, IR_BRANCH, condition);
    ir_connect(function, from, if_true);
    ir_connect(function, from, if_false);
}

uint32_t block_position(const block_vector *blocks, const ir_block *block) {
    uint32_t position = 0;
    while (position < blocks->count && blocks->items[position] != block) {
        position++;
    }
    return position;
}

/* Edges are cut last to first, which would otherwise take quadratic time for a large switch. */
static uint32_t last_position(const block_vector *blocks, const ir_block *block) {
    bool is_last = blocks->count > 0 && vector_last(blocks) == block;
    return is_last ? blocks->count - 1 : block_position(blocks, block);
}

void ir_disconnect(ir_block *from, ir_block *to) {
    uint32_t outgoing = last_position(&from->successors, to);
    uint32_t incoming = block_position(&to->predecessors, from);
    assert(outgoing < from->successors.count && incoming < to->predecessors.count);
    vector_remove_at(&from->successors, outgoing);
    vector_remove_at(&to->predecessors, incoming);
    for_each_value (phi, &to->phis) {
        vector_remove_at(&phi->inputs, incoming);
    }
}

void ir_cut_edges(ir_function *function, ir_block *block, ir_operation operation, ir_block *kept) {
    for (uint32_t i = block->successors.count; i-- > 0;) {
        if (block->successors.items[i] != kept) {
            ir_disconnect(block, block->successors.items[i]);
        }
    }
    ir_terminate(function, block, operation, NULL);
}

ir_block *ir_split_edge(ir_function *function, ir_block *from, ir_block *to) {
    ir_block *middle = ir_block_make(function);
    middle->cold = from->cold || to->cold;
    from->successors.items[block_position(&from->successors, to)] = middle;
    to->predecessors.items[block_position(&to->predecessors, from)] = middle;
    vector_push(function->memory, &middle->predecessors, from);
    vector_push(function->memory, &middle->successors, to);
    ir_terminate(function, middle, IR_JUMP, NULL);
    return middle;
}

void ir_move_exit(ir_block *block, ir_block *heir) {
    heir->terminator = block->terminator;
    heir->terminator->block = heir;
    heir->successors = block->successors;
    for_each_value (successor, &heir->successors) {
        successor->predecessors.items[block_position(&successor->predecessors, block)] = heir;
    }
    block->terminator = NULL;
    block->successors = (block_vector){0};
}

node_vector ir_take_nodes(ir_block *block) {
    node_vector nodes = block->nodes;
    block->nodes = (node_vector){0};
    return nodes;
}

bool ir_contains(const ir_function *function, ir_operation operation) {
    for_each_value (block, &function->blocks) {
        for_each_value (node, &block->nodes) {
            if (node->operation == operation) {
                return true;
            }
        }
    }
    return false;
}

bool is_in_subroutine(const ir_function *function, const ir_block *block) {
    const ir_block *root = function->blocks.items[0];
    return root->terminator->operation == IR_ENTER && block != root &&
           !dominates(root->successors.items[0], block);
}

uint32_t known_class(const ir_function *function, const ir_node *object) {
    if (object->operation == IR_ARGUMENT) {
        return function->arguments.items[object->immediate].class_id;
    }
    return object->operation == IR_ALLOCATE ? object->subject : HEAP_NULL;
}

uint32_t frame_words(const ir_site *site) {
    uint32_t words = site->result_type != 0;
    for (uint32_t i = 0; i < site->frame_count; i++) {
        words += site->frames[i].locals + site->frames[i].stack + site->frames[i].monitors;
    }
    return words;
}

ir_node *held_monitor_of(const ir_node *node) {
    uint32_t position = 1;
    for (uint32_t i = 0; node_has(node, HAS_STATE) && i < node->site->frame_count; i++) {
        position += node->site->frames[i].locals + node->site->frames[i].stack;
        if (node->site->frames[i].monitors) {
            return input(node, position);
        }
    }
    return NULL;
}

ir_node *ir_resolve(ir_node *node) {
    ir_node *latest = node;
    while (latest->replacement) {
        latest = latest->replacement;
    }
    while (node != latest) {
        ir_node *next = node->replacement;
        node->replacement = latest;
        node = next;
    }
    return latest;
}

void ir_resolve_inputs(ir_node *node) {
    for_each (operand, &node->inputs) {
        if ((*operand)->replacement) {
            *operand = ir_resolve(*operand);
        }
    }
}
