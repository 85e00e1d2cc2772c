/* Linear scan (Poletto and Sarkar, 1999), for the slots that no phi would like to share. Any number
 * of those may be live through any number of blocks, so exact liveness could take quadratic time.
 * An interval wastes only a little of the frame. */
#include "compiler/allocate/allocate.h"

/* Points number each instruction, and the end of each block. */
typedef struct slot_scan {
    machine_function *function;
    const bool *is_coloured;
    arena memory;
    uint32_t *block_start; /* by block, and one past the last */
    uint32_t *start;       /* by value */
    uint32_t *end;
    id_vector stored; /* in the order of their starts */
    id_vector loops;  /* the headers around the current block, outermost first */
} slot_scan;

static bool is_scanned(const slot_scan *self, value_id value) {
    return value_of(self->function, value)->storage == IN_SLOT && !self->is_coloured[value];
}

/* A use in a loop that the store is outside of lasts until that loop ends. */
static void note_use(slot_scan *self, value_id value, uint32_t point) {
    if (!is_scanned(self, value) || point <= self->end[value]) {
        return;
    }
    self->end[value] = point;
    for_each_value (header, &self->loops) {
        if (self->block_start[header] > self->start[value]) {
            self->end[value] = self->block_start[block_of(self->function, header)->loop_end] - 1;
            return;
        }
    }
}

static void scan_block(slot_scan *self, uint32_t index, uint32_t edge) {
    const machine_block *block = block_of(self->function, index);
    self->loops.count = block->loop_depth - (block->loop_end != 0);
    if (block->loop_end) {
        vector_push(&self->memory, &self->loops, index);
    }
    uint32_t point = self->block_start[index];
    for_each_value (instruction, &block->instructions) {
        for (int i = 0; i < MAX_USES; i++) {
            note_use(self, instruction->uses[i], point);
        }
        if (is_scanned(self, instruction->result)) {
            self->start[instruction->result] = point;
            self->end[instruction->result] = point;
            vector_push(&self->memory, &self->stored, instruction->result);
        }
        point++;
    }
    for_each_value (successor, &block->successors) {
        for_each (phi, &block_of(self->function, successor)->phis) {
            note_use(self, phi->inputs.items[edge], point);
        }
    }
}

static void find_intervals(slot_scan *self) {
    const machine_function *function = self->function;
    uint32_t *edges = arena_array(&self->memory, uint32_t, function->blocks.count);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const machine_block *block = block_of(function, index);
        self->block_start[index + 1] = self->block_start[index] + block->instructions.count + 1;
        for (uint32_t edge = 1; edge < block->predecessors.count; edge++) {
            edges[block->predecessors.items[edge]] = edge;
        }
    }
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        scan_block(self, index, edges[index]);
    }
}

static void number_slots(slot_scan *self) {
    machine_function *function = self->function;
    value_id *ending =
        arena_array(&self->memory, value_id, self->block_start[function->blocks.count]);
    value_id *ends_with = arena_array(&self->memory, value_id, function->values.count);
    id_vector vacant[BANK_COUNT] = {0};
    uint32_t point = 0;
    for_each_value (value, &self->stored) {
        for (; point < self->start[value]; point++) {
            for (value_id ended = ending[point]; ended; ended = ends_with[ended]) {
                const machine_value *slot = value_of(function, ended);
                vector_push(&self->memory, &vacant[slot->bank], slot->location);
            }
        }
        machine_value *slot = value_of(function, value);
        slot->location = vacant[slot->bank].count ? vector_pop(&vacant[slot->bank])
                                                  : function->usage[slot->bank].slots++;
        ends_with[value] = ending[self->end[value]];
        ending[self->end[value]] = value;
    }
}

void assign_other_slots(machine_function *function, const bool *is_coloured) {
    uint32_t spills = 0;
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        spills += function->usage[bank].spills;
    }
    if (spills == 0) {
        return;
    }
    slot_scan self = {function, is_coloured, .memory = arena_within(function->memory)};
    self.block_start = arena_array(&self.memory, uint32_t, function->blocks.count + 1);
    self.start = arena_array(&self.memory, uint32_t, function->values.count);
    self.end = arena_array(&self.memory, uint32_t, function->values.count);
    find_intervals(&self);
    number_slots(&self);
    arena_release(&self.memory);
}
