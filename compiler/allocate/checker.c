#include "compiler/allocate/checker.h"

typedef struct original_block {
    VECTOR(machine_instruction) instructions;
    phi_vector phis;
} original_block;

/* That a place holds a value: the place in the high half, the value in the low. */
typedef uint64_t fact;
typedef VECTOR(fact) facts;

enum {
    IS_PHI = 1 << 0,
    FEEDS_PHI = 1 << 1
};

struct allocation_checker {
    const machine_function *function;
    original_block *originals;
    unsigned bank;
    facts *at_entry; /* by block; all sets of facts are sorted */
    bool *reached;
    bool *is_stale; /* by block: less is known at its entry than when it last ran */
    facts now;
    facts on_edge;
    facts moving;
    uint8_t *roles; /* by value: what it is to the phis of the edge being crossed */
};

allocation_checker *checker_snapshot(const machine_function *function) {
    arena *memory = function->memory;
    allocation_checker *self = arena_new(memory, allocation_checker);
    self->function = function;
    self->originals = arena_array(memory, original_block, function->blocks.count);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const machine_block *block = &function->blocks.items[index];
        for_each_value (instruction, &block->instructions) {
            vector_push(memory, &self->originals[index].instructions, *instruction);
        }
        for_each_value (phi, &block->phis) {
            phi.inputs.items =
                arena_copy(memory, phi.inputs.items, phi.inputs.count * sizeof(value_id));
            vector_push(memory, &self->originals[index].phis, phi);
        }
    }
    return self;
}

static fact place_of(const machine_value *value) {
    return (fact)(value->location * 2 + (value->storage == IN_SLOT)) << 32;
}

static fact place_in(fact known) {
    return known >> 32 << 32;
}

static bool in_bank(const allocation_checker *self, value_id value) {
    return value_of(self->function, value)->bank == self->bank;
}

