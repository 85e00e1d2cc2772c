#include "compiler/allocate/next_use.h"

static bool is_constant_value(const liveness *self, value_id value) {
    return value_of(self->function, value)->storage == IN_CONSTANT;
}

/* Returns whether that brought a value to life which needs a place of its own. */
static inline bool note_use(liveness *self, value_id value, uint32_t distance) {
    bool was_dead = self->next[value] == DISTANCE_DEAD;
    if (was_dead) {
        vector_push(self->function->memory, &self->touched, value);
    }
    distance = distance < DISTANCE_MAX ? distance : DISTANCE_MAX;
    self->next[value] = distance < self->next[value] ? distance : self->next[value];
    return was_dead && !is_constant_value(self, value);
}

static uint32_t edge_length(const machine_block *from, const machine_block *to) {
    uint32_t exits = from->loop_depth > to->loop_depth ? 1 : 0;
    return exits * DISTANCE_LOOP_EXIT + (to->cold && !from->cold ? DISTANCE_COLD : 0);
}

/* A phi's input is needed when the phi is. */
static uint32_t scan_edge(liveness *self, uint32_t from, uint32_t to) {
    const machine_function *function = self->function;
    const machine_block *source = &function->blocks.items[from];
    const machine_block *target = &function->blocks.items[to];
    uint32_t base = source->instructions.count + edge_length(source, target);
    uint32_t born = 0;
    for_each (use, &self->at_entry[to]) {
        if (self->phi_home[use->value] != to + 1) {
            born += note_use(self, use->value, base + use->distance);
        }
    }
    if (target->phis.count == 0) {
        return born;
    }
    uint32_t edge = id_vector_find(&block_of(function, to)->predecessors, from);
    for_each (phi, &target->phis) {
        if (value_of(function, phi->result)->bank != self->bank) {
            continue;
        }
        value_id value = phi->inputs.items[edge];
        if (is_followed(self, value) && !is_constant_value(self, value)) {
            uint32_t distance = self->phi_distance[phi->result];
            born +=
                note_use(self, value, base + (distance < DISTANCE_MAX ? distance : DISTANCE_MAX));
        }
    }
    return born;
}

void scan_block(liveness *self, uint32_t block) {
    for_each_value (value, &self->touched) {
        self->next[value] = DISTANCE_DEAD;
    }
    self->touched.count = 0;
    uint32_t live = 0;
    for_each_value (successor, &block_of(self->function, block)->successors) {
        live += scan_edge(self, block, successor);
    }
    self->pressure[block] = live;
    const instruction_vector *instructions = &self->function->blocks.items[block].instructions;
    for (uint32_t position = instructions->count; position-- > 0;) {
        const machine_instruction *instruction = instructions->items[position];
        if (is_followed(self, instruction->result)) {
            self->after[position][MAX_USES] = self->next[instruction->result];
            live -= self->next[instruction->result] != DISTANCE_DEAD;
            self->next[instruction->result] = DISTANCE_DEAD;
        }
        for (int i = 0; i < MAX_USES; i++) {
            self->after[position][i] = self->next[instruction->uses[i]];
        }
        uint32_t distance = instruction->flags & INSTRUCTION_OBSERVES ? DISTANCE_MAX : position;
        for (int i = 0; i < MAX_USES; i++) {
            if (is_followed(self, instruction->uses[i])) {
                live += note_use(self, instruction->uses[i], distance);
            }
        }
        self->pressure[block] = live > self->pressure[block] ? live : self->pressure[block];
    }
}

/* Sets only grow and distances only shrink, so their sums tell whether anything changed. */
static uint64_t total_closeness(const next_uses *uses) {
    uint64_t total = 0;
    for_each (use, uses) {
        total += DISTANCE_DEAD - use->distance;
    }
    return total;
}

static uint64_t summarise(const liveness *self, const next_uses *uses) {
    return self->has_distances ? total_closeness(uses) : uses->count;
}

static bool update_block(liveness *self, uint32_t index) {
    const machine_block *block = &self->function->blocks.items[index];
    next_uses *entry = &self->at_entry[index];
    uint64_t before = summarise(self, entry);
    scan_block(self, index);
    entry->count = 0;
    for_each_value (value, &self->touched) {
        if (self->next[value] != DISTANCE_DEAD &&
            (block->in_tight_loop || !is_constant_value(self, value))) {
            vector_push(self->function->memory, entry, (next_use){value, self->next[value]});
        }
    }
    for_each (phi, &block->phis) {
        self->phi_distance[phi->result] = self->next[phi->result];
    }
    return summarise(self, entry) != before;
}

/* Goes backward through the blocks, and again through those whose successors have changed since. */
static void solve(liveness *self) {
    const machine_function *function = self->function;
    bool *is_settled = arena_array(function->memory, bool, function->blocks.count);
    for (bool again = true; again;) {
        again = false;
        for (uint32_t index = function->blocks.count; index-- > 0;) {
            bool changed = !is_settled[index] && update_block(self, index);
            is_settled[index] = true;
            for_each_value (from, &block_of(function, index)->predecessors) {
                is_settled[from] &= !changed;
                again |= changed && from >= index;
            }
        }
    }
}

liveness find_liveness(const machine_function *function, unsigned bank, unsigned storages,
                       bool has_distances) {
    arena *memory = function->memory;
    liveness self = {
        .function = function,
        .bank = bank,
        .storages = storages,
        .has_distances = has_distances,
        .at_entry = arena_array(memory, next_uses, function->blocks.count),
        .pressure = arena_array(memory, uint32_t, function->blocks.count),
        .next = arena_array(memory, uint32_t, function->values.count),
        .phi_home = arena_array(memory, uint32_t, function->values.count),
        .phi_distance = arena_array(memory, uint32_t, function->values.count),
    };
    for (value_id value = 0; value < function->values.count; value++) {
        self.next[value] = DISTANCE_DEAD;
        self.phi_distance[value] = DISTANCE_DEAD;
    }
    uint32_t longest = 0;
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const machine_block *block = &function->blocks.items[index];
        longest = block->instructions.count > longest ? block->instructions.count : longest;
        for_each (phi, &block->phis) {
            self.phi_home[phi->result] = index + 1;
        }
    }
    self.after = arena_allocate(memory, longest, sizeof *self.after);
    solve(&self);
    return self;
}
