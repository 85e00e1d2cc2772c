/* Directed graphs over dense numbers, and their dominator trees. Bytecode, the IR and the reversed
 * IR all get their dominators here. */
#pragma once

#include "compiler/support/vector.h"

#define NO_VERTEX UINT32_MAX

typedef struct graph {
    arena *memory;
    uint32_t count;
    id_vector *successors;
    id_vector *predecessors;
} graph;

graph graph_make(arena *memory, uint32_t count);
void graph_connect(graph *self, uint32_t from, uint32_t to);

/* Covers the vertices that the root reaches. */
typedef struct dominator_tree {
    id_vector order;  /* reverse postorder, with a vertex's first successor as early as can be */
    uint32_t *rank;   /* the position in `order`, or NO_VERTEX if unreachable */
    uint32_t *parent; /* the immediate dominator; NO_VERTEX for the root */
    uint32_t *first;  /* a subtree is the preorder numbers from `first`, `size` of them */
    uint32_t *size;
} dominator_tree;

dominator_tree graph_dominators(const graph *self, uint32_t root);

/* A vertex dominates itself. */
static inline bool tree_dominates(const dominator_tree *tree, uint32_t above, uint32_t below) {
    return tree->first[below] - tree->first[above] < tree->size[above];
}
