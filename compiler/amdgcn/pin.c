/* Pinned constants: those that stay in a scalar register of their own for a whole version.
 *
 * The allocator would load a field of the launch just before its use, and wait for it there. Pinned
 * fields come at the version's entry, up to sixteen registers by one instruction, behind one wait.
 * And most vector instructions have no room for a literal, so a number that several blocks use is
 * worth making once. A pinned constant is in no bank, so the allocator never sees it. */
#include "compiler/amdgcn/amdgcn.h"
#include "compiler/amdgcn/instructions.h"

#include <stdlib.h>

enum {
    CHUNK_REGISTERS =
        4, /* the launch is pinned in pieces of this size, as wide loads are aligned */
    CHUNK_BYTES = 4 * CHUNK_REGISTERS,
    MAX_CHUNKS = 12,
    WIDEST_LOAD = 16
};

typedef struct usage {
    uint64_t weight;
    uint32_t last_block; /* that used it, plus one */
    value_id value;
} usage;

typedef VECTOR(usage) usages;

typedef struct pinner {
    machine_function *function;
    instruction_vector setup;
    uint32_t next; /* register */
    uint32_t limit;
} pinner;

static const gcn_constant *constant_of(const machine_function *function, value_id value) {
    const machine_value *about = value_of(function, value);
    return about->bank == BANK_COUNT ? NULL : about->constant;
}

static int heavier_first(const void *left, const void *right) {
    const usage *one = left;
    const usage *other = right;
    if (one->weight != other->weight) {
        return one->weight > other->weight ? -1 : 1;
    }
    return one->value < other->value ? -1 : 1;
}

/* The constants that instructions want in registers, the most wanted first. */
static usages weigh_constants(const machine_function *function) {
    usage *by_value = arena_array(function->memory, usage, function->values.count);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const machine_block *block = block_of(function, index);
        for_each_value (instruction, &block->instructions) {
            for (int i = 0; i <= USE_MASK; i++) {
                usage *used = &by_value[instruction->uses[i]];
                used->weight += used->last_block <= index ? block_weight(block) : 0;
                used->last_block = index + 1;
            }
        }
    }
    usages wanted = {0};
    for (value_id value = 0; value < function->values.count; value++) {
        if (constant_of(function, value) && by_value[value].last_block) {
            vector_push(function->memory, &wanted, (usage){by_value[value].weight, .value = value});
        }
    }
    if (wanted.count > 1) {
        qsort(wanted.items, wanted.count, sizeof *wanted.items, heavier_first);
    }
    return wanted;
}

static value_id constant_in(machine_function *function, unsigned bank, gcn_constant constant) {
    value_id value = machine_value_make(function, bank, IN_CONSTANT);
    value_of(function, value)->constant = arena_copy(function->memory, &constant, sizeof constant);
    return value;
}

/* Fills the next registers with the constant, and with what follows it in the launch. */
static void fill(pinner *self, gcn_constant constant, uint32_t registers) {
    arena *memory = self->function->memory;
    machine_instruction pin = {.opcode = GCN_PIN,
                               .uses = {constant_in(self->function, BANK_COUNT, constant)},
                               .immediate = (int32_t)self->next,
                               .bytes = (uint16_t)(4 * registers)};
    vector_push(memory, &self->setup, arena_copy(memory, &pin, sizeof pin));
    self->next += registers;
}

static void pin_to(machine_function *function, value_id value, uint32_t number) {
    machine_value *about = value_of(function, value);
    gcn_constant pinned = {GCN_PINNED, about->bank, number};
    about->constant = arena_copy(function->memory, &pinned, sizeof pinned);
    about->bank = BANK_COUNT;
}

static int lower_first(const void *left, const void *right) {
    return *(const uint32_t *)left < *(const uint32_t *)right ? -1 : 1;
}

static id_vector choose_chunks(const pinner *self, const usages *wanted) {
    uint32_t room = (self->limit - self->next) / CHUNK_REGISTERS;
    id_vector chunks = {0};
    for_each (used, wanted) {
        const gcn_constant *constant = constant_of(self->function, used->value);
        uint32_t chunk = (uint32_t)constant->value / CHUNK_BYTES;
        if (constant->kind == GCN_IN_LAUNCH && used->weight > 0 && chunks.count < room &&
            chunks.count < MAX_CHUNKS && id_vector_find(&chunks, chunk) == chunks.count) {
            vector_push(self->function->memory, &chunks, chunk);
        }
    }
    if (chunks.count > 1) {
        qsort(chunks.items, chunks.count, sizeof *chunks.items, lower_first);
    }
    return chunks;
}

static void pin_launch(pinner *self, const usages *wanted) {
    id_vector chunks = choose_chunks(self, wanted);
    for_each (used, wanted) {
        const gcn_constant *constant = constant_of(self->function, used->value);
        uint32_t offset = (uint32_t)constant->value;
        uint32_t place = id_vector_find(&chunks, offset / CHUNK_BYTES);
        if (constant->kind == GCN_IN_LAUNCH && place < chunks.count) {
            pin_to(self->function, used->value,
                   self->next + place * CHUNK_REGISTERS + offset % CHUNK_BYTES / 4);
        }
    }
    for (uint32_t first = 0, run = 0; first < chunks.count; first += run) {
        run = WIDEST_LOAD / CHUNK_REGISTERS;
        while (first + run > chunks.count ||
               chunks.items[first + run - 1] != chunks.items[first] + run - 1) {
            run /= 2;
        }
        fill(self,
             (gcn_constant){GCN_IN_LAUNCH, .value = (int64_t)chunks.items[first] * CHUNK_BYTES},
             run * CHUNK_REGISTERS);
    }
}

static void pin_numbers(pinner *self, const usages *wanted, unsigned bank) {
    for_each (used, wanted) {
        const gcn_constant *constant = constant_of(self->function, used->value);
        if (constant && constant->kind == GCN_BITS && constant->bank == bank && used->weight > 1 &&
            self->next + width_of(bank) <= self->limit) {
            pin_to(self->function, used->value, self->next);
            fill(self, *constant, width_of(bank));
        }
    }
}

/* A phi's input becomes a move, which must stay within one bank. */
static void return_phi_inputs(machine_function *function) {
    for_each (block, &function->blocks) {
        for_each (phi, &block->phis) {
            for_each (value, &phi->inputs) {
                const machine_value *about = value_of(function, *value);
                if (about->bank == BANK_COUNT) {
                    const gcn_constant *constant = about->constant;
                    *value = constant_in(function, constant->bank, *constant);
                }
            }
        }
    }
}

uint32_t amdgcn_pin_constants(machine_function *function, uint32_t room) {
    pinner self = {function, .next = RESERVED_SGPRS, .limit = RESERVED_SGPRS + room / 2 * 2};
    usages wanted = weigh_constants(function);
    pin_launch(&self, &wanted);
    pin_numbers(&self, &wanted, BANK_SCALAR_PAIR);
    pin_numbers(&self, &wanted, BANK_SCALAR);
    for_each (used, &wanted) {
        const gcn_constant *constant = constant_of(function, used->value);
        if (constant && constant->kind == GCN_PINNED) {
            value_of(function, used->value)->bank = BANK_COUNT;
        }
    }
    return_phi_inputs(function);

    machine_block *entry = block_of(function, 0);
    for_each_value (instruction, &entry->instructions) {
        vector_push(function->memory, &self.setup, instruction);
    }
    entry->instructions = self.setup;
    return (self.next - RESERVED_SGPRS + 1) / 2 * 2;
}
