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

typedef struct candidate {
    uint32_t rank; /* lower ones first, then the nearer use */
    next_use use;
    value_id name;
} candidate;

typedef VECTOR(candidate) candidates;

/* What is known of a value from before spilling. */
typedef struct value_state {
    value_id name; /* at the current point; zero if it is in no register */
    uint32_t seat; /* with a name: its position among its bank's residents */
    uint32_t next; /* with a name: the position of its next use */
    value_id slot;
    uint32_t arrivals;  /* at a join: how many of the edges that matter have it in a register */
    uint32_t agreeing;  /* and how many of all edges call it by the first one's name */
    bool lives_in_slot; /* a phi that is never in a register at first */
} value_state;

typedef struct spiller {
    machine_function *function;
    liveness *live;
    arena *scratch;
    value_state *values;
    id_vector residents[BANK_COUNT];
    candidates wanted[BANK_COUNT];
    resident_set *at_exit; /* by block */
    phi_vector *added;     /* by block; until they are filled in, the input is the value */
    instruction_vector out;
} spiller;

static unsigned bank_of(const spiller *self, value_id value) {
    return value_of(self->function, value)->bank;
}

/* A value of no bank is an operand that never needs a register. */
static bool is_absent(const spiller *self, value_id value) {
    return value && !self->values[value].name && bank_of(self, value) < BANK_COUNT;
}

static uint32_t free_registers(const spiller *self, unsigned bank) {
    return self->function->banks[bank].allocatable - self->residents[bank].count;
}

static void admit(spiller *self, value_id value, value_id name, uint32_t next) {
    id_vector *residents = &self->residents[bank_of(self, value)];
    value_state *state = &self->values[value];
    state->name = name;
    state->seat = residents->count;
    state->next = next;
    residents->items[residents->count++] = value;
}

static void evict(spiller *self, value_id value) {
    id_vector *residents = &self->residents[bank_of(self, value)];
    value_id last = vector_pop(residents);
    residents->items[self->values[value].seat] = last;
    self->values[last].seat = self->values[value].seat;
    self->values[value].name = 0;
}

/* Where the value is when it is in no register. Asking is what spills it. */
static value_id home_of(spiller *self, value_id value) {
    if (is_constant_value(self->function, value)) {
        return value;
    }
    if (!self->values[value].slot) {
        self->values[value].slot =
            machine_value_make(self->function, bank_of(self, value), IN_SLOT);
        self->function->usage[bank_of(self, value)].spills++;
    }
    return self->values[value].slot;
}

static value_id place_of(spiller *self, value_id value) {
    return self->values[value].name ? self->values[value].name : home_of(self, value);
}

/* Between blocks no value has a name. These lend them the names that they had at a block's end. */
static void recall_names(const spiller *self, uint32_t block) {
    for_each (member, &self->at_exit[block]) {
        self->values[member->value].name = member->name;
    }
}

static void forget_names(const spiller *self, uint32_t block) {
    for_each (member, &self->at_exit[block]) {
        self->values[member->value].name = 0;
    }
}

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

static void keep_best(candidates *list, uint32_t count) {
    if (list->count > count) {
        qsort(list->items, list->count, sizeof *list->items, compare_candidates);
        list->count = count;
    }
}

static void propose(spiller *self, uint32_t rank, next_use use) {
    vector_push(self->scratch, &self->wanted[bank_of(self, use.value)], (candidate){rank, use, 0});
}

static void count_phi_arrivals(const spiller *self, const machine_block *block, uint32_t edge) {
    recall_names(self, block->predecessors.items[edge]);
    for_each (phi, &block->phis) {
        value_id value = phi->inputs.items[edge];
        self->values[phi->result].arrivals +=
            self->values[value].name || is_constant_value(self->function, value);
    }
    forget_names(self, block->predecessors.items[edge]);
}

