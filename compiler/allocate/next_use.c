/* Two passes in place of a fixed point, after Brandner et al., "Computing Liveness Sets for
 * SSA-Form Programs" (2011). The first goes backward and ignores what back edges would bring.
 * Whatever is then live into a loop is live all through it, so each header inherits from the one
 * around it, and a second pass over the loops' blocks is exact. */
#include "compiler/allocate/next_use.h"

#include <stdlib.h>

enum {
    LISTED_PER_REGISTER = 3,
    LISTED_BESIDES = 32
};

typedef struct scanner {
    const machine_function *function;
    const machine_value *values;
    liveness *result;
    const bool *followed; /* by value */
    uint32_t max_entry;   /* how many values a block may list */
    uint32_t *next;       /* by value: the position of its first use, or DISTANCE_DEAD */
    value_id *touched;    /* all that have been live in this block */
    uint32_t touched_count;
    uint32_t live[BANK_COUNT];
    uint32_t *pressure;
} scanner;

static inline void note_use(scanner *self, value_id value, uint32_t distance) {
    distance = distance < DISTANCE_MAX ? distance : DISTANCE_MAX;
    if (self->next[value] != DISTANCE_DEAD) {
        self->next[value] = distance < self->next[value] ? distance : self->next[value];
        return;
    }
    self->next[value] = distance;
    self->touched[self->touched_count++] = value;
    self->live[self->values[value].bank] += self->values[value].storage != IN_CONSTANT;
}

static inline void note_pressure(scanner *self) {
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        self->pressure[bank] =
            self->live[bank] > self->pressure[bank] ? self->live[bank] : self->pressure[bank];
    }
}

static void note_live_into(scanner *self, uint32_t block, uint32_t base) {
    const next_uses entry = self->result->blocks[block].at_entry;
    for (uint32_t i = 0; i < entry.count; i++) {
        if (!is_phi_of(self->result, entry.items[i].value, block)) {
            note_use(self, entry.items[i].value, base + entry.items[i].distance);
        }
    }
}

static uint32_t edge_length(const machine_block *from, const machine_block *to) {
    uint32_t exits = from->loop_depth > to->loop_depth ? 1 : 0;
    return exits * DISTANCE_LOOP_EXIT + (to->cold && !from->cold ? DISTANCE_COLD : 0);
}

/* A phi's input is needed when the phi is. */
static void scan_edge(scanner *self, uint32_t from, uint32_t to) {
    const machine_block *source = block_of(self->function, from);
    const machine_block *target = block_of(self->function, to);
    uint32_t base = source->instructions.count + edge_length(source, target);
    note_live_into(self, to, base);
    for_each (phi, &target->phis) {
        value_id value = phi->inputs.items[self->result->blocks[from].edge];
        if (self->followed[value] && self->values[value].storage != IN_CONSTANT) {
            note_use(self, value, base + self->result->phi_distance[phi->result]);
        }
    }
}

static void scan_instruction(scanner *self, const machine_instruction *instruction,
                             uint32_t position, later_uses *after) {
    after->result = self->next[instruction->result];
    if (after->result != DISTANCE_DEAD) {
        self->live[self->values[instruction->result].bank]--;
        self->next[instruction->result] = DISTANCE_DEAD;
    }
    for (int i = 0; i < MAX_USES; i++) {
        after->uses[i] = self->next[instruction->uses[i]];
    }
    uint32_t distance = instruction->flags & INSTRUCTION_OBSERVES ? DISTANCE_MAX : position;
    for (int i = 0; i < MAX_USES; i++) {
        value_id value = instruction->uses[i];
        if (self->followed[value]) {
            note_use(self, value, distance);
        }
    }
    note_pressure(self);
}

static int nearer_first(const void *left, const void *right) {
    const next_use *one = left;
    const next_use *other = right;
    if (one->distance != other->distance) {
        return one->distance < other->distance ? -1 : 1;
    }
    return one->value < other->value ? -1 : 1;
}

