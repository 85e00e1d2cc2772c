/* Colouring in dominance order (Hack, Grund and Goos, 2006). In SSA form that never needs more
 * locations than there are values live at once, so after spilling it cannot fail. Slots are
 * coloured the same way, from a supply without end.
 *
 * What is left to choose is which free location to take. A value prefers that of the phi it feeds,
 * and keeps out of those that the phis of its loop will want back. */
#include "compiler/allocate/allocate.h"
#include "compiler/allocate/next_use.h"

#include <assert.h>

enum {
    UNASSIGNED = INT32_MAX,
    MAX_PHI_CHAIN = 4
};

typedef struct assigner {
    machine_function *function;
    liveness live;
    uint32_t supply;
    uint32_t used;
    uint64_t *taken;   /* a bit for each location */
    uint64_t *awaited; /* by loop depth: those of the first 64 that the header's phis hold */
    uint64_t avoided;
    const machine_phi **feeds; /* by value */
} assigner;

static uint32_t location_of(const assigner *self, value_id value) {
    return is_followed(&self->live, value) ? value_of(self->function, value)->location : UNASSIGNED;
}

static bool is_free(const assigner *self, uint32_t location) {
    return location != UNASSIGNED && !(self->taken[location / 64] >> location % 64 & 1);
}

static void take(assigner *self, value_id value, uint32_t location) {
    assert(location < self->supply);
    value_of(self->function, value)->location = location;
    self->taken[location / 64] |= 1ULL << location % 64;
    self->used = location < self->used ? self->used : location + 1;
}

static void release(assigner *self, value_id value) {
    uint32_t location = location_of(self, value);
    self->taken[location / 64] &= ~(1ULL << location % 64);
}

static uint32_t first_free(const assigner *self) {
    uint64_t unwanted = ~(self->taken[0] | self->avoided);
    if (unwanted && (uint32_t)__builtin_ctzll(unwanted) < self->supply) {
        return (uint32_t)__builtin_ctzll(unwanted);
    }
    uint32_t word = 0;
    while (self->taken[word] == UINT64_MAX) {
        word++;
    }
    return word * 64 + (uint32_t)__builtin_ctzll(~self->taken[word]);
}

static uint32_t free_among_inputs(const assigner *self, const machine_phi *phi) {
    for_each_value (value, &phi->inputs) {
        if (is_free(self, location_of(self, value))) {
            return location_of(self, value);
        }
    }
    return UNASSIGNED;
}

/* Where the phis that the value flows into are, or else where their other inputs are. */
static uint32_t free_downstream(const assigner *self, value_id value) {
    uint32_t beside = UNASSIGNED;
    for (int link = 0; link < MAX_PHI_CHAIN && self->feeds[value]; link++) {
        const machine_phi *phi = self->feeds[value];
        if (is_free(self, location_of(self, phi->result))) {
            return location_of(self, phi->result);
        }
        beside = beside == UNASSIGNED ? free_among_inputs(self, phi) : beside;
        value = phi->result;
    }
    return beside;
}

static void assign_phis(assigner *self, const machine_block *block) {
    const phi_vector *phis = &block->phis;
    for_each (phi, phis) {
        if (is_followed(&self->live, phi->result) && free_among_inputs(self, phi) != UNASSIGNED) {
            take(self, phi->result, free_among_inputs(self, phi));
        }
    }
    for_each (phi, phis) {
        if (is_followed(&self->live, phi->result) && location_of(self, phi->result) == UNASSIGNED) {
            uint32_t preferred = free_downstream(self, phi->result);
            take(self, phi->result, preferred == UNASSIGNED ? first_free(self) : preferred);
        }
    }
    for_each (phi, phis) {
        if (is_followed(&self->live, phi->result) &&
            self->live.next[phi->result] == DISTANCE_DEAD) {
            release(self, phi->result);
        }
    }
}

static void release_last_uses(assigner *self, const machine_instruction *instruction,
                              uint32_t position) {
    for (int i = 0; i < MAX_USES; i++) {
        if (is_followed(&self->live, instruction->uses[i]) &&
            self->live.after[position][i] == DISTANCE_DEAD) {
            release(self, instruction->uses[i]);
        }
    }
}

static void assign_instruction(assigner *self, const machine_instruction *instruction,
                               uint32_t position) {
    bool early = instruction->flags & INSTRUCTION_EARLY_CLOBBER;
    if (!early) {
        release_last_uses(self, instruction, position);
    }
    if (is_followed(&self->live, instruction->result)) {
        uint32_t location = free_downstream(self, instruction->result);
        if (location == UNASSIGNED && (instruction->flags & INSTRUCTION_TWO_ADDRESS)) {
            location = location_of(self, instruction->uses[0]);
        }
        take(self, instruction->result, is_free(self, location) ? location : first_free(self));
        if (self->live.after[position][MAX_USES] == DISTANCE_DEAD) {
            release(self, instruction->result);
        }
    }
    if (early) {
        release_last_uses(self, instruction, position);
    }
}

static void assign_block(assigner *self, uint32_t index) {
    const machine_block *block = block_of(self->function, index);
    assert(block);
    scan_block(&self->live, index);
    memset(self->taken, 0, (self->used / 64 + 1) * sizeof *self->taken);
    for_each (use, &self->live.at_entry[index]) {
        if (self->live.phi_home[use->value] != index + 1) {
            take(self, use->value, location_of(self, use->value));
        }
    }
    assign_phis(self, block);
    if (block->loop_end) {
        self->awaited[block->loop_depth] = 0;
        for_each (phi, &block->phis) {
            uint32_t location = location_of(self, phi->result);
            self->awaited[block->loop_depth] |= location < 64 ? 1ULL << location : 0;
        }
    }
    self->avoided = self->awaited[block->loop_depth];
    for (uint32_t position = 0; position < block->instructions.count; position++) {
        assign_instruction(self, block->instructions.items[position], position);
    }
}

uint32_t assign_locations(machine_function *function, unsigned bank, storage where) {
    arena *memory = function->memory;
    uint32_t supply =
        where == IN_REGISTER ? function->banks[bank].allocatable : function->usage[bank].spills;
    if (supply == 0) {
        return 0;
    }
    assigner self = {
        .function = function,
        .live = find_liveness(function, bank, 1U << where, false),
        .supply = supply,
        .taken = arena_array(memory, uint64_t, supply / 64 + 1),
        .awaited = arena_array(memory, uint64_t, function->blocks.count),
        .feeds = arena_array(memory, const machine_phi *, function->values.count),
    };
    for (value_id value = 0; value < function->values.count; value++) {
        if (is_followed(&self.live, value)) {
            value_of(function, value)->location = UNASSIGNED;
        }
    }
    /* A back edge is the one that runs most often, so its phi has the last word. */
    for_each (block, &function->blocks) {
        for_each (phi, &block->phis) {
            for (uint32_t edge = 0; edge < phi->inputs.count; edge++) {
                const machine_phi **feeds = &self.feeds[phi->inputs.items[edge]];
                *feeds = !*feeds || (block->loop_end && edge > 0) ? phi : *feeds;
            }
        }
    }
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        assign_block(&self, index);
    }
    return self.used;
}
