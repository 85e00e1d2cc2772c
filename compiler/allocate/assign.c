/* Colouring in dominance order (Hack, Grund and Goos, 2006). In SSA form that never needs more
 * locations than there are values live at once, so after spilling it cannot fail. The slots that
 * phis join are coloured the same way, from a supply without end. The others are left to slots.c.
 *
 * What is left to choose is which free location to take. A value prefers that of the phi it feeds,
 * and keeps out of those that the phis of its loop will want back. */
#include "compiler/allocate/allocate.h"
#include "compiler/allocate/next_use.h"

#include <assert.h>

enum {
    UNASSIGNED = INT32_MAX,
    MAX_PHI_CHAIN = 4,
    MAX_HINTS = 16,               /* of one phi's inputs */
    PLACED_STORAGES = IN_CONSTANT /* registers and slots */
};

/* The registers of one bank, or its slots. */
typedef struct location_file {
    uint32_t supply;
    uint32_t used;
    uint64_t *taken;   /* a bit for each location */
    uint64_t *awaited; /* by loop depth: those of the first 64 that the header's phis hold */
} location_file;

typedef struct assigner {
    machine_value *values;
    const bool *is_coloured; /* by value */
    const liveness *live;
    location_file files[BANK_COUNT * PLACED_STORAGES];
    uint32_t loop_depth;
    const machine_phi **feeds; /* by value */
} assigner;

static location_file *file_of(assigner *self, value_id value) {
    return &self->files[self->values[value].bank * PLACED_STORAGES + self->values[value].storage];
}

/* The location of `other`, if `value` could take it now. */
static uint32_t vacancy(assigner *self, value_id value, value_id other) {
    uint32_t location = self->values[other].location;
    bool is_free = self->values[other].storage == self->values[value].storage &&
                   self->values[other].bank == self->values[value].bank && location != UNASSIGNED &&
                   !(file_of(self, value)->taken[location / 64] >> location % 64 & 1);
    return is_free ? location : UNASSIGNED;
}

static void occupy(assigner *self, value_id value) {
    uint32_t location = self->values[value].location;
    file_of(self, value)->taken[location / 64] |= 1ULL << location % 64;
}

static void release(assigner *self, value_id value) {
    uint32_t location = self->values[value].location;
    file_of(self, value)->taken[location / 64] &= ~(1ULL << location % 64);
}

static uint32_t first_free(const location_file *file, uint32_t loop_depth) {
    uint64_t unwanted = ~(file->taken[0] | file->awaited[loop_depth]);
    if (unwanted && (uint32_t)__builtin_ctzll(unwanted) < file->supply) {
        return (uint32_t)__builtin_ctzll(unwanted);
    }
    uint32_t word = 0;
    while (file->taken[word] == UINT64_MAX) {
        word++;
    }
    return word * 64 + (uint32_t)__builtin_ctzll(~file->taken[word]);
}

static void take(assigner *self, value_id value, uint32_t preferred) {
    location_file *file = file_of(self, value);
    uint32_t location = preferred == UNASSIGNED ? first_free(file, self->loop_depth) : preferred;
    assert(location < file->supply);
    self->values[value].location = location;
    file->used = location < file->used ? file->used : location + 1;
    occupy(self, value);
}

static uint32_t free_among_inputs(assigner *self, value_id value, const machine_phi *phi) {
    uint32_t location = UNASSIGNED;
    for (uint32_t i = 0; location == UNASSIGNED && i < phi->inputs.count && i < MAX_HINTS; i++) {
        location = vacancy(self, value, phi->inputs.items[i]);
    }
    return location;
}

/* Where the phis that the value flows into are, or else where their other inputs are. */
static uint32_t free_downstream(assigner *self, value_id value) {
    uint32_t beside = UNASSIGNED;
    const machine_phi *phi = self->feeds[value];
    for (int link = 0; link < MAX_PHI_CHAIN && phi; link++, phi = self->feeds[phi->result]) {
        uint32_t location = vacancy(self, value, phi->result);
        if (location != UNASSIGNED) {
            return location;
        }
        beside = beside == UNASSIGNED ? free_among_inputs(self, value, phi) : beside;
    }
    return beside;
}

static void assign_phis(assigner *self, const phi_vector *phis) {
    for_each (phi, phis) {
        uint32_t location = free_among_inputs(self, phi->result, phi);
        if (location != UNASSIGNED) {
            take(self, phi->result, location);
        }
    }
    for_each (phi, phis) {
        if (self->values[phi->result].location == UNASSIGNED) {
            take(self, phi->result, free_downstream(self, phi->result));
        }
    }
    for_each (phi, phis) {
        if (self->live->phi_distance[phi->result] == DISTANCE_DEAD) {
            release(self, phi->result);
        }
    }
}

static void release_last_uses(assigner *self, const machine_instruction *instruction,
                              const later_uses *after) {
    for (int i = 0; i < MAX_USES; i++) {
        if (after->uses[i] == DISTANCE_DEAD && self->is_coloured[instruction->uses[i]]) {
            release(self, instruction->uses[i]);
        }
    }
}

