/* Liveness, with the distance to each live value's next use (Braun and Hack, section 4.1).
 *
 * Distances count instructions. An edge out of a loop or into a cold block is very long, so that
 * what a loop does not use goes first, and a use that only observes is further still. */
#pragma once

#include "compiler/machine/machine.h"

enum {
    DISTANCE_LOOP_EXIT = 1 << 20,
    DISTANCE_COLD = 1 << 26,
    DISTANCE_MAX = 1 << 30,
    DISTANCE_DEAD = INT32_MAX
};

typedef struct next_use {
    value_id value;
    uint32_t distance;
} next_use;

typedef VECTOR(next_use) next_uses;

/* Of one instruction: the position in its block of the next use of each of its values. */
typedef struct later_uses {
    uint32_t uses[MAX_USES];
    uint32_t result;
} later_uses;

typedef struct block_liveness {
    next_uses at_entry;            /* with its own phis */
    later_uses *after;             /* by instruction */
    uint32_t pressure[BANK_COUNT]; /* the most values, constants aside, that are live at once */
    uint32_t edge;                 /* its position among the predecessors of a join */
} block_liveness;

typedef struct liveness {
    arena memory; /* for the caller to release */
    uint32_t value_count;
    block_liveness *blocks;
    uint32_t *phi_home;     /* by value: one more than the index of the block that it is a phi of */
    uint32_t *phi_distance; /* by value: of a phi, from the start of that block */
} liveness;

/* For the spiller. A constant is live only within one block, or throughout a tight loop, since it
 * can be had anywhere. Where far more is live than there are registers, the values that are needed
 * last are left out, since they would be spilled anyway. That keeps the work linear. */
liveness *find_next_uses(const machine_function *function, bool with_constants);

/* Exact, for those values alone that are `followed`. */
liveness *find_liveness(const machine_function *function, const bool *followed);

static inline bool is_phi_of(const liveness *self, value_id value, uint32_t block) {
    return self->phi_home[value] == block + 1;
}

static inline bool is_constant_value(const machine_function *function, value_id value) {
    return value_of(function, value)->storage == IN_CONSTANT;
}
