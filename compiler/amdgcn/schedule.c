/* The order of instructions within a block, before allocation.
 *
 * A wave stalls at the first use of a load, so loads should start together. They cannot move up,
 * past the checks that protect them. Instead the arithmetic that needs them moves down, past the
 * loads that follow, until something with an effect needs it or too many registers are waiting. */
#include "compiler/amdgcn/amdgcn.h"
#include "compiler/amdgcn/instructions.h"

enum {
    MAX_HELD_REGISTERS = 16, /* of each file */
    MAX_ADVANCE = 6,
    MAX_TEST_DISTANCE = 32 /* from a mask's definition */
};

typedef struct scheduler {
    machine_function *function;
    instruction_vector order;
    instruction_vector delayed;

    /* A batch is a group of loads, with all that is delayed behind them. */
    uint32_t batch;
    uint32_t *awaits;  /* by value: the batch whose loads it needs */
    uint32_t *made_in; /* by value: the batch that it went ahead of, until it is counted as held */
    uint32_t held[2];  /* scalar, vector */
} scheduler;

static const gcn_form *form_of(const machine_instruction *instruction) {
    return instruction->opcode < GCN_INSTRUCTION_COUNT ? &gcn_forms[instruction->opcode] : NULL;
}

static bool is_load(const machine_instruction *instruction) {
    const gcn_form *form = form_of(instruction);
    return form && instruction->result &&
           (form->format == GCN_FORMAT_SMEM || form->format == GCN_FORMAT_GLOBAL);
}

static bool needs_batch(const scheduler *self, const machine_instruction *instruction) {
    bool needs = false;
    for (int i = 0; i <= USE_MASK; i++) {
        needs |= self->awaits[instruction->uses[i]] == self->batch;
    }
    return needs;
}

static void end_batch(scheduler *self) {
    for_each_value (instruction, &self->delayed) {
        self->order.items[self->order.count++] = instruction;
    }
    self->delayed.count = 0;
    self->batch++;
    self->held[0] = self->held[1] = 0;
}

static void hold(scheduler *self, value_id value) {
    unsigned bank = value_of(self->function, value)->bank;
    self->held[is_vector_bank(bank)] += width_of(bank);
    self->made_in[value] = 0;
}

static void delay(scheduler *self, machine_instruction *instruction) {
    vector_push(self->function->memory, &self->delayed, instruction);
    self->awaits[instruction->result] = self->batch;
    for (int i = 0; i <= USE_MASK; i++) {
        if (instruction->uses[i] && self->made_in[instruction->uses[i]] == self->batch) {
            hold(self, instruction->uses[i]);
        }
    }
}

/* `next` is the instruction after this one, from which a comparison must not be parted. */
static void place(scheduler *self, machine_instruction *instruction,
                  const machine_instruction *next) {
    bool must_wait = needs_batch(self, instruction);
    if (must_wait && (instruction->flags & INSTRUCTION_PURE) && !is_load(instruction)) {
        delay(self, instruction);
        return;
    }
    bool is_full = self->held[0] >= MAX_HELD_REGISTERS || self->held[1] >= MAX_HELD_REGISTERS;
    bool compares = form_of(instruction) && form_of(instruction)->format == GCN_FORMAT_SOPC;
    if (must_wait || (is_full && is_load(instruction)) || (compares && needs_batch(self, next))) {
        end_batch(self);
    }
    self->order.items[self->order.count++] = instruction;
    self->made_in[instruction->result] = self->batch;
    if (is_load(instruction)) {
        self->awaits[instruction->result] = self->batch;
        hold(self, instruction->result);
    }
}

/* In place: what has been put in order never overtakes what is still to be read. */
static void group_loads(scheduler *self, instruction_vector *instructions) {
    uint32_t end = instructions->count;
    while (end > 0 && !is_load(instructions->items[end - 1])) {
        end--;
    }
    self->order = (instruction_vector){.items = instructions->items};
    for (uint32_t i = 0; i < end; i++) {
        place(self, instructions->items[i], instructions->items[i + 1 < end ? i + 1 : i]);
    }
    end_batch(self);
}

static bool uses(const machine_instruction *instruction, value_id value) {
    bool found = false;
    for (int i = 0; i <= USE_MASK; i++) {
        found |= instruction->uses[i] == value;
    }
    return found;
}