static void assign_instruction(assigner *self, const machine_instruction *instruction,
                               const later_uses *after) {
    bool early = instruction->flags & INSTRUCTION_EARLY_CLOBBER;
    if (!early) {
        release_last_uses(self, instruction, after);
    }
    if (self->is_coloured[instruction->result]) {
        uint32_t location = free_downstream(self, instruction->result);
        if (location == UNASSIGNED && (instruction->flags & INSTRUCTION_TWO_ADDRESS)) {
            location = vacancy(self, instruction->result, instruction->uses[0]);
        }
        take(self, instruction->result, location);
        if (after->result == DISTANCE_DEAD) {
            release(self, instruction->result);
        }
    }
    if (early) {
        release_last_uses(self, instruction, after);
    }
}

static void await_phis(assigner *self, const machine_block *header) {
    for (size_t i = 0; i < COUNT_OF(self->files); i++) {
        self->files[i].awaited[header->loop_depth] = 0;
    }
    for_each (phi, &header->phis) {
        uint32_t location = self->values[phi->result].location;
        file_of(self, phi->result)->awaited[header->loop_depth] |=
            location < 64 ? 1ULL << location : 0;
    }
}

static void assign_block(assigner *self, const machine_block *block, uint32_t index) {
    const block_liveness *live = &self->live->blocks[index];
    for (location_file *file = self->files; file < self->files + COUNT_OF(self->files); file++) {
        file->taken[0] = 0;
        for (uint32_t word = 1; word * 64 < file->used; word++) {
            file->taken[word] = 0;
        }
    }
    for_each (use, &live->at_entry) {
        if (!is_phi_of(self->live, use->value, index)) {
            occupy(self, use->value);
        }
    }
    self->loop_depth = block->loop_depth - (block->loop_end != 0);
    assign_phis(self, &block->phis);
    if (block->loop_end) {
        await_phis(self, block);
    }
    self->loop_depth = block->loop_depth;
    for (uint32_t position = 0; position < block->instructions.count; position++) {
        assign_instruction(self, block->instructions.items[position], &live->after[position]);
    }
}

/* A back edge is the one that runs most often, so its phi has the last word. */
static void find_feeds(const assigner *self, const machine_block *block) {
    for_each (phi, &block->phis) {
        for (uint32_t edge = 0; edge < phi->inputs.count; edge++) {
            const machine_phi **feeds = &self->feeds[phi->inputs.items[edge]];
            *feeds = !*feeds || (block->loop_end && edge > 0) ? phi : *feeds;
        }
    }
}

static location_file file_make(arena *memory, uint32_t supply, uint32_t max_depth) {
    return (location_file){supply, 0, arena_array(memory, uint64_t, supply / 64 + 1),
                           arena_array(memory, uint64_t, max_depth + 1)};
}

static const bool *choose_coloured(const machine_function *function) {
    bool *is_coloured = arena_array(function->memory, bool, function->values.count);
    for (value_id value = 0; value < function->values.count; value++) {
        is_coloured[value] = value_of(function, value)->storage == IN_REGISTER;
    }
    for_each (block, &function->blocks) {
        for_each (phi, &block->phis) {
            if (value_of(function, phi->result)->storage != IN_SLOT) {
                continue;
            }
            is_coloured[phi->result] = true;
            for_each_value (value, &phi->inputs) {
                is_coloured[value] = !is_constant_value(function, value);
            }
        }
    }
    return is_coloured;
}

void assign_locations(machine_function *function) {
    const bool *is_coloured = choose_coloured(function);
    liveness *live = find_liveness(function, is_coloured);
    arena *scratch = &live->memory;
    assigner self = {function->values.items, is_coloured, live,
                     .feeds = arena_array(scratch, const machine_phi *, function->values.count)};
    for_each (value, &function->values) {
        value->location = value->storage == IN_CONSTANT ? value->location : UNASSIGNED;
    }
    uint32_t max_depth = 0;
    for_each (block, &function->blocks) {
        find_feeds(&self, block);
        max_depth = block->loop_depth > max_depth ? block->loop_depth : max_depth;
    }
    for (size_t bank = 0; bank < BANK_COUNT; bank++) {
        location_file *files = &self.files[bank * PLACED_STORAGES];
        files[IN_REGISTER] = file_make(scratch, function->banks[bank].allocatable, max_depth);
        files[IN_SLOT] = file_make(scratch, function->usage[bank].spills, max_depth);
    }
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        assign_block(&self, block_of(function, index), index);
    }
    for (size_t bank = 0; bank < BANK_COUNT; bank++) {
        function->usage[bank].registers = self.files[bank * PLACED_STORAGES + IN_REGISTER].used;
        function->usage[bank].slots = self.files[bank * PLACED_STORAGES + IN_SLOT].used;
    }
    arena_release(scratch);
    assign_other_slots(function, is_coloured);
}
