/* Braun and Hack, "Register Spilling and Live-Range Splitting for SSA-Form Programs" (2009).
 *
 * Each block is walked with the set of values that are in registers. When the set is full, the
 * value whose next use is furthest leaves it. Loop headers choose their set afresh, which keeps
 * reloads out of loops. The departures from the paper:
 *
 *   - A value is stored once, where it is defined, so its slot is valid wherever it is live.
 *   - A constant is a value that starts out spilled, so rematerialisation is not a special case.
 *   - A join gets a phi for every value in its set, whose inputs may be slots. Those phis are the
 *     coupling code and the SSA repair at once. The ones that turn out trivial are removed.
 *   - A use that can read memory does so, unless there is a free register and a later use. */
#include "compiler/allocate/allocate.h"
#include "compiler/allocate/next_use.h"

#include <assert.h>
#include <stdlib.h>

/* A value from before spilling, and the register value that now stands for it. */
typedef struct resident {
    value_id value;
    value_id name;
} resident;

typedef VECTOR(resident) resident_set;

typedef struct spiller {
    machine_function *function;
    unsigned bank;
    uint32_t capacity;
    liveness live;
    resident_set current;
    resident_set *at_exit;      /* by block */
    value_id *slots;            /* by value */
    bool *lives_in_slot;        /* by value: a phi that is never in a register at first */
    const machine_phi **phi_of; /* by value */
    phi_vector *added;          /* by block; until they are filled in, the input is the value */
} spiller;

static value_id name_in(const resident_set *set, value_id value) {
    for_each (member, set) {
        if (member->value == value) {
            return member->name;
        }
    }
    return 0;
}

static bool is_constant_value(const spiller *self, value_id value) {
    return value_of(self->function, value)->storage == IN_CONSTANT;
}

/* Where the value is when it is in no register. Asking is what spills it. */
static value_id home_of(spiller *self, value_id value) {
    if (is_constant_value(self, value)) {
        return value;
    }
    if (!self->slots[value]) {
        self->slots[value] = machine_value_make(self->function, self->bank, IN_SLOT);
        self->function->usage[self->bank].spills++;
    }
    return self->slots[value];
}

static bool is_phi_of(const spiller *self, value_id value, uint32_t block) {
    return self->live.phi_home[value] == block + 1;
}

typedef struct candidate {
    uint32_t rank; /* lower ones first, then the nearer use */
    next_use use;
} candidate;

typedef VECTOR(candidate) candidates;

static int compare_candidates(const void *left, const void *right) {
    const candidate *one = left;
    const candidate *other = right;
    if (one->rank != other->rank) {
        return one->rank < other->rank ? -1 : 1;
    }
    if (one->use.distance != other->use.distance) {
        return one->use.distance < other->use.distance ? -1 : 1;
    }
    return one->use.value < other->use.value ? -1 : 1;
}

static void sort_candidates(candidates *list) {
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof *list->items, compare_candidates);
    }
}

static bool arrives_in_register(const spiller *self, uint32_t block, uint32_t edge,
                                value_id value) {
    uint32_t from = block_of(self->function, block)->predecessors.items[edge];
    if (is_phi_of(self, value, block)) {
        value = self->phi_of[value]->inputs.items[edge];
        if (is_constant_value(self, value)) {
            return true;
        }
    }
    return name_in(&self->at_exit[from], value) != 0;
}

/* What all the edges that matter bring in a register, then what some do and is needed soon. */
static candidates choose_at_join(const spiller *self, uint32_t block) {
    const machine_block *blocks = self->function->blocks.items;
    const id_vector *predecessors = &block_of(self->function, block)->predecessors;
    bool all_cold = true;
    for_each_value (from, predecessors) {
        all_cold &= blocks[from].cold;
    }
    candidates chosen = {0};
    for_each (use, &self->live.at_entry[block]) {
        bool in_all = true;
        bool in_some = false;
        for (uint32_t edge = 0; edge < predecessors->count; edge++) {
            if (all_cold || !blocks[predecessors->items[edge]].cold) {
                bool there = arrives_in_register(self, block, edge, use->value);
                in_all &= there;
                in_some |= there;
            }
        }
        if (in_some && (in_all || use->distance < DISTANCE_LOOP_EXIT)) {
            vector_push(self->function->memory, &chosen, (candidate){!in_all, *use});
        }
    }
    sort_candidates(&chosen);
    return chosen;
}

enum {
    RANK_CARRIED,
    RANK_USED,
    RANK_PASSING
};

/* The most registers that the loop needs for the values that it computes itself. */
static uint32_t own_pressure(const spiller *self, uint32_t header) {
    const machine_block *blocks = self->function->blocks.items;
    uint32_t most = 0;
    for (uint32_t block = header; block < blocks[header].loop_end; block++) {
        if (!blocks[block].cold && self->live.pressure[block] > most) {
            most = self->live.pressure[block];
        }
    }
    for_each (use, &self->live.at_entry[header]) {
        most -= !is_phi_of(self, use->value, header) && !is_constant_value(self, use->value);
    }
    return most;
}

