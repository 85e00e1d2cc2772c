/* Instruction selection, block by block and node by node. */
#include "compiler/x86/selector.h"
#include "compiler/x86/x86.h"

static bool is_scalar(const ir_node *node) {
    return node->shape.kind != SHAPE_VARYING && !type_is_float(node->type);
}

/* How many machine values hold the node. */
static uint32_t register_count(const selector *self, const ir_node *node) {
    return node->shape.kind == SHAPE_VARYING ? part_count(self, type_is_wide(node->type)) : 1;
}

static void declare_phi(selector *self, const ir_node *phi) {
    selected *result = &self->nodes[phi->id];
    if (is_scalar(phi)) {
        result->scalar = emit_phi(&self->emitter, phi->block, BANK_SCALAR);
        return;
    }
    result->vector =
        repeat(self, type_is_wide(phi->type), emit_phi(&self->emitter, phi->block, BANK_VECTOR));
    for (uint32_t i = 1; i < register_count(self, phi); i++) {
        result->vector.at[i] = emit_phi(&self->emitter, phi->block, BANK_VECTOR);
    }
}

static void supply_phis(selector *self, const ir_block *from, const ir_block *to) {
    machine_phi *target = block_of(self->emitter.function, to->index)->phis.items;
    uint32_t edge = to->phis.count ? block_position(&to->predecessors, from) : 0;
    for_each_value (phi, &to->phis) {
        const ir_node *value = input(phi, edge);
        parts supplied =
            is_scalar(phi) ? (parts){1, {as_scalar(self, value)}} : as_vector(self, value);
        for (uint32_t i = 0; i < register_count(self, phi); i++, target++) {
            target->inputs.items[edge] = supplied.at[i];
        }
    }
}

static void observe(selector *self, machine_instruction instruction) {
    instruction.flags = INSTRUCTION_OBSERVES;
    instruction.memory_uses = 1;
    emit_effect(&self->emitter, instruction);
}

static void select_record(selector *self, const ir_node *record) {
    node_vector values = add_site(self->sites, record, self->source->lanes);
    const deopt_site *site = &vector_last(&self->sites->sites);
    for (uint32_t column = 0; column < values.count; column++) {
        const selected *known = &self->nodes[values.items[column]->id];
        parts held = known->vector.count ? known->vector
                                         : (parts){1, {as_scalar(self, values.items[column])}};
        for (uint32_t i = 0; i < register_count(self, values.items[column]); i++) {
            observe(self,
                    (machine_instruction){
                        .opcode = X86_RECORD_VALUE,
                        .uses = {held.at[i]},
                        .offset = (int32_t)(site->columns[column].offset + i * VECTOR_BYTES),
                        .bytes = site->columns[column].per_lane ? VECTOR_BYTES : sizeof(uint64_t),
                    });
        }
    }
    observe(self, (machine_instruction){.opcode = X86_RECORD_FINISH,
                                        .uses = {as_lane_bits(self, input(record, 0))},
                                        .immediate = (int32_t)self->sites->sites.count - 1,
                                        .offset = (int32_t)site->record_bytes});
}

static selected select_pure(selector *self, const ir_node *node) {
    if (is_scalar(node) && (node->inputs.count == 0 || !type_is_float(input(node, 0)->type))) {
        return (selected){.scalar = select_scalar(self, node)};
    }
    parts vector = select_vector(self, node);
    return (selected){
        .vector = is_uniform(node) ? repeat(self, type_is_wide(node->type), vector.at[0]) : vector};
}

static value_id fixed_copy(selector *self, unsigned bank, value_id value) {
    machine_instruction copy = {
        .opcode = X86_COPY, .uses = {value}, .flags = INSTRUCTION_TWO_ADDRESS, .memory_uses = 1};
    return emit_value(&self->emitter, bank, copy);
}

/* A value of its own, so that the reads of its header stay behind it. */
static selected select_reference(selector *self, const ir_node *node) {
    if (is_uniform(node)) {
        return (selected){.scalar = fixed_copy(self, BANK_SCALAR, as_scalar(self, input(node, 0)))};
    }
    parts bits = as_vector(self, input(node, 0));
    for (uint32_t i = 0; i < bits.count; i++) {
        bits.at[i] = fixed_copy(self, BANK_VECTOR, bits.at[i]);
    }
    return (selected){.vector = bits};
}

/* Whether the nearest node in that direction that has one of these flags is an atomic. */
static bool meets_atomic(const ir_block *block, uint32_t position, int32_t step, unsigned flags) {
    const ir_node *node = NULL;
    do {
        position += (uint32_t)step;
        node = block_node_at(block, position);
    } while (node && !node_has(node, flags) && node->operation != IR_FENCE);
    return node && node_has(node, WRITES) && node->operation != IR_STORE;
}

/* The processor reorders only a store with a later load, and not across a locked instruction. */
static bool needs_fence(const ir_node *fence, uint32_t position) {
    return fence->immediate == FENCE_FULL && !meets_atomic(fence->block, position, -1, WRITES) &&
           !meets_atomic(fence->block, position, 1, HAS_ARRAY);
}

static void select_node(selector *self, const ir_node *node, uint32_t position) {
    machine_instruction instruction = {0};
    switch (node->operation) {
    case IR_PHI:
    case IR_JUMP:
    case IR_UNREACHABLE:
        return;
    case IR_LENGTH:
    case IR_CLASS_OF:
    case IR_LOAD:
        self->nodes[node->id] = select_load(self, node);
        return;
    case IR_STORE:
        select_store(self, node);
        return;
    case IR_ATOMIC_ADD:
    case IR_ATOMIC_SWAP:
    case IR_ATOMIC_COMPARE:
        self->nodes[node->id].vector = select_atomic(self, node);
        return;
    case IR_FENCE:
        if (!needs_fence(node, position)) {
            return;
        }
        instruction.opcode = X86_FENCE;
        break;
    case IR_REFERENCE:
        self->nodes[node->id] = select_reference(self, node);
        return;
    case IR_RECORD:
        select_record(self, node);
        return;
    case IR_PROGRESS:
        instruction.opcode = X86_PROGRESS;
        instruction.uses[0] = as_scalar(self, input(node, 0));
        break;
    case IR_ASSUME:
        instruction.opcode = X86_LEAVE;
        instruction.condition = test_truth(self, input(node, 0)) ^ 1;
        break;
    case IR_BRANCH:
        instruction.opcode = X86_BRANCH;
        instruction.condition = test_truth(self, input(node, 0));
        break;
    default:
        self->nodes[node->id] = select_pure(self, node);
        return;
    }
    emit_effect(&self->emitter, instruction);
}

void x86_select(const ir_function *source, machine_function *function, site_table *sites) {
    selector self = {
        .emitter = machine_emitter_make(function, source),
        .source = source,
        .sites = sites,
        .nodes = arena_array(function->memory, selected, source->node_count),
        .constants = {function->memory, .key_size = sizeof(x86_constant)},
    };
    for_each_value (block, &source->blocks) {
        for_each_value (phi, &block->phis) {
            declare_phi(&self, phi);
        }
    }
    for_each_value (block, &source->blocks) {
        self.emitter.block = block;
        for_each_node (node, block) {
            select_node(&self, node, node_position);
            if (node_has(node, WRITES | IS_TERMINATOR) || node->operation == IR_FENCE) {
                self.rows.object = NULL;
            }
        }
        if (block->successors.count == 1) {
            supply_phis(&self, block, block->successors.items[0]);
        }
    }
    remove_unused_values(function);
}
