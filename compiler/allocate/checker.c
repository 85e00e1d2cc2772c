#include "compiler/allocate/checker.h"

#include <stdlib.h>

typedef struct original_block {
    VECTOR(machine_instruction) instructions;
    phi_vector phis;
} original_block;

/* The values from before allocation that one place holds. Nearly always that is one, and then the
 * set is its id. Zero is the empty set, and the numbers past the values' stand for larger ones. */
typedef uint32_t value_set;

typedef struct set_details {
    id_vector members; /* in order; only of a set of several */
    uint32_t edge;     /* the latest crossing that these three describe */
    bool is_phi;
    id_vector feeds;  /* the phis that a value is the input of */
    value_set beyond; /* what the set becomes on the edge; zero if that is yet to be found */
    value_set met; /* the set that it was last intersected with, since many places may share both */
    value_set common;
} set_details;

struct allocation_checker {
    const machine_function *function;
    original_block *originals;
    arena scratch;
    unsigned bank;
    uint32_t place_count; /* the registers, the scratch register, then the slots */
    value_set *now;       /* by place */
    value_set **at_entry; /* by block; kept only for headers, and for blocks that are yet to run */
    VECTOR(value_set *) spare;
    VECTOR(set_details) sets;
    id_vector gathered;
    uint32_t crossings;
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

static uint32_t place_of(const allocation_checker *self, const machine_value *value) {
    uint32_t registers = self->function->banks[self->bank].allocatable + 1;
    return value->storage == IN_SLOT ? registers + value->location : value->location;
}

static bool exists(const allocation_checker *self, const machine_value *value) {
    const machine_function *function = self->function;
    return value->storage == IN_SLOT ? value->location < function->usage[self->bank].slots
                                     : value->location <= function->banks[self->bank].allocatable;
}

static bool in_bank(const allocation_checker *self, value_id value) {
    return value_of(self->function, value)->bank == self->bank;
}

/* The result may point to `set`. */
static id_vector members_of(const allocation_checker *self, value_set *set) {
    return *set < self->function->values.count ? (id_vector){set, *set != 0, 1}
                                               : self->sets.items[*set].members;
}

static int compare_ids(const void *left, const void *right) {
    value_id one = *(const value_id *)left;
    value_id other = *(const value_id *)right;
    return (one > other) - (one < other);
}

static bool is_member(const allocation_checker *self, value_set set, value_id value) {
    id_vector members = members_of(self, &set);
    return set == value ||
           bsearch(&value, members.items, members.count, sizeof value, compare_ids) != NULL;
}

static value_set take_gathered(allocation_checker *self) {
    uint32_t count = self->gathered.count;
    self->gathered.count = 0;
    if (count < 2) {
        return count ? self->gathered.items[0] : 0;
    }
    value_id *members = arena_copy(&self->scratch, self->gathered.items, count * sizeof *members);
    qsort(members, count, sizeof *members, compare_ids);
    vector_push(&self->scratch, &self->sets, (set_details){.members = {members, count, count}});
    return self->sets.count - 1;
}

static void clobber_scratch(allocation_checker *self) {
    self->now[self->function->banks[self->bank].allocatable] = 0;
}

static value_set held_by(const allocation_checker *self, value_id operand) {
    const machine_value *value = value_of(self->function, operand);
    if (value->storage == IN_CONSTANT) {
        return operand;
    }
    return exists(self, value) ? self->now[place_of(self, value)] : 0;
}

static const char *run_move(allocation_checker *self, const machine_instruction *move) {
    const machine_function *function = self->function;
    const machine_value *to = value_of(function, move->result);
    const machine_value *from = value_of(function, move->uses[0]);
    if (to->storage == IN_CONSTANT || !exists(self, to) || from->bank != to->bank) {
        return "moves to a place that does not exist";
    }
    if (to->storage != IN_REGISTER && from->storage != IN_REGISTER) {
        clobber_scratch(self);
    }
    self->now[place_of(self, to)] = held_by(self, move->uses[0]);
    return NULL;
}

static const char *check_use(const allocation_checker *self, const machine_instruction *instruction,
                             const machine_instruction *original, int position) {
    const machine_value *use = value_of(self->function, instruction->uses[position]);
    const machine_value *result = value_of(self->function, instruction->result);
    if (use->bank != self->bank ||
        !is_member(self, held_by(self, instruction->uses[position]), original->uses[position])) {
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
        self->now[place_of(self, result)] = original->result;
    }
    return NULL;
}

static bool run_block(allocation_checker *self, uint32_t index, compile_error *error) {
    const original_block *original = &self->originals[index];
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

static set_details *details_on_edge(allocation_checker *self, value_set set) {
    set_details *details = &self->sets.items[set];
    if (details->edge != self->crossings) {
        details->edge = self->crossings;
        details->is_phi = false;
        details->feeds.count = 0;
        details->beyond = 0;
    }
    return details;
}

/* A place that holds a phi's input now holds the phi, and none holds the phi's last value. */
static value_set carry_over(allocation_checker *self, value_set set) {
    bool is_bystander =
        set < self->function->values.count && self->sets.items[set].edge != self->crossings;
    if (is_bystander) {
        return set;
    }
    if (!details_on_edge(self, set)->beyond) {
        id_vector members = members_of(self, &set);
        for_each_value (value, &members) {
            const set_details *details = details_on_edge(self, value);
            if (!details->is_phi) {
                vector_push(&self->scratch, &self->gathered, value);
            }
            for_each_value (phi, &details->feeds) {
                vector_push(&self->scratch, &self->gathered, phi);
            }
        }
        value_set beyond = take_gathered(self);
        self->sets.items[set].beyond = beyond;
    }
    return self->sets.items[set].beyond;
}

static void cross_edge(allocation_checker *self, uint32_t from, uint32_t to, value_set *places) {
    uint32_t edge = id_vector_find(&block_of(self->function, to)->predecessors, from);
    self->crossings++;
    for_each (phi, &self->originals[to].phis) {
        if (in_bank(self, phi->result)) {
            details_on_edge(self, phi->result)->is_phi = true;
            id_vector *feeds = &details_on_edge(self, phi->inputs.items[edge])->feeds;
            vector_push(&self->scratch, feeds, phi->result);
        }
    }
    for (uint32_t place = 0; place < self->place_count; place++) {
        places[place] = carry_over(self, places[place]);
    }
}

static value_set intersect(allocation_checker *self, value_set known, value_set arriving) {
    if (self->sets.items[known].met != arriving) {
        id_vector members = members_of(self, &known);
        for_each_value (value, &members) {
            if (is_member(self, arriving, value)) {
                vector_push(&self->scratch, &self->gathered, value);
            }
        }
        value_set common = self->gathered.count < members.count ? take_gathered(self) : known;
        self->gathered.count = 0;
        self->sets.items[known].met = arriving;
        self->sets.items[known].common = common;
    }
    return self->sets.items[known].common;
}

static value_set *copy_of(allocation_checker *self, const value_set *places) {
    size_t bytes = self->place_count * sizeof *places;
    return self->spare.count ? memcpy(vector_pop(&self->spare), places, bytes)
                             : arena_copy(&self->scratch, places, bytes);
}

/* Keeps what all edges so far agree on. Returns whether that is news. */
static bool arrive(allocation_checker *self, uint32_t from, uint32_t to) {
    value_set *arriving = copy_of(self, self->now);
    value_set *entry = self->at_entry[to];
    if (self->originals[to].phis.count > 0) {
        cross_edge(self, from, to, arriving);
    }
    if (!entry) {
        self->at_entry[to] = arriving;
        return true;
    }
    bool shrank = false;
    for (uint32_t place = 0; place < self->place_count; place++) {
        if (entry[place] && entry[place] != arriving[place]) {
            value_set agreed = intersect(self, entry[place], arriving[place]);
            shrank |= agreed != entry[place];
            entry[place] = agreed;
        }
    }
    vector_push(&self->scratch, &self->spare, arriving);
    return shrank;
}

/* Facts only ever go, so a fault that is seen on the way is there at the fixed point too. */
static bool run_to_fixed_point(allocation_checker *self, compile_error *error) {
    const machine_function *function = self->function;
    for (bool again = true; again;) {
        again = false;
        self->at_entry[0] = arena_array(&self->scratch, value_set, self->place_count);
        for (uint32_t index = 0; index < function->blocks.count; index++) {
            const machine_block *block = block_of(function, index);
            self->now = self->at_entry[index];
            self->at_entry[index] = block->loop_end ? copy_of(self, self->now) : NULL;
            if (!run_block(self, index, error)) {
                return false;
            }
            for_each_value (successor, &block->successors) {
                again |= arrive(self, index, successor) && successor <= index;
            }
            vector_push(&self->scratch, &self->spare, self->now);
        }
    }
    return true;
}

static bool check_bank(const allocation_checker *snapshot, unsigned bank, compile_error *error) {
    const machine_function *function = snapshot->function;
    allocation_checker self = {function, snapshot->originals, arena_within(function->memory), bank,
                               .place_count = function->banks[bank].allocatable + 1 +
                                              function->usage[bank].slots};
    self.at_entry = arena_array(&self.scratch, value_set *, function->blocks.count);
    vector_reserve(&self.scratch, &self.sets, function->values.count);
    self.sets.count = function->values.count;
    bool is_right = run_to_fixed_point(&self, error);
    arena_release(&self.scratch);
    return is_right;
}

bool check_allocation(allocation_checker *checker, compile_error *error) {
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        if (checker->function->banks[bank].allocatable > 0 && !check_bank(checker, bank, error)) {
            return false;
        }
    }
    return true;
}