/* Where the fact is, or would be. */
static uint32_t position_of(const facts *known, fact wanted) {
    uint32_t low = 0;
    for (uint32_t high = known->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (known->items[middle] < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void learn(arena *memory, facts *known, fact news) {
    bool is_last = known->count == 0 || vector_last(known) < news;
    uint32_t at = is_last ? known->count : position_of(known, news);
    vector_push(memory, known, news);
    if (!is_last) {
        memmove(known->items + at + 1, known->items + at, (known->count - 1 - at) * sizeof news);
        known->items[at] = news;
    }
}

static void forget_place(facts *known, fact place) {
    uint32_t first = position_of(known, place);
    uint32_t end = first;
    while (end < known->count && place_in(known->items[end]) == place) {
        end++;
    }
    if (end > first) {
        memmove(known->items + first, known->items + end, (known->count - end) * sizeof place);
        known->count -= end - first;
    }
}

static void clobber_scratch(allocation_checker *self) {
    machine_value scratch = {.location = self->function->banks[self->bank].allocatable};
    forget_place(&self->now, place_of(&scratch));
}

static bool holds(const allocation_checker *self, value_id operand, value_id original) {
    const machine_value *value = value_of(self->function, operand);
    if (value->storage == IN_CONSTANT) {
        return operand == original;
    }
    uint32_t at = position_of(&self->now, place_of(value) | original);
    return at < self->now.count && self->now.items[at] == (place_of(value) | original);
}

static const char *run_move(allocation_checker *self, const machine_instruction *move) {
    const machine_function *function = self->function;
    const machine_value *to = value_of(function, move->result);
    const machine_value *from = value_of(function, move->uses[0]);
    uint32_t limit = to->storage == IN_SLOT ? function->usage[self->bank].slots
                                            : function->banks[self->bank].allocatable + 1;
    if (to->storage == IN_CONSTANT || to->location >= limit || from->bank != to->bank) {
        return "moves to a place that does not exist";
    }
    if (to->storage != IN_REGISTER && from->storage != IN_REGISTER) {
        clobber_scratch(self);
    }
    if (from->storage == IN_CONSTANT) {
        forget_place(&self->now, place_of(to));
        learn(function->memory, &self->now, place_of(to) | move->uses[0]);
    } else if (place_of(from) != place_of(to)) {
        forget_place(&self->now, place_of(to));
        self->moving.count = 0;
        for (uint32_t at = position_of(&self->now, place_of(from));
             at < self->now.count && place_in(self->now.items[at]) == place_of(from); at++) {
            vector_push(function->memory, &self->moving, self->now.items[at]);
        }
        for_each_value (known, &self->moving) {
            learn(function->memory, &self->now, place_of(to) | (value_id)known);
        }
    }
    return NULL;
}

static const char *check_use(const allocation_checker *self, const machine_instruction *instruction,
                             const machine_instruction *original, int position) {
    const machine_value *use = value_of(self->function, instruction->uses[position]);
    const machine_value *result = value_of(self->function, instruction->result);
    if (use->bank != self->bank ||
        !holds(self, instruction->uses[position], original->uses[position])) {
        return "reads a place that does not hold its operand";
    }
    if (use->storage != IN_REGISTER) {
        return original->memory_uses >> position & 1 ? NULL : "needs its operand in a register";
    }
    if ((original->flags & INSTRUCTION_EARLY_CLOBBER) && result->bank == use->bank &&
        result->location == use->location) {
        return "overwrites an operand too early";
    }
    return NULL;
}

static const char *run_instruction(allocation_checker *self, const machine_instruction *instruction,
                                   const machine_instruction *original) {
    if (instruction->opcode != original->opcode) {
        return "is not the one that was there";
    }
    clobber_scratch(self);
    for (int i = 0; i < MAX_USES; i++) {
        const char *fault =
            in_bank(self, original->uses[i]) ? check_use(self, instruction, original, i) : NULL;
        if (fault) {
            return fault;
        }
    }
    if (in_bank(self, original->result)) {
        const machine_value *result = value_of(self->function, instruction->result);
        if (result->bank != self->bank || result->storage != IN_REGISTER ||
            result->location >= self->function->banks[self->bank].allocatable) {
            return "writes a register that it may not";
        }
        forget_place(&self->now, place_of(result));
        learn(self->function->memory, &self->now, place_of(result) | original->result);
    }
    return NULL;
}

static bool run_block(allocation_checker *self, uint32_t index, compile_error *error) {
    const original_block *original = &self->originals[index];
    const facts *entry = &self->at_entry[index];
    vector_reserve(self->function->memory, &self->now, entry->count);
    for (self->now.count = 0; self->now.count < entry->count; self->now.count++) {
        self->now.items[self->now.count] = entry->items[self->now.count];
    }
    uint32_t matched = 0;
    for_each_value (instruction, &self->function->blocks.items[index].instructions) {
        const char *fault = "was not there before";
        if (instruction->opcode == OPCODE_MOVE) {
            fault = in_bank(self, instruction->result) ? run_move(self, instruction) : NULL;
        } else if (matched < original->instructions.count) {
            fault = run_instruction(self, instruction, &original->instructions.items[matched++]);
        }
        if (fault) {
            return compile_fail(error, COMPILE_INTERNAL,
                                "allocation: instruction %u of block %u %s", instruction_index,
                                index, fault);
        }
    }
    return matched == original->instructions.count ||
           compile_fail(error, COMPILE_INTERNAL, "allocation: block %u lost an instruction", index);
}

static void mark_roles(allocation_checker *self, const phi_vector *phis, uint32_t edge,
                       bool is_on) {
    for_each (phi, phis) {
        uint8_t *result = &self->roles[phi->result];
        uint8_t *input = &self->roles[phi->inputs.items[edge]];
        *result = is_on ? *result | IS_PHI : 0;
        *input = is_on ? *input | FEEDS_PHI : 0;
    }
}

/* A place that holds a phi's input now holds the phi, and none holds the phi's last value. */
static const facts *cross_edge(allocation_checker *self, uint32_t from, uint32_t to) {
    arena *memory = self->function->memory;
    const phi_vector *phis = &self->originals[to].phis;
    if (phis->count == 0) {
        return &self->now;
    }
    uint32_t edge = id_vector_find(&block_of(self->function, to)->predecessors, from);
    mark_roles(self, phis, edge, true);
    self->on_edge.count = 0;
    for_each_value (known, &self->now) {
        uint8_t role = self->roles[(value_id)known];
        for (uint32_t i = 0; (role & FEEDS_PHI) && i < phis->count; i++) {
            const machine_phi *phi = &phis->items[i];
            if (phi->inputs.items[edge] == (value_id)known && in_bank(self, phi->result)) {
                learn(memory, &self->on_edge, place_in(known) | phi->result);
            }
        }
        if (!(role & IS_PHI)) {
            learn(memory, &self->on_edge, known);
        }
    }
    mark_roles(self, phis, edge, false);
    return &self->on_edge;
}

/* Keeps what all edges so far agree on. Returns whether that is news. */
static bool meet(allocation_checker *self, uint32_t block, const facts *arriving) {
    facts *entry = &self->at_entry[block];
    if (!self->reached[block]) {
        self->reached[block] = true;
        *entry = (facts){
            arena_copy(self->function->memory, arriving->items, arriving->count * sizeof(fact)),
            arriving->count, arriving->count};
        return true;
    }
    uint32_t kept = 0;
    uint32_t at = 0;
    for_each_value (known, entry) {
        while (at < arriving->count && arriving->items[at] < known) {
            at++;
        }
        if (at < arriving->count && arriving->items[at] == known) {
            entry->items[kept++] = known;
        }
    }
    bool shrank = kept < entry->count;
    entry->count = kept;
    return shrank;
}

/* Facts only ever go, so a fault that is seen on the way is there at the fixed point too. */
static bool check_bank(allocation_checker *self, compile_error *error) {
    const machine_function *function = self->function;
    self->at_entry = arena_array(function->memory, facts, function->blocks.count);
    self->reached = arena_array(function->memory, bool, function->blocks.count);
    self->is_stale[0] = true;
    for (bool again = true; again;) {
        again = false;
        for (uint32_t index = 0; index < function->blocks.count; index++) {
            if (!self->is_stale[index]) {
                continue;
            }
            self->is_stale[index] = false;
            if (!run_block(self, index, error)) {
                return false;
            }
            for_each_value (successor, &block_of(function, index)->successors) {
                self->is_stale[successor] |=
                    meet(self, successor, cross_edge(self, index, successor));
                again |= self->is_stale[successor] && successor <= index;
            }
        }
    }
    return true;
}

bool check_allocation(allocation_checker *checker, compile_error *error) {
    const machine_function *function = checker->function;
    checker->is_stale = arena_array(function->memory, bool, function->blocks.count);
    checker->roles = arena_array(function->memory, uint8_t, function->values.count);
    for (checker->bank = 0; checker->bank < BANK_COUNT; checker->bank++) {
        if (function->banks[checker->bank].allocatable > 0 && !check_bank(checker, error)) {
            return false;
        }
    }
    return true;
}