/* The loop's phis, then as many values from outside as can stay in registers all the way around. */
static candidates choose_at_header(const spiller *self, uint32_t header) {
    candidates chosen = {0};
    uint32_t wanted = own_pressure(self, header);
    uint32_t room = wanted < self->capacity ? self->capacity - wanted : 0;
    uint32_t counts[RANK_PASSING + 1] = {0};
    for_each (use, &self->live.at_entry[header]) {
        uint32_t rank = use->distance < DISTANCE_LOOP_EXIT ? RANK_USED : RANK_PASSING;
        rank = is_phi_of(self, use->value, header) ? RANK_CARRIED : rank;
        if (rank != RANK_PASSING || arrives_in_register(self, header, 0, use->value)) {
            vector_push(self->function->memory, &chosen, (candidate){rank, *use});
            counts[rank]++;
        }
    }
    sort_candidates(&chosen);
    room -= room > 0 && counts[RANK_USED] > room; /* one is left for reloading the others */
    if (chosen.count > counts[RANK_CARRIED] + room) {
        chosen.count = counts[RANK_CARRIED] + room;
    }
    return chosen;
}

static value_id name_at_entry(spiller *self, uint32_t block, value_id value) {
    const id_vector *predecessors = &block_of(self->function, block)->predecessors;
    if (is_phi_of(self, value, block)) {
        return value;
    }
    value_id name = name_in(&self->at_exit[predecessors->items[0]], value);
    for_each_value (from, predecessors) {
        name = from < block && name_in(&self->at_exit[from], value) == name ? name : 0;
    }
    if (name) {
        return name;
    }
    machine_phi phi = {.result = machine_value_make(self->function, self->bank, IN_REGISTER)};
    for (uint32_t edge = 0; edge < predecessors->count; edge++) {
        vector_push(self->function->memory, &phi.inputs, value);
    }
    vector_push(self->function->memory, &self->added[block], phi);
    return phi.result;
}

static void enter_block(spiller *self, uint32_t index) {
    machine_block *block = &self->function->blocks.items[index];
    candidates chosen =
        block->loop_end ? choose_at_header(self, index) : choose_at_join(self, index);
    self->current = (resident_set){0};
    for (uint32_t i = 0; i < chosen.count && i < self->capacity; i++) {
        value_id value = chosen.items[i].use.value;
        vector_push(self->function->memory, &self->current,
                    (resident){value, name_at_entry(self, index, value)});
    }
    for_each (phi, &block->phis) {
        if (is_followed(&self->live, phi->result) && !name_in(&self->current, phi->result)) {
            self->lives_in_slot[phi->result] = true;
        }
    }
}

static bool needs_in_register(const machine_instruction *instruction, value_id value) {
    for (int i = 0; i < MAX_USES; i++) {
        if (instruction->uses[i] == value && !(instruction->memory_uses >> i & 1)) {
            return true;
        }
    }
    return false;
}

/* Frees a register, if none is, but not one that `user` needs. A constant costs no store. */
static void make_room(spiller *self, const machine_instruction *user, uint32_t position) {
    if (self->current.count < self->capacity) {
        return;
    }
    resident *victim = NULL;
    uint64_t furthest = 0;
    for_each (member, &self->current) {
        uint64_t distance = self->live.next[member->value] - position;
        distance = is_constant_value(self, member->value) ? 2 * distance + 2 : distance;
        if ((!user || !needs_in_register(user, member->value)) &&
            (!victim || distance > furthest)) {
            victim = member;
            furthest = distance;
        }
    }
    assert(victim);
    *victim = vector_pop(&self->current);
}

static void reload(spiller *self, value_id value, instruction_vector *out) {
    machine_function *function = self->function;
    value_id name = machine_value_make(function, self->bank, IN_REGISTER);
    vector_push(function->memory, out, machine_move(function, name, home_of(self, value)));
    vector_push(function->memory, &self->current, (resident){value, name});
}

static void bring_uses(spiller *self, const machine_instruction *instruction, uint32_t position,
                       uint32_t block_length, instruction_vector *out) {
    for (int i = 0; i < MAX_USES; i++) {
        value_id value = instruction->uses[i];
        if (is_followed(&self->live, value) && !name_in(&self->current, value) &&
            !(instruction->memory_uses >> i & 1)) {
            make_room(self, instruction, position);
            reload(self, value, out);
        }
    }
    for (int i = 0; i < MAX_USES && !(instruction->flags & INSTRUCTION_OBSERVES); i++) {
        value_id value = instruction->uses[i];
        if (is_followed(&self->live, value) && !name_in(&self->current, value) &&
            self->current.count + 1 < self->capacity &&
            self->live.after[position][i] < block_length) {
            reload(self, value, out);
        }
    }
}

