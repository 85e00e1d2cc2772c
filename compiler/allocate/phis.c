/* Phis before and after assignment: dropping the trivial ones, and turning the rest into moves. */
#include "compiler/allocate/allocate.h"

static value_id follow(value_id *stands_for, value_id value) {
    for (value_id next = stands_for[value]; next; next = stands_for[value]) {
        stands_for[value] = stands_for[next] ? stands_for[next] : next;
        value = next;
    }
    return value;
}

/* The one register value, besides itself, that the phi takes; or zero. */
static value_id only_input(const machine_function *function, value_id *stands_for,
                           const machine_phi *phi) {
    value_id only = 0;
    for_each_value (taken, &phi->inputs) {
        value_id value = follow(stands_for, taken);
        if (value != phi->result && only && value != only) {
            return 0;
        }
        only = value == phi->result ? only : value;
    }
    return value_of(function, only)->storage == IN_REGISTER ? only : 0;
}

static bool find_trivial_among(const machine_function *function, const phi_vector *phis,
                               value_id *stands_for) {
    bool found = false;
    for_each (phi, phis) {
        if (!stands_for[phi->result]) {
            stands_for[phi->result] = only_input(function, stands_for, phi);
            found |= stands_for[phi->result] != 0;
        }
    }
    return found;
}

/* Nested loops settle from the inside out and a chain of joins from its start. */
static void find_trivial(const machine_function *function, const phi_vector *phis,
                         value_id *stands_for) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t block = 0; block < function->blocks.count; block++) {
            changed |= find_trivial_among(function, &phis[block], stands_for);
        }
        for (uint32_t block = function->blocks.count; block-- > 0;) {
            changed |= find_trivial_among(function, &phis[block], stands_for);
        }
    }
}

void add_needed_phis(machine_function *function, phi_vector *phis) {
    arena scratch = arena_within(function->memory);
    value_id *stands_for = arena_array(&scratch, value_id, function->values.count);
    find_trivial(function, phis, stands_for);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        machine_block *block = &function->blocks.items[index];
        for_each (phi, &phis[index]) {
            if (!stands_for[phi->result]) {
                vector_push(function->memory, &block->phis, *phi);
            }
        }
        for_each (phi, &block->phis) {
            for_each (value, &phi->inputs) {
                *value = follow(stands_for, *value);
            }
        }
        for_each_value (instruction, &block->instructions) {
            for (int i = 0; i < MAX_USES; i++) {
                instruction->uses[i] = follow(stands_for, instruction->uses[i]);
            }
        }
    }
    arena_release(&scratch);
}

/* Moves that happen at once. Places number the registers, then the slots. */
typedef struct parallel_copy {
    machine_function *function;
    unsigned bank;
    instruction_vector *out;
    instruction_vector moves;
    machine_instruction **writer; /* by place: the move that is still to write it */
    uint32_t *readers;            /* by place: how many moves are still to read it */
    uint32_t spare_slot;
} parallel_copy;

/* Constants and temporaries share place zero, which nothing writes. */
static uint32_t place_of(const parallel_copy *self, value_id value) {
    const machine_value *about = value_of(self->function, value);
    uint32_t registers = self->function->banks[self->bank].allocatable;
    if (about->storage == IN_REGISTER) {
        return about->location < registers ? 1 + about->location : 0;
    }
    bool is_slot = about->storage == IN_SLOT && about->location < self->spare_slot;
    return is_slot ? 1 + registers + about->location : 0;
}

/* Makes the move if nothing needs what it overwrites, and then the move that this frees, in turn.
 */
static void move_if_free(parallel_copy *self, uint32_t place) {
    while (self->writer[place] && self->readers[place] == 0) {
        machine_instruction *move = self->writer[place];
        self->writer[place] = NULL;
        vector_push(self->function->memory, self->out, move);
        place = place_of(self, move->uses[0]);
        self->readers[place]--;
    }
}

static bool cycle_touches_slots(const parallel_copy *self, const machine_instruction *start) {
    const machine_instruction *move = start;
    do {
        if (value_of(self->function, move->result)->storage == IN_SLOT) {
            return true;
        }
        move = self->writer[place_of(self, move->uses[0])];
    } while (move != start);
    return false;
}

/* A move between slots needs the scratch register itself, so such a cycle breaks through a slot. */
static void break_cycle(parallel_copy *self, machine_instruction *move) {
    machine_function *function = self->function;
    bool through_slot = cycle_touches_slots(self, move);
    value_id saved = machine_value_make(function, self->bank, through_slot ? IN_SLOT : IN_REGISTER);
    value_of(function, saved)->location =
        through_slot ? self->spare_slot : function->banks[self->bank].allocatable;
    if (through_slot) {
        function->usage[self->bank].slots = self->spare_slot + 1;
    }
    uint32_t source = place_of(self, move->uses[0]);
    vector_push(function->memory, self->out, machine_move(function, saved, move->uses[0]));
    move->uses[0] = saved;
    self->readers[0]++;
    self->readers[source]--;
    move_if_free(self, source);
}

static void copy_along_edge(parallel_copy *self, const phi_vector *phis, uint32_t edge) {
    self->moves.count = 0;
    for_each (phi, phis) {
        if (value_of(self->function, phi->result)->bank != self->bank) {
            continue;
        }
        value_id from = phi->inputs.items[edge];
        if (place_of(self, phi->result) != place_of(self, from)) {
            machine_instruction *move = machine_move(self->function, phi->result, from);
            vector_push(self->function->memory, &self->moves, move);
            self->writer[place_of(self, phi->result)] = move;
            self->readers[place_of(self, from)]++;
        }
    }
    for_each_value (move, &self->moves) {
        move_if_free(self, place_of(self, move->result));
    }
    for_each_value (move, &self->moves) {
        if (self->writer[place_of(self, move->result)]) {
            break_cycle(self, move);
        }
    }
}

void resolve_phis(machine_function *function, unsigned bank) {
    uint32_t places = 1 + function->banks[bank].allocatable + function->usage[bank].slots;
    parallel_copy self = {
        .function = function,
        .bank = bank,
        .writer = arena_array(function->memory, machine_instruction *, places),
        .readers = arena_array(function->memory, uint32_t, places),
        .spare_slot = function->usage[bank].slots,
    };
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const id_vector *predecessors = &block_of(function, index)->predecessors;
        for (uint32_t edge = 0; edge < predecessors->count; edge++) {
            self.out = &function->blocks.items[predecessors->items[edge]].instructions;
            copy_along_edge(&self, &function->blocks.items[index].phis, edge);
        }
    }
}
