/* What a kernel does to memory: which accesses may meet, and what has to be copied. */
#pragma once

#include "compiler/compiler.h"
#include "compiler/ir/ir.h"

/* A set of arrays and fields. Arguments are told apart; any other reference may be any array of its
 * kind. Fields share a bit if there are many. */
typedef struct array_set {
    uint64_t arguments[4];
    uint64_t fields[4];
    bool is_fenced;            /* so what other work items store matters too */
    bool is_visible;           /* some access to it was a side effect */
    uint16_t classes;          /* of all members */
    uint16_t indirect_classes; /* of those that are not arguments */
} array_set;

/* Whether a work item that has executed the node can no longer start again. */
static inline bool is_side_effect(const ir_node *node) {
    return node_has(node, WRITES) && !(node->access & ACCESS_IS_PRIVATE);
}

/* Both take a load or a store. */
void array_set_add(array_set *set, const ir_node *access);
bool array_set_may_hold(const array_set *set, const ir_node *access);

/* The arrays that the blocks from `first` to `last` may store to. */
array_set stored_arrays(const ir_function *function, const ir_block *first, const ir_block *last);

/* By block index: whether a work item may have stored anything when it enters the block. */
bool *blocks_after_stores(const ir_function *function, bool calls_count);

/* Fills in the access and the cover of an argument that is an array. */
void classify_access(const ir_function *function, uint32_t dimensions, kernel_argument *argument);
