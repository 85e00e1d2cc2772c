/* Instruction selection, block by block and node by node. */
#include "compiler/amdgcn/amdgcn.h"
#include "compiler/amdgcn/selector.h"

enum {
    MAX_EARLY_LENGTHS = 12
};

static unsigned bank_for_phi(const ir_node *phi) {
    if (phi->type == TYPE_BOOL) {
        return BANK_SCALAR_PAIR;
    }
    if (type_is_wide(phi->type)) {
        return BANK_VECTOR_PAIR;
    }
    return phi->shape.kind == SHAPE_VARYING || type_is_float(phi->type) ? BANK_VECTOR : BANK_SCALAR;
}

static void supply_phis(gcn_selector *self, const ir_block *from, const ir_block *to) {
    uint32_t edge = to->phis.count ? block_position(&to->predecessors, from) : 0;
    for (uint32_t i = 0; i < to->phis.count; i++) {
        unsigned bank = bank_for_phi(to->phis.items[i]);
        const ir_node *value = input(to->phis.items[i], edge);
        source supplied = bank == BANK_SCALAR ? scalar_of(self, value) : lanes_of(self, value);
        supplied = is_vector_bank(bank) ? in_vector(self, supplied) : supplied;
        block_of(self->emitter.function, to->index)->phis.items[i].inputs.items[edge] =
            supplied.value;
    }
}

static void select_exit(gcn_selector *self, const ir_node *node) {
    const ir_node *condition = input(node, 0);
    if (condition->operation != IR_NOT || input(condition, 0)->operation != IR_CANCELLED) {
        bool leaves = node->operation == IR_ASSUME;
        machine_instruction exit = {.opcode = leaves ? GCN_LEAVE : GCN_BRANCH,
                                    .condition = (uint8_t)(test_for_branch(self, node) ^ leaves)};
        emit_effect(&self->emitter, exit);
    } else {
        emit_effect(&self->emitter, (machine_instruction){.opcode = GCN_POLL});
    }
}

/* A value of its own, so that the reads of its header stay behind it. */
static value_id select_reference(gcn_selector *self, const ir_node *node) {
    source bits = is_uniform(node) ? scalar_of(self, input(node, 0))
                                   : in_vector(self, lanes_of(self, input(node, 0)));
    machine_instruction copy = {.opcode = GCN_COPY,
                                .uses = {bits.value},
                                .flags = INSTRUCTION_TWO_ADDRESS,
                                .memory_uses = 1};
    return emit_value(&self->emitter, is_uniform(node) ? BANK_SCALAR : BANK_VECTOR, copy);
}

static void select_node(gcn_selector *self, const ir_node *node) {
    switch (node->operation) {
    case IR_PHI:
    case IR_JUMP:
    case IR_RETURN:
    case IR_UNREACHABLE:
        break;
    case IR_LENGTH:
    case IR_CLASS_OF:
    case IR_LOAD:
        self->values[node->id] = select_gcn_load(self, node);
        break;
    case IR_STORE:
        select_gcn_store(self, node);
        break;
    case IR_ATOMIC_ADD:
    case IR_ATOMIC_SWAP:
    case IR_ATOMIC_COMPARE:
        self->values[node->id] = select_gcn_atomic(self, node);
        break;
    case IR_FENCE:
        emit_effect(&self->emitter, (machine_instruction){.opcode = GCN_FENCE,
                                                          .immediate = (int32_t)node->immediate});
        break;
    case IR_REFERENCE:
        self->values[node->id] = select_reference(self, node);
        break;
    case IR_RECORD:
        select_gcn_record(self, node);
        break;
    case IR_ASSUME:
    case IR_BRANCH:
        select_exit(self, node);
        break;
    default:
        self->values[node->id] = select_arithmetic(self, node);
    }
}

static const uint32_t *count_uses(arena *memory, const ir_function *function) {
    uint32_t *counts = arena_array(memory, uint32_t, function->node_count);
    for_each_value (block, &function->blocks) {
        for_each_node (node, block) {
            for_each_value (operand, &node->inputs) {
                counts[operand->id]++;
            }
        }
    }
    return counts;
}

/* These loads come first, behind one wait. The nodes find them there, since they are pure. */
static void load_lengths_of_arguments(gcn_selector *self) {
    uint32_t count = 0;
    self->emitter.block = self->linear->blocks.items[0];
    for_each_value (block, &self->linear->blocks) {
        for_each_value (node, &block->nodes) {
            if (node->operation == IR_LENGTH && input(node, 0)->operation == IR_ARGUMENT &&
                !block->cold && count++ < MAX_EARLY_LENGTHS) {
                select_gcn_load(self, node);
            }
        }
    }
}

void amdgcn_select(const ir_function *linear, machine_function *function, site_table *sites) {
    arena scratch = arena_within(function->memory);
    gcn_selector self = {
        .emitter = machine_emitter_make(function, linear),
        .linear = linear,
        .sites = sites,
        .stored = stored_arrays(linear, linear->blocks.items[0], vector_last(&linear->blocks)),
        .values = arena_array(&scratch, value_id, linear->node_count),
        .use_counts = count_uses(&scratch, linear),
        .has_absorbed = arena_array(&scratch, bool, linear->node_count),
        .constants = {&scratch, .key_size = sizeof(gcn_constant)},
    };
    self.emitter.pure.memory = &scratch;
    for_each_value (block, &linear->blocks) {
        for_each_value (phi, &block->phis) {
            self.values[phi->id] = emit_phi(&self.emitter, block, bank_for_phi(phi));
        }
    }
    load_lengths_of_arguments(&self);
    for_each_value (block, &linear->blocks) {
        self.emitter.block = block;
        for_each_node (node, block) {
            select_node(&self, node);
        }
        if (block->successors.count == 1) {
            supply_phis(&self, block, block->successors.items[0]);
        }
    }
    arena_release(&scratch);
    remove_unused_values(function);
    amdgcn_schedule(function);
}