static void release_dead(spiller *self) {
    for (uint32_t i = self->current.count; i-- > 0;) {
        if (self->live.next[self->current.items[i].value] == DISTANCE_DEAD) {
            self->current.items[i] = vector_last(&self->current);
            self->current.count--;
        }
    }
}

static void spill_instruction(spiller *self, machine_instruction *instruction, uint32_t position) {
    bool defines = is_followed(&self->live, instruction->result);
    if (defines && (instruction->flags & INSTRUCTION_EARLY_CLOBBER)) {
        make_room(self, instruction, position);
    }
    for (int i = 0; i < MAX_USES; i++) {
        value_id value = instruction->uses[i];
        if (is_followed(&self->live, value)) {
            value_id name = name_in(&self->current, value);
            instruction->uses[i] = name ? name : home_of(self, value);
            self->live.next[value] = self->live.after[position][i];
        }
    }
    release_dead(self);
    if (defines) {
        make_room(self, NULL, position);
        self->live.next[instruction->result] = self->live.after[position][MAX_USES];
        vector_push(self->function->memory, &self->current,
                    (resident){instruction->result, instruction->result});
    }
}

static void spill_block(spiller *self, uint32_t index) {
    machine_block *block = &self->function->blocks.items[index];
    enter_block(self, index);
    scan_block(&self->live, index);
    instruction_vector out = {0};
    vector_reserve(self->function->memory, &out, block->instructions.count);
    for (uint32_t position = 0; position < block->instructions.count; position++) {
        machine_instruction *instruction = block->instructions.items[position];
        bring_uses(self, instruction, position, block->instructions.count, &out);
        spill_instruction(self, instruction, position);
        vector_push(self->function->memory, &out, instruction);
    }
    block->instructions = out;
    self->at_exit[index] = self->current;
}

static void connect_phi(spiller *self, uint32_t block, machine_phi *phi) {
    const id_vector *predecessors = &block_of(self->function, block)->predecessors;
    for (uint32_t edge = 0; edge < predecessors->count; edge++) {
        value_id value = phi->inputs.items[edge];
        value_id name = name_in(&self->at_exit[predecessors->items[edge]], value);
        phi->inputs.items[edge] = name ? name : home_of(self, value);
    }
}

static void connect_phis(spiller *self) {
    for (uint32_t index = 0; index < self->function->blocks.count; index++) {
        for_each (phi, &self->function->blocks.items[index].phis) {
            if (is_followed(&self->live, phi->result)) {
                connect_phi(self, index, phi);
                phi->result =
                    self->lives_in_slot[phi->result] ? home_of(self, phi->result) : phi->result;
            }
        }
        for_each (phi, &self->added[index]) {
            connect_phi(self, index, phi);
        }
    }
}

static void store_if_spilled(spiller *self, value_id value, uint32_t original_count,
                             instruction_vector *out) {
    if (value < original_count && self->slots[value]) {
        vector_push(self->function->memory, out,
                    machine_move(self->function, self->slots[value], value));
    }
}

static void insert_stores(spiller *self, uint32_t original_count) {
    for_each (block, &self->function->blocks) {
        instruction_vector out = {0};
        vector_reserve(self->function->memory, &out, block->instructions.count);
        for_each (phi, &block->phis) {
            store_if_spilled(self, phi->result, original_count, &out);
        }
        for_each_value (instruction, &block->instructions) {
            vector_push(self->function->memory, &out, instruction);
            store_if_spilled(self, instruction->result, original_count, &out);
        }
        block->instructions = out;
    }
}

void spill(machine_function *function, unsigned bank) {
    arena *memory = function->memory;
    uint32_t original_count = function->values.count;
    spiller self = {
        .function = function,
        .bank = bank,
        .capacity = function->banks[bank].allocatable,
        .live = find_liveness(function, bank, 1 << IN_REGISTER | 1 << IN_CONSTANT, true),
        .at_exit = arena_array(memory, resident_set, function->blocks.count),
        .slots = arena_array(memory, value_id, original_count),
        .lives_in_slot = arena_array(memory, bool, original_count),
        .phi_of = arena_array(memory, const machine_phi *, original_count),
        .added = arena_array(memory, phi_vector, function->blocks.count),
    };
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        for_each (phi, &function->blocks.items[index].phis) {
            self.phi_of[phi->result] = phi;
        }
        spill_block(&self, index);
    }
    connect_phis(&self);
    if (function->usage[bank].spills > 0) {
        insert_stores(&self, original_count);
    }
    add_needed_phis(function, self.added);
}