/* What all the edges that matter bring in a register, then what some do and is needed soon. */
static void choose_at_join(spiller *self, uint32_t index) {
    const machine_block *block = block_of(self->function, index);
    const next_uses *entry = &self->live->blocks[index].at_entry;
    bool all_cold = true;
    for_each_value (from, &block->predecessors) {
        all_cold &= block_of(self->function, from)->cold;
    }
    for_each (use, entry) {
        self->values[use->value].arrivals = 0;
    }
    uint32_t edges = 0;
    for_each_value (from, &block->predecessors) {
        if (all_cold || !block_of(self->function, from)->cold) {
            edges++;
            for_each (member, &self->at_exit[from]) {
                self->values[member->value].arrivals++;
            }
            count_phi_arrivals(self, block, from_index);
        }
    }
    for_each (use, entry) {
        uint32_t arrivals = self->values[use->value].arrivals;
        if (arrivals == edges || (arrivals > 0 && use->distance < DISTANCE_LOOP_EXIT)) {
            propose(self, arrivals < edges, *use);
        }
    }
}

enum {
    RANK_CARRIED,
    RANK_USED,
    RANK_PASSING
};

/* The most registers of the bank that the loop needs at once. */
static uint32_t loop_pressure(const spiller *self, uint32_t header, unsigned bank) {
    const machine_block *blocks = self->function->blocks.items;
    uint32_t most = 0;
    for (uint32_t block = header; block < blocks[header].loop_end; block++) {
        if (!blocks[block].cold && self->live->blocks[block].pressure[bank] > most) {
            most = self->live->blocks[block].pressure[bank];
        }
    }
    return most;
}

/* The loop's phis, then as many values from outside as can stay in registers all the way around. */
static void choose_at_header(spiller *self, uint32_t header) {
    uint32_t preheader = block_of(self->function, header)->predecessors.items[0];
    uint32_t counts[BANK_COUNT][RANK_PASSING + 1] = {0};
    uint32_t from_outside[BANK_COUNT] = {0};
    recall_names(self, preheader);
    for_each (use, &self->live->blocks[header].at_entry) {
        uint32_t rank = use->distance < DISTANCE_LOOP_EXIT ? RANK_USED : RANK_PASSING;
        rank = is_phi_of(self->live, use->value, header) ? RANK_CARRIED : rank;
        from_outside[bank_of(self, use->value)] +=
            rank != RANK_CARRIED && !is_constant_value(self->function, use->value);
        if (rank != RANK_PASSING || self->values[use->value].name) {
            propose(self, rank, *use);
            counts[bank_of(self, use->value)][rank]++;
        }
    }
    forget_names(self, preheader);
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        uint32_t capacity = self->function->banks[bank].allocatable;
        uint32_t own = loop_pressure(self, header, bank) - from_outside[bank];
        uint32_t room = own < capacity ? capacity - own : 0;
        room -= room > 0 && counts[bank][RANK_USED] > room; /* one is left to reload the others */
        keep_best(&self->wanted[bank], counts[bank][RANK_CARRIED] + room);
    }
}

static value_id add_phi(spiller *self, uint32_t block, value_id value) {
    uint32_t count = block_of(self->function, block)->predecessors.count;
    machine_phi phi = {machine_value_make(self->function, bank_of(self, value), IN_REGISTER),
                       {arena_array(self->function->memory, value_id, count), count, count}};
    for_each (input, &phi.inputs) {
        *input = value;
    }
    vector_push(self->scratch, &self->added[block], phi);
    return phi.result;
}

/* A value keeps its name if it has the same one on every edge. A back edge has none so far. */
static void admit_chosen(spiller *self, uint32_t block) {
    const id_vector *predecessors = &block_of(self->function, block)->predecessors;
    for_each (use, &self->live->blocks[block].at_entry) {
        self->values[use->value].agreeing = 0;
    }
    recall_names(self, predecessors->items[0]);
    for_each_value (from, predecessors) {
        for_each (member, &self->at_exit[from]) {
            self->values[member->value].agreeing +=
                self->values[member->value].name == member->name;
        }
    }
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        keep_best(&self->wanted[bank], self->function->banks[bank].allocatable);
        for_each (chosen, &self->wanted[bank]) {
            value_id value = chosen->use.value;
            chosen->name = is_phi_of(self->live, value, block) ? value
                           : self->values[value].agreeing == predecessors->count
                               ? self->values[value].name
                               : add_phi(self, block, value);
        }
    }
    forget_names(self, predecessors->items[0]);
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        for_each (chosen, &self->wanted[bank]) {
            admit(self, chosen->use.value, chosen->name, chosen->use.distance);
        }
        self->wanted[bank].count = 0;
    }
}