static bool is_vector_arithmetic(const machine_instruction *instruction) {
    return form_of(instruction) && form_of(instruction)->format == GCN_FORMAT_VOP3;
}

/* Whether the instruction would need padding if it came after the first `count`: see hazards.c. */
static bool comes_too_soon(machine_instruction *const *instructions, uint32_t count,
                           const machine_instruction *instruction) {
    bool too_soon = false;
    for (uint32_t distance = 1; distance <= 2 && distance <= count; distance++) {
        const machine_instruction *earlier = instructions[count - distance];
        too_soon |= is_vector_arithmetic(earlier) && earlier->result &&
                    (form_of(earlier)->operands[0] == 'S' ||
                     (distance == 1 && (form_of(earlier)->flags & TRANSCENDENTAL))) &&
                    uses(instruction, earlier->result);
    }
    return too_soon;
}

/* Whether the instruction at `from` may run at `to` instead. vcc may be live there, but SCC is not,
 * since its readers follow their comparisons at once. */
static bool may_advance(machine_instruction *const *instructions, uint32_t from, uint32_t to) {
    const machine_instruction *moved = instructions[from];
    bool may = (moved->flags & INSTRUCTION_PURE) && form_of(moved) && !is_load(moved) &&
               !(form_of(moved)->flags & WRITES_VCC) && !comes_too_soon(instructions, to, moved);
    for (uint32_t at = to; at < from && may; at++) {
        may = !instructions[at]->result || !uses(moved, instructions[at]->result);
    }
    return may;
}

/* Puts useful work where no-ops would otherwise go. */
static void fill_wait_states(const instruction_vector *instructions) {
    machine_instruction **items = instructions->items;
    for (uint32_t to = 1; to < instructions->count; to++) {
        bool waits = is_vector_arithmetic(items[to]) && comes_too_soon(items, to, items[to]);
        for (uint32_t from = to + 1;
             waits && from < instructions->count && from - to <= MAX_ADVANCE; from++) {
            if (may_advance(items, from, to)) {
                machine_instruction *moved = items[from];
                memmove(&items[to + 1], &items[to], (from - to) * sizeof(machine_instruction *));
                items[to] = moved;
                waits = false;
            }
        }
    }
}

static bool keeps_scc(const machine_instruction *instruction) {
    return form_of(instruction) && form_of(instruction)->format >= GCN_FORMAT_SOPP;
}

/* Tries to have SCC tell whether the mask is empty after the first `count` instructions. The one
 * that makes the mask may have left it so, or may be free to go last. */
static bool leave_test_in_scc(machine_instruction **instructions, uint32_t count, value_id mask) {
    bool is_used = false;
    bool is_kept = true;
    for (uint32_t at = count; at-- > 0 && count - at <= MAX_TEST_DISTANCE;) {
        machine_instruction *maker = instructions[at];
        if (maker->result != mask) {
            is_used |= uses(maker, mask);
            is_kept &= keeps_scc(maker);
            continue;
        }
        bool may_move = !is_used && (maker->flags & INSTRUCTION_PURE);
        if (!form_of(maker) || !(form_of(maker)->flags & TESTS_RESULT) || !(may_move || is_kept)) {
            return false;
        }
        for (; may_move && at + 1 < count; at++) {
            instructions[at] = instructions[at + 1];
        }
        instructions[at] = maker;
        maker->flags = INSTRUCTION_HAS_EFFECT;
        return true;
    }
    return false;
}

static void drop_mask_tests(instruction_vector *instructions) {
    uint32_t kept = 0;
    for_each_value (instruction, instructions) {
        if (instruction->opcode != S_CMP_LG_U64 ||
            !leave_test_in_scc(instructions->items, kept, instruction->uses[0])) {
            instructions->items[kept++] = instruction;
        }
    }
    instructions->count = kept;
}

void amdgcn_schedule(machine_function *function) {
    scheduler self = {function, .batch = 1,
                      .awaits = arena_array(function->memory, uint32_t, function->values.count),
                      .made_in = arena_array(function->memory, uint32_t, function->values.count)};
    for_each (block, &function->blocks) {
        group_loads(&self, &block->instructions);
        fill_wait_states(&block->instructions);
        drop_mask_tests(&block->instructions);
    }
}
