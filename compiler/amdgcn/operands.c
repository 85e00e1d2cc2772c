/* Constants, the ways between the register files, and the rules for operands. */
#include "compiler/amdgcn/amdgcn.h"
#include "compiler/amdgcn/launch.h"
#include "compiler/amdgcn/selector.h"

#include <assert.h>

#include <ctype.h>

static unsigned bank_of(const gcn_selector *self, source operand) {
    return value_of(self->emitter.function, operand.value)->bank;
}

static source intern(gcn_selector *self, gcn_constant constant) {
    return plain(
        constant_value(self->emitter.function, &self->constants, constant.bank, &constant));
}

source constant_bits(gcn_selector *self, bool wide, int64_t bits) {
    return intern(self, (gcn_constant){GCN_BITS, wide ? BANK_SCALAR_PAIR : BANK_SCALAR,
                                       wide ? bits : (int32_t)bits});
}

source launch_value(gcn_selector *self, bool wide, size_t offset) {
    return intern(self, (gcn_constant){GCN_IN_LAUNCH, wide ? BANK_SCALAR_PAIR : BANK_SCALAR,
                                       (int64_t)offset});
}

source argument_field(gcn_selector *self, const ir_node *argument, bool wide, size_t offset) {
    return launch_value(self, wide, AMDGCN_LAUNCH_BYTES((size_t)argument->immediate) + offset);
}

static const int64_t *bits_of(const gcn_selector *self, source operand) {
    const gcn_constant *constant = value_of(self->emitter.function, operand.value)->constant;
    return constant && constant->kind == GCN_BITS ? &constant->value : NULL;
}

static source moved_to(gcn_selector *self, source constant, unsigned bank) {
    const int64_t *bits = bits_of(self, constant);
    assert(bits);
    constant.value = intern(self, (gcn_constant){GCN_BITS, bank, *bits}).value;
    return constant;
}

source emit_result(gcn_selector *self, machine_instruction instruction) {
    char result = gcn_forms[instruction.opcode].operands[0];
    bool is_pair = isupper(result) || instruction.bytes == 8;
    unsigned bank = tolower(result) == 'v' ? BANK_VECTOR : BANK_SCALAR;
    return plain(emit_value(&self->emitter, is_pair ? bank + BANK_SCALAR_PAIR : bank, instruction));
}

static machine_instruction with_sources(gcn_opcode opcode, const source *sources, unsigned count) {
    machine_instruction instruction = {.opcode = opcode, .flags = INSTRUCTION_PURE};
    for (unsigned i = 0; i < count; i++) {
        instruction.uses[i] = sources[i].value;
        instruction.immediate |= sources[i].modifiers << i;
    }
    return instruction;
}

source in_vector(gcn_selector *self, source value) {
    unsigned bank = bank_of(self, value);
    if (is_vector_bank(bank)) {
        return value;
    }
    if (bits_of(self, value)) {
        return moved_to(self, value, is_pair_bank(bank) ? BANK_VECTOR_PAIR : BANK_VECTOR);
    }
    machine_instruction copy = {.opcode = V_MOV_B32,
                                .uses = {value.value},
                                .flags = INSTRUCTION_PURE,
                                .bytes = is_pair_bank(bank) ? 8 : 0};
    return (source){emit_result(self, copy).value, value.modifiers};
}

typedef enum reading {
    READS_ONE_HALF,
    READS_BOTH_HALVES,
    READS_WHOLE
} reading;

static bool fits_inline(const gcn_selector *self, source operand, reading how) {
    const int64_t *bits = bits_of(self, operand);
    if (!bits || how == READS_WHOLE) {
        return bits && inline_code(*bits, true);
    }
    bool low = inline_code(*bits, false);
    bool high = inline_code(*bits >> 32, false);
    if (how == READS_BOTH_HALVES) {
        return low && high;
    }
    return operand.modifiers & TAKES_HIGH_HALF ? high : low;
}

