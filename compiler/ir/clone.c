#include "compiler/ir/clone.h"

#include "compiler/ir/control_flow.h"

node_map node_map_make(const ir_function *source, ir_function *target) {
    return (node_map){target, arena_array(target->memory, ir_node *, source->node_count)};
}

ir_node *mapped(const node_map *map, ir_node *node) {
    if (map->copies[node->id]) {
        return map->copies[node->id];
    }
    if (node_has(node, IS_LEAF)) {
        return ir_leaf(map->target, node->operation, node->type, node->immediate);
    }
    return node;
}

ir_node *clone_node(const node_map *map, const ir_node *node) {
    ir_node *copy = ir_node_make(map->target, node->operation, node->type);
    copy->immediate = node->immediate;
    copy->subject = node->subject;
    copy->access = node->access;
    vector_reserve(map->target->memory, &copy->inputs, node->inputs.count);
    for_each_value (operand, &node->inputs) {
        ir_add_input(map->target, copy, mapped(map, operand));
    }
    map->copies[node->id] = copy;
    return copy;
}

static void clone_body(const node_map *map, const ir_block *block, ir_block *copy) {
    copy->cold = block->cold;
    for_each_value (node, &block->nodes) {
        ir_append(map->target, copy, clone_node(map, node));
    }
    copy->terminator = clone_node(map, block->terminator);
    copy->terminator->block = copy;
}

/* Adds to `copy_to` the edge and the phi inputs that `to` has from `from`. */
static void clone_edge(const node_map *map, const ir_block *from, const ir_block *to,
                       ir_block *copy_from, ir_block *copy_to) {
    uint32_t position = block_position(&to->predecessors, from);
    for (uint32_t i = 0; i < to->phis.count; i++) {
        ir_node *value = mapped(map, input(to->phis.items[i], position));
        ir_add_input(map->target, copy_to->phis.items[i], value);
    }
    ir_connect(map->target, copy_from, copy_to);
}

ir_block **clone_blocks(const node_map *map, ir_block *const *blocks, uint32_t count) {
    ir_block **copies = arena_array(map->target->memory, ir_block *, count);
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = ir_block_make(map->target);
        for (uint32_t at = 0; i > 0 && at < blocks[i]->phis.count; at++) {
            const ir_node *phi = blocks[i]->phis.items[at];
            map->copies[phi->id] = ir_add_phi(map->target, copies[i], phi->type);
        }
        clone_body(map, blocks[i], copies[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        for_each_value (to, &blocks[i]->successors) {
            uint32_t offset = to->index - blocks[0]->index;
            bool inside = offset > 0 && offset < count;
            clone_edge(map, blocks[i], to, copies[i], inside ? copies[offset] : to);
        }
    }
    return copies;
}

ir_function *clone_function(const ir_function *function) {
    ir_function *copy = ir_function_make(function->memory);
    copy->arguments = function->arguments;
    copy->objects = function->objects;
    copy->lanes = function->lanes;
    copy->allocates = function->allocates;
    node_map map = node_map_make(function, copy);
    clone_blocks(&map, function->blocks.items, function->blocks.count);
    analyse_control_flow(copy);
    return copy;
}
