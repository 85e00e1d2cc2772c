/* Copies of nodes, blocks and functions. */
#pragma once

#include "compiler/ir/ir.h"

/* Maps the nodes of one function to their copies, in the same function or another. */
typedef struct node_map {
    ir_function *target;
    ir_node **copies; /* by id, of the nodes that existed when the map was made */
} node_map;

node_map node_map_make(const ir_function *source, ir_function *target);

/* A node's copy. A leaf is copied on demand; any other node without a copy stands for itself. */
ir_node *mapped(const node_map *map, ir_node *node);

/* Copies a node, in no block, with its inputs mapped, and enters the copy in the map. */
ir_node *clone_node(const node_map *map, const ir_node *node);

/* Copies `count` consecutive blocks and returns the copies. They keep the edges among themselves
 * and those that leave, with phi inputs. The first must be the only way in, and its copy has no
 * predecessors, nor phis: map those beforehand. Edges to it lead to the original. */
ir_block **clone_blocks(const node_map *map, ir_block *const *blocks, uint32_t count);

ir_function *clone_function(const ir_function *function);
