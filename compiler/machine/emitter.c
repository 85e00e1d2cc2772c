#include "compiler/machine/emitter.h"

enum {
    MAX_TIGHT_LOOP_BLOCKS = 48
};

static id_vector indices_of(arena *memory, const block_vector *blocks) {
    id_vector indices = {0};
    for_each_value (block, blocks) {
        vector_push(memory, &indices, block->index);
    }
    return indices;
}

static bool is_tight(const ir_loop *loop) {
    return !loop->has_children && loop->latch->index - loop->header->index < MAX_TIGHT_LOOP_BLOCKS;
}

machine_emitter machine_emitter_make(machine_function *function, const ir_function *source) {
    arena *memory = function->memory;
    vector_reserve(memory, &function->blocks, source->blocks.count);
    for_each_value (block, &source->blocks) {
        machine_block counterpart = {
            .predecessors = indices_of(memory, &block->predecessors),
            .successors = indices_of(memory, &block->successors),
            .loop_depth = block->loop ? block->loop->depth : 0,
            .loop_end = is_loop_header(block) ? block->loop->latch->index + 1 : 0,
            .in_tight_loop = block->loop && is_tight(block->loop),
            .cold = block->cold,
        };
        vector_push(memory, &function->blocks, counterpart);
    }
    return (machine_emitter){function, .pure = {memory, .key_size = sizeof(machine_instruction)}};
}

static value_id define(machine_emitter *self, const ir_block *block, unsigned bank) {
    value_id value = machine_value_make(self->function, bank, IN_REGISTER);
    while (self->homes.count < value) {
        vector_push(self->function->memory, &self->homes, NULL);
    }
    vector_push(self->function->memory, &self->homes, block);
    return value;
}

static machine_instruction *append(machine_emitter *self, const ir_block *block,
                                   machine_instruction instruction) {
    arena *memory = self->function->memory;
    machine_instruction *placed = arena_copy(memory, &instruction, sizeof instruction);
    vector_push(memory, &self->function->blocks.items[block->index].instructions, placed);
    return placed;
}

static bool is_invariant(const machine_emitter *self, const ir_loop *loop,
                         const machine_instruction *instruction) {
    for (int i = 0; i < MAX_USES; i++) {
        value_id use = instruction->uses[i];
        if (use < self->homes.count && loop_contains(loop, self->homes.items[use])) {
            return false;
        }
    }
    return true;
}

value_id emit_value(machine_emitter *self, unsigned bank, machine_instruction instruction) {
    const ir_block *block = self->block;
    if (!(instruction.flags & INSTRUCTION_PURE)) {
        instruction.result = define(self, block, bank);
        return append(self, block, instruction)->result;
    }
    void **known = table_entry(&self->pure, &instruction);
    const machine_instruction *equal = *known;
    if (equal && dominates(self->homes.items[equal->result], block)) {
        return equal->result;
    }
    while (!block->cold && block->loop && is_invariant(self, block->loop, &instruction)) {
        block = block->loop->preheader;
    }
    instruction.result = define(self, block, bank);
    *known = append(self, block, instruction);
    return instruction.result;
}

void emit_effect(machine_emitter *self, machine_instruction instruction) {
    append(self, self->block, instruction);
}

value_id emit_phi(machine_emitter *self, const ir_block *block, unsigned bank) {
    uint32_t count = block->predecessors.count;
    machine_phi phi = {define(self, block, bank),
                       {arena_array(self->function->memory, value_id, count), count, count}};
    vector_push(self->function->memory, &self->function->blocks.items[block->index].phis, phi);
    return phi.result;
}

value_id constant_value(machine_function *function, table *known, unsigned bank,
                        const void *description) {
    void **entry = table_entry(known, description);
    if (!*entry) {
        value_id value = machine_value_make(function, bank, IN_CONSTANT);
        value_of(function, value)->constant =
            arena_copy(function->memory, description, known->key_size);
        *entry = arena_copy(function->memory, &value, sizeof value);
    }
    return *(const value_id *)*entry;
}

static void need(bool *needed, id_vector *work, value_id value) {
    if (!needed[value]) {
        needed[value] = true;
        work->items[work->count++] = value;
    }
}

static bool *find_needed(arena *memory, const machine_function *function) {
    id_vector *operands = arena_array(memory, id_vector, function->values.count);
    bool *needed = arena_array(memory, bool, function->values.count);
    id_vector work = {0};
    vector_reserve(memory, &work, function->values.count);
    needed[0] = true;
    for_each (block, &function->blocks) {
        for_each (phi, &block->phis) {
            operands[phi->result] = phi->inputs;
        }
        for_each_value (instruction, &block->instructions) {
            operands[instruction->result] = (id_vector){instruction->uses, MAX_USES, MAX_USES};
            if (instruction->flags & INSTRUCTION_HAS_EFFECT) {
                need(needed, &work, instruction->result);
            }
            for (int i = 0; !instruction->result && i < MAX_USES; i++) {
                need(needed, &work, instruction->uses[i]);
            }
        }
    }
    while (work.count > 0) {
        const id_vector *inputs = &operands[vector_pop(&work)];
        for_each (value, inputs) {
            need(needed, &work, *value);
        }
    }
    return needed;
}

void remove_unused_values(machine_function *function) {
    arena scratch = arena_within(function->memory);
    const bool *needed = find_needed(&scratch, function);
    for_each (block, &function->blocks) {
        uint32_t phis = 0;
        for_each (phi, &block->phis) {
            if (needed[phi->result]) {
                block->phis.items[phis++] = *phi;
            }
        }
        block->phis.count = phis;
        uint32_t instructions = 0;
        for_each_value (instruction, &block->instructions) {
            if (needed[instruction->result]) {
                block->instructions.items[instructions++] = instruction;
            }
        }
        block->instructions.count = instructions;
    }
    arena_release(&scratch);
}