/* Makes what is live now the block's entry, and leaves nothing live. */
static void record_entry(scanner *self, uint32_t index) {
    bool keeps_constants = block_of(self->function, index)->in_tight_loop;
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->touched_count; i++) {
        value_id value = self->touched[i];
        if (!keeps_constants && self->values[value].storage == IN_CONSTANT) {
            self->next[value] = DISTANCE_DEAD;
        }
        self->touched[count] = value;
        count += self->next[value] != DISTANCE_DEAD;
    }
    next_uses entry = self->result->blocks[index].at_entry;
    entry.count = 0;
    vector_reserve(&self->result->memory, &entry, count);
    for (; entry.count < count; entry.count++) {
        value_id value = self->touched[entry.count];
        entry.items[entry.count] = (next_use){value, self->next[value]};
        self->next[value] = DISTANCE_DEAD;
    }
    if (entry.count > self->max_entry) {
        qsort(entry.items, entry.count, sizeof *entry.items, nearer_first);
        entry.count = self->max_entry / 2;
    }
    self->result->blocks[index].at_entry = entry;
    self->touched_count = 0;
    memset(self->live, 0, sizeof self->live);
}

static void scan_block(scanner *self, uint32_t index) {
    const machine_block *block = block_of(self->function, index);
    block_liveness *found = &self->result->blocks[index];
    self->pressure = found->pressure;
    for_each_value (successor, &block->successors) {
        scan_edge(self, index, successor);
    }
    note_pressure(self);
    for (uint32_t position = block->instructions.count; position-- > 0;) {
        scan_instruction(self, block->instructions.items[position], position,
                         &found->after[position]);
    }
    for_each (phi, &block->phis) {
        self->result->phi_distance[phi->result] = self->next[phi->result];
    }
    record_entry(self, index);
}

static void inherit_from_outer_loops(scanner *self) {
    const machine_function *function = self->function;
    id_vector headers = {0};
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const machine_block *block = block_of(function, index);
        if (!block->loop_end) {
            continue;
        }
        headers.count = block->loop_depth - 1;
        if (headers.count > 0) {
            note_live_into(self, vector_last(&headers), DISTANCE_LOOP_EXIT);
            for_each (use, &self->result->blocks[index].at_entry) {
                note_use(self, use->value, use->distance);
            }
            record_entry(self, index);
        }
        vector_push(&self->result->memory, &headers, index);
    }
}

static liveness *liveness_make(const machine_function *function) {
    liveness *self = arena_new(function->memory, liveness);
    arena *memory = &self->memory;
    *memory = arena_within(function->memory);
    self->value_count = function->values.count;
    self->blocks = arena_array(memory, block_liveness, function->blocks.count);
    self->phi_home = arena_array(memory, uint32_t, self->value_count);
    self->phi_distance = arena_array(memory, uint32_t, self->value_count);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const machine_block *block = block_of(function, index);
        self->blocks[index].after = arena_array(memory, later_uses, block->instructions.count);
        for_each (phi, &block->phis) {
            self->phi_home[phi->result] = index + 1;
        }
        for (uint32_t edge = 1; edge < block->predecessors.count; edge++) {
            self->blocks[block->predecessors.items[edge]].edge = edge;
        }
    }
    return self;
}

static liveness *solve(const machine_function *function, liveness *result, const bool *followed,
                       uint32_t max_entry) {
    scanner self = {function,
                    function->values.items,
                    result,
                    followed,
                    max_entry,
                    .next = arena_array(&result->memory, uint32_t, result->value_count),
                    .touched = arena_array(&result->memory, value_id, result->value_count)};
    for (value_id value = 0; value < result->value_count; value++) {
        self.next[value] = DISTANCE_DEAD;
    }
    for (uint32_t index = function->blocks.count; index-- > 0;) {
        scan_block(&self, index);
    }
    inherit_from_outer_loops(&self);
    for (uint32_t index = function->blocks.count; index-- > 0;) {
        if (block_of(function, index)->loop_depth > 0) {
            scan_block(&self, index);
        }
    }
    return result;
}

liveness *find_next_uses(const machine_function *function, bool with_constants) {
    liveness *result = liveness_make(function);
    bool *followed = arena_array(&result->memory, bool, result->value_count);
    for (value_id value = 0; value < result->value_count; value++) {
        followed[value] = with_constants ? value_of(function, value)->bank < BANK_COUNT
                                         : !is_constant_value(function, value);
    }
    uint32_t max_entry = LISTED_BESIDES;
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        max_entry += LISTED_PER_REGISTER * function->banks[bank].allocatable;
    }
    return solve(function, result, followed, max_entry);
}

liveness *find_liveness(const machine_function *function, const bool *followed) {
    return solve(function, liveness_make(function), followed, UINT32_MAX);
}