static void follow_only_edge(spiller *self, uint32_t from, uint32_t to) {
    recall_names(self, from);
    for_each (use, &self->live->blocks[to].at_entry) {
        if (self->values[use->value].name) {
            admit(self, use->value, self->values[use->value].name, use->distance);
        }
    }
    for_each (member, &self->at_exit[from]) {
        const id_vector *residents = &self->residents[bank_of(self, member->value)];
        value_state *state = &self->values[member->value];
        if (state->seat >= residents->count || residents->items[state->seat] != member->value) {
            state->name = 0;
        }
    }
}

static void enter_block(spiller *self, uint32_t index) {
    const machine_block *block = block_of(self->function, index);
    if (block->predecessors.count == 1 && block->phis.count == 0) {
        follow_only_edge(self, block->predecessors.items[0], index);
    } else if (block->predecessors.count > 0) {
        (block->loop_end ? choose_at_header : choose_at_join)(self, index);
        admit_chosen(self, index);
    }
    for_each (phi, &block->phis) {
        self->values[phi->result].lives_in_slot = !self->values[phi->result].name;
    }
}

static void leave_block(spiller *self, uint32_t index) {
    resident_set *set = &self->at_exit[index];
    uint32_t count = 0;
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        count += self->residents[bank].count;
    }
    resident *member = arena_array(self->scratch, resident, count);
    *set = (resident_set){member, count, count};
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        for_each (value, &self->residents[bank]) {
            *member++ = (resident){*value, self->values[*value].name};
            self->values[*value].name = 0;
        }
        self->residents[bank].count = 0;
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
static void make_room(spiller *self, unsigned bank, const machine_instruction *user,
                      uint32_t position) {
    if (free_registers(self, bank) > 0) {
        return;
    }
    value_id victim = 0;
    uint64_t furthest = 0;
    for_each (value, &self->residents[bank]) {
        uint64_t distance = self->values[*value].next - position;
        distance = is_constant_value(self->function, *value) ? 2 * distance + 2 : distance;
        if ((!victim || distance > furthest) && (!user || !needs_in_register(user, *value))) {
            victim = *value;
            furthest = distance;
        }
    }
    assert(victim);
    evict(self, victim);
}

static void reload(spiller *self, value_id value, uint32_t position) {
    machine_function *function = self->function;
    value_id name = machine_value_make(function, bank_of(self, value), IN_REGISTER);
    vector_push(self->scratch, &self->out, machine_move(function, name, home_of(self, value)));
    admit(self, value, name, position);
}

static void bring_uses(spiller *self, const machine_instruction *instruction, uint32_t position,
                       const later_uses *after, uint32_t block_length) {
    for (int i = 0; i < MAX_USES; i++) {
        value_id value = instruction->uses[i];
        if (is_absent(self, value) && !(instruction->memory_uses >> i & 1)) {
            make_room(self, bank_of(self, value), instruction, position);
            reload(self, value, position);
        }
    }
    unsigned optional = instruction->flags & INSTRUCTION_OBSERVES ? 0 : instruction->memory_uses;
    for (int i = 0; optional >> i && i < MAX_USES; i++) {
        value_id value = instruction->uses[i];
        if (is_absent(self, value) && after->uses[i] < block_length &&
            free_registers(self, bank_of(self, value)) > 1) {
            reload(self, value, position);
        }
    }
}

