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

typedef struct liveness {
    const machine_function *function;
    unsigned bank;
    unsigned storages;   /* a bit for each storage that is followed */
    bool has_distances;  /* else they tell only the live from the dead, which settles sooner */
    next_uses *at_entry; /* by block, with its own phis */
    uint32_t *pressure;  /* by block: the most values, constants aside, that are live at once */

    /* After scan_block, by value: the position of its first use, or DISTANCE_DEAD. */
    uint32_t *next;
    /* After scan_block, by instruction: the position of the next use of each of its uses and,
     * last, of its result. */
    uint32_t (*after)[MAX_USES + 1];
    id_vector touched;
    uint32_t *phi_home; /* by value: one more than the index of the block that it is a phi of */
    uint32_t *phi_distance;
} liveness;

/* A constant is live only within one block, or throughout a tight loop. It can be had anywhere. */
liveness find_liveness(const machine_function *function, unsigned bank, unsigned storages,
                       bool has_distances);

void scan_block(liveness *self, uint32_t block);

static inline bool is_followed(const liveness *self, value_id value) {
    const machine_value *about = value_of(self->function, value);
    return about->bank == self->bank && (self->storages >> about->storage & 1);
}
