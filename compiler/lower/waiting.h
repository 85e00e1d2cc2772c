/* The lanes that wait at blocks which the linearised code has not come to yet. */
#pragma once

#include "compiler/ir/builder.h"

/* A list in block order. Lists never change, so the paths of the linear code share their tails. */
typedef struct waiting {
    const ir_block *block; /* of the function that is being linearised */
    bool occupied;         /* some lane is certain to be here */
    ir_node **values;      /* the mask, then a value for each of the block's phis */
    const struct waiting *next;
} waiting;

typedef VECTOR(const waiting *) waiting_lists;

/* The block's entry, or else a new one that has no lanes. */
waiting waiting_at(ir_function *function, const waiting *list, const ir_block *block);

/* The list with `entry` in place of what it had for that block. */
const waiting *waiting_with(ir_function *function, const waiting *list, waiting entry);

/* One list for `join` from those of its predecessors, with phis where they differ. */
const waiting *waiting_merge(ir_function *function, ir_block *join, waiting_lists lists);