static void spill_instruction(spiller *self, machine_instruction *instruction, uint32_t position,
                              const later_uses *after) {
    value_id result = instruction->result;
    if (result && (instruction->flags & INSTRUCTION_EARLY_CLOBBER)) {
        make_room(self, bank_of(self, result), instruction, position);
    }
    value_id dying[MAX_USES];
    uint32_t deaths = 0;
    for (int i = 0; i < MAX_USES; i++) {
        value_id value = instruction->uses[i];
        if (value) {
            instruction->uses[i] = place_of(self, value);
            self->values[value].next = after->uses[i];
            dying[deaths] = value;
            deaths += after->uses[i] == DISTANCE_DEAD;
        }
    }
    for (uint32_t i = 0; i < deaths; i++) {
        if (self->values[dying[i]].name) {
            evict(self, dying[i]);
        }
    }
    if (result) {
        make_room(self, bank_of(self, result), NULL, position);
    }
    if (after->result != DISTANCE_DEAD) {
        admit(self, result, result, after->result);
    }
}

/* Replaces the block's instructions by those in `out`, which has them all and perhaps more. */
static void take_output(spiller *self, machine_block *block) {
    uint32_t count = self->out.count;
    if (count > block->instructions.count) {
        size_t bytes = count * sizeof(machine_instruction *);
        block->instructions = (instruction_vector){
            arena_copy(self->function->memory, self->out.items, bytes), count, count};
    }
    self->out.count = 0;
}

static void spill_block(spiller *self, uint32_t index) {
    machine_block *block = block_of(self->function, index);
    enter_block(self, index);
    for (uint32_t position = 0; position < block->instructions.count; position++) {
        machine_instruction *instruction = block->instructions.items[position];
        const later_uses *after = &self->live->blocks[index].after[position];
        bring_uses(self, instruction, position, after, block->instructions.count);
        spill_instruction(self, instruction, position, after);
        vector_push(self->scratch, &self->out, instruction);
    }
    take_output(self, block);
    leave_block(self, index);
}

static void connect_edge(spiller *self, const phi_vector *phis, uint32_t edge) {
    for_each (phi, phis) {
        phi->inputs.items[edge] = place_of(self, phi->inputs.items[edge]);
    }
}

static void connect_phis(spiller *self, uint32_t index) {
    machine_block *block = block_of(self->function, index);
    if (block->phis.count + self->added[index].count == 0) {
        return;
    }
    for_each_value (from, &block->predecessors) {
        recall_names(self, from);
        connect_edge(self, &block->phis, from_index);
        connect_edge(self, &self->added[index], from_index);
        forget_names(self, from);
    }
    for_each (phi, &block->phis) {
        if (self->values[phi->result].lives_in_slot) {
            phi->result = home_of(self, phi->result);
        }
    }
}

static void store_if_spilled(spiller *self, value_id value) {
    if (value < self->live->value_count && self->values[value].slot) {
        vector_push(self->scratch, &self->out,
                    machine_move(self->function, self->values[value].slot, value));
    }
}

static void insert_stores(spiller *self, machine_block *block) {
    for_each (phi, &block->phis) {
        store_if_spilled(self, phi->result);
    }
    for_each_value (instruction, &block->instructions) {
        vector_push(self->scratch, &self->out, instruction);
        store_if_spilled(self, instruction->result);
    }
    take_output(self, block);
}

void spill(machine_function *function) {
    liveness *live = find_next_uses(function, true);
    arena *scratch = &live->memory;
    spiller self = {
        .function = function,
        .live = live,
        .scratch = scratch,
        .values = arena_array(scratch, value_state, live->value_count),
        .at_exit = arena_array(scratch, resident_set, function->blocks.count),
        .added = arena_array(scratch, phi_vector, function->blocks.count),
    };
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        vector_reserve(scratch, &self.residents[bank], function->banks[bank].allocatable);
    }
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        spill_block(&self, index);
    }
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        connect_phis(&self, index);
    }
    for_each (block, &function->blocks) {
        insert_stores(&self, block);
    }
    add_needed_phis(function, self.added);
    arena_release(scratch);
}