/* `bus` is the scalar register that the instruction reads already, if any. */
static source legalise(gcn_selector *self, source operand, reading how, source *bus) {
    if (!operand.value || is_vector_bank(bank_of(self, operand))) {
        return operand;
    }
    if (fits_inline(self, operand, how)) {
        return moved_to(self, operand, BANK_COUNT);
    }
    if (!bus->value) {
        *bus = operand;
    }
    bool shares =
        bus->value == operand.value && !((bus->modifiers ^ operand.modifiers) & TAKES_HIGH_HALF);
    return shares ? operand : in_vector(self, operand);
}

/* Only the short encoding of an instruction has room for a literal, as the first of two sources. */
static bool takes_literal(const gcn_selector *self, const gcn_form *form, const source *sources,
                          unsigned position) {
    source other = sources[1 - position];
    return form->format == GCN_FORMAT_VOP3 && form->opcode >= FIRST_BINARY &&
           form->opcode < FIRST_UNARY && form->source_count == 2 &&
           (position == 0 || (form->flags & COMMUTES)) && bits_of(self, sources[position]) &&
           is_vector_bank(bank_of(self, other)) && !(other.modifiers & (IS_NEGATED | IS_ABSOLUTE));
}

static source as_literal(gcn_selector *self, source constant) {
    if (constant.modifiers & IS_NEGATED) {
        constant = constant_bits(self, false, *bits_of(self, constant) ^ INT32_MIN);
    }
    return moved_to(self, constant, BANK_COUNT);
}

/* From the last source back, since a mask is last and can be nowhere but in scalar registers. */
static machine_instruction legalise_all(gcn_selector *self, gcn_opcode opcode, source *sources,
                                        reading narrow) {
    const gcn_form *form = &gcn_forms[opcode];
    source bus = NO_SOURCE;
    for (unsigned i = form->source_count; i-- > 0;) {
        sources[i] =
            i < 2 && takes_literal(self, form, sources, i)
                ? as_literal(self, sources[i])
                : legalise(self, sources[i], is_wide_source(form, i) ? READS_WHOLE : narrow, &bus);
    }
    return with_sources(opcode, sources, form->source_count);
}

machine_instruction legal_vector(gcn_selector *self, gcn_opcode opcode, source first, source second,
                                 source third) {
    return legalise_all(self, opcode, (source[]){first, second, third}, READS_ONE_HALF);
}

source vector3(gcn_selector *self, gcn_opcode opcode, source first, source second, source third) {
    return emit_result(self, legal_vector(self, opcode, first, second, third));
}

source vector2(gcn_selector *self, gcn_opcode opcode, source first, source second) {
    return vector3(self, opcode, first, second, NO_SOURCE);
}

source both_halves(gcn_selector *self, gcn_opcode opcode, source first, source second,
                   source third) {
    machine_instruction instruction =
        legalise_all(self, opcode, (source[]){first, second, third}, READS_BOTH_HALVES);
    instruction.bytes = 8;
    instruction.flags |= INSTRUCTION_TWO_ADDRESS;
    return emit_result(self, instruction);
}

/* The carry takes the place of the one scalar source. */
source pair_sequence(gcn_selector *self, gcn_opcode opcode, source first, source second) {
    source sources[] = {first, second};
    for (size_t i = 0; i < COUNT_OF(sources) && opcode != GCN_PAIR; i++) {
        source carry = plain(UINT32_MAX);
        sources[i] = legalise(self, sources[i], READS_BOTH_HALVES, &carry);
    }
    machine_instruction sequence = with_sources(opcode, sources, COUNT_OF(sources));
    sequence.flags |= INSTRUCTION_TWO_ADDRESS;
    return plain(emit_value(&self->emitter, BANK_VECTOR_PAIR, sequence));
}

/* A scalar instruction has room for one 32-bit literal. */
machine_instruction legal_scalar(gcn_selector *self, gcn_opcode opcode, source first,
                                 source second) {
    const gcn_form *form = &gcn_forms[opcode];
    source sources[] = {first, second};
    bool has_room = true;
    unsigned count = form->source_count == 1 ? 1 : COUNT_OF(sources);
    for (unsigned i = 0; i < count; i++) {
        bool wide = is_wide_source(form, i);
        bool is_inline = fits_inline(self, sources[i], wide ? READS_WHOLE : READS_ONE_HALF);
        if (is_inline || (has_room && !wide && bits_of(self, sources[i]))) {
            sources[i] = moved_to(self, sources[i], BANK_COUNT);
            has_room &= is_inline;
        }
    }
    return with_sources(opcode, sources, count);
}

source scalar2(gcn_selector *self, gcn_opcode opcode, source first, source second) {
    return emit_result(self, legal_scalar(self, opcode, first, second));
}

static source first_x(gcn_selector *self) {
    source group = intern(self, (gcn_constant){GCN_PINNED, BANK_SCALAR, SGPR_GROUP_X});
    source before = scalar2(self, S_LSHL_B32, group,
                            constant_bits(self, false, __builtin_ctz(AMDGCN_WAVE_LANES)));
    return scalar2(self, S_ADD_U32, before,
                   launch_value(self, false, offsetof(gpu_launch, first_x)));
}

source own_lane(gcn_selector *self) {
    return intern(self, (gcn_constant){GCN_PINNED, BANK_VECTOR, REGISTER_V0 + VGPR_LANE});
}

static source own_row(gcn_selector *self) {
    source group = intern(self, (gcn_constant){GCN_PINNED, BANK_SCALAR, SGPR_GROUP_Y});
    return scalar2(self, S_ADD_U32, group,
                   launch_value(self, false, offsetof(gpu_launch, first_y)));
}

static source leaf_value(gcn_selector *self, const ir_node *leaf) {
    bool wide = type_is_wide(leaf->type);
    switch (leaf->operation) {
    case IR_ARGUMENT:
        return argument_field(self, leaf, wide, offsetof(amdgcn_argument, bits));
    case IR_RANGE_END:
        return launch_value(self, false, offsetof(gpu_launch, end_x));
    case IR_RANGE_START:
        return first_x(self);
    case IR_ITEM_Y:
        return own_row(self);
    default: /* zero, for the lane and the undefined */
        return leaf->type == TYPE_BOOL ? constant_bits(self, true, -leaf->immediate)
                                       : constant_bits(self, wide, leaf->immediate);
    }
}

static source own_value(gcn_selector *self, const ir_node *node) {
    return node_has(node, IS_LEAF) ? leaf_value(self, node) : plain(self->values[node->id]);
}

source scalar_of(gcn_selector *self, const ir_node *node) {
    source value = own_value(self, node);
    return is_vector_bank(bank_of(self, value))
               ? vector2(self, V_READFIRSTLANE_B32, value, NO_SOURCE)
               : value;
}

source lanes_of(gcn_selector *self, const ir_node *node) {
    source value = own_value(self, node);
    if (!value.value) {
        bool truth = test_in_scc(self, node);
        machine_instruction mask =
            legal_scalar(self, S_CSELECT_B64, constant_bits(self, true, -(int)truth),
                         constant_bits(self, true, -(int)!truth));
        mask.flags = 0;
        return emit_result(self, mask);
    }
    if (node->shape.kind != SHAPE_STRIDED) {
        return value;
    }
    source steps = own_lane(self);
    if (node->shape.stride != 1) {
        source stride = constant_bits(self, false, node->shape.stride);
        if (node->shape.stride >= MIN_INLINE_INT && node->shape.stride <= MAX_INLINE_INT) {
            return vector3(self, V_MAD_I32_I24, steps, stride, value);
        }
        steps = vector2(self, V_MUL_LO_U32, steps, stride);
    }
    return node->operation == IR_LANE ? steps : vector2(self, V_ADD_U32, value, steps);
}

source operand_for(gcn_selector *self, const ir_node *node) {
    bool is_negated = node->operation == IR_NEG;
    node = is_negated ? input(node, 0) : node;
    source operand;
    if (node->operation == IR_ABS && !node_has(input(node, 0), IS_LEAF)) {
        operand = (source){lanes_of(self, input(node, 0)).value, IS_ABSOLUTE};
    } else if (node->operation == IR_CONVERT && node->type == TYPE_I32 &&
               input(node, 0)->type == TYPE_I64 && node->block == self->emitter.block &&
               !shifts_high_half_down(input(node, 0))) {
        operand = lanes_of(self, input(node, 0));
    } else {
        operand = lanes_of(self, node);
    }
    return is_negated ? negated(operand) : operand;
}
