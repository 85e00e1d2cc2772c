/* Constants, and the conversions between the forms of a value. */
#include "compiler/x86/launch.h"
#include "compiler/x86/selector.h"

machine_instruction constrained(machine_instruction instruction) {
    const x86_form *form = &x86_forms[instruction.opcode];
    const char *spec = form->operands;
    unsigned source = 0;
    if (form->flags & TWO_ADDRESS) {
        instruction.flags |= INSTRUCTION_TWO_ADDRESS;
        instruction.memory_uses = 1 << source++; /* it is copied before the instruction */
    }
    bool is_test = instruction.opcode == X86_CMP || instruction.opcode == X86_CMP_IMMEDIATE ||
                   instruction.opcode == X86_TEST || instruction.opcode == X86_VTESTPS;
    for (spec = is_test ? spec : next_operand(spec); *spec; spec = next_operand(spec), source++) {
        if (*spec == 'm' && !instruction.uses[USE_BASE]) {
            instruction.memory_uses |= 1 << source;
        }
    }
    return instruction;
}

static const x86_constant *constant_of(const selector *self, value_id value) {
    return value_of(self->emitter.function, value)->constant;
}

static value_id emit_pure(selector *self, unsigned bank, machine_instruction instruction) {
    instruction.flags |= INSTRUCTION_PURE;
    return emit_value(&self->emitter, bank, instruction);
}

value_id vector_op(selector *self, x86_opcode opcode, value_id first, value_id second,
                   int32_t immediate) {
    machine_instruction instruction = {
        .opcode = opcode, .uses = {first, second}, .immediate = immediate};
    /* Only the second source can come from memory, and older values are likelier to be there. */
    if ((x86_forms[opcode].flags & COMMUTES) && !constant_of(self, second) &&
        (constant_of(self, first) || first < second)) {
        instruction.uses[0] = second;
        instruction.uses[1] = first;
    }
    return emit_pure(self, BANK_VECTOR, constrained(instruction));
}

parts each_part(selector *self, x86_opcode opcode, parts first, parts second, int32_t immediate) {
    for (uint32_t i = 0; i < first.count; i++) {
        first.at[i] = vector_op(self, opcode, first.at[i], second.at[i], immediate);
    }
    return first;
}

parts ternary(selector *self, x86_opcode opcode, parts first, parts second, parts third) {
    for (uint32_t i = 0; i < first.count; i++) {
        machine_instruction instruction = {.opcode = opcode,
                                           .uses = {first.at[i], second.at[i], third.at[i]}};
        first.at[i] = emit_pure(self, BANK_VECTOR, constrained(instruction));
    }
    return first;
}

machine_instruction scalar_instruction(selector *self, x86_opcode opcode, bool wide, value_id first,
                                       value_id second) {
    static const x86_opcode immediate_forms[X86_INSTRUCTION_COUNT] = {
        [X86_ADD] = X86_ADD_IMMEDIATE,   [X86_SUB] = X86_SUB_IMMEDIATE,
        [X86_AND] = X86_AND_IMMEDIATE,   [X86_OR] = X86_OR_IMMEDIATE,
        [X86_XOR] = X86_XOR_IMMEDIATE,   [X86_CMP] = X86_CMP_IMMEDIATE,
        [X86_IMUL] = X86_IMUL_IMMEDIATE, [X86_SHLX] = X86_SHL_IMMEDIATE,
        [X86_SHRX] = X86_SHR_IMMEDIATE,  [X86_SARX] = X86_SAR_IMMEDIATE,
    };
    machine_instruction instruction = {
        .opcode = opcode, .uses = {first, second}, .bytes = wide ? 8 : 4};
    const x86_constant *constant = constant_of(self, second);
    if (immediate_forms[opcode] && constant && constant->kind == CONSTANT_SCALAR &&
        constant->words[0] == (int32_t)constant->words[0]) {
        instruction.opcode = immediate_forms[opcode];
        instruction.uses[1] = 0;
        instruction.immediate = (int32_t)constant->words[0];
    }
    return constrained(instruction);
}

value_id scalar_op(selector *self, x86_opcode opcode, bool wide, value_id first, value_id second) {
    return emit_pure(self, BANK_SCALAR, scalar_instruction(self, opcode, wide, first, second));
}

static value_id intern(selector *self, x86_constant constant) {
    unsigned bank = constant.kind == CONSTANT_VECTOR ? BANK_VECTOR : BANK_SCALAR;
    return constant_value(self->emitter.function, &self->constants, bank, &constant);
}

value_id scalar_constant(selector *self, int64_t value) {
    return intern(self, (x86_constant){CONSTANT_SCALAR, .words = {value}});
}

value_id launch_field(selector *self, size_t offset) {
    return intern(self, (x86_constant){CONSTANT_IN_LAUNCH, .words = {(int64_t)offset}});
}

value_id vector_constant(selector *self, const void *bytes) {
    x86_constant constant = {.kind = CONSTANT_VECTOR};
    memcpy(constant.words, bytes, sizeof constant.words);
    return intern(self, constant);
}

parts repeat(const selector *self, bool wide, value_id part) {
    parts repeated = {.count = part_count(self, wide)};
    for (uint32_t i = 0; i < MAX_PARTS; i++) {
        repeated.at[i] = part;
    }
    return repeated;
}

parts splat(selector *self, bool wide, int64_t bits) {
    uint64_t word = wide ? (uint64_t)bits : (uint32_t)bits * 0x100000001ULL;
    return repeat(self, wide, vector_constant(self, (uint64_t[]){word, word, word, word}));
}

static value_id leaf_as_scalar(selector *self, const ir_node *leaf) {
    switch (leaf->operation) {
    case IR_ARGUMENT:
        return launch_field(self,
                            offsetof(x86_launch, arguments) + leaf->immediate * sizeof(uint64_t));
    case IR_ITEM_Y:
        return launch_field(self, offsetof(x86_launch, y));
    case IR_RANGE_START:
        return launch_field(self, offsetof(x86_launch, next));
    case IR_RANGE_END:
        return launch_field(self, offsetof(x86_launch, end));
    default:
        return scalar_constant(self, leaf->immediate); /* zero, for the lane and the undefined */
    }
}

value_id as_scalar(selector *self, const ir_node *node) {
    const selected *known = &self->nodes[node->id];
    if (node_has(node, IS_LEAF)) {
        return leaf_as_scalar(self, node);
    }
    if (known->scalar) {
        return known->scalar;
    }
    if (node->type == TYPE_BOOL) {
        machine_instruction truth = {.opcode = X86_CONDITION, .condition = test_truth(self, node)};
        return emit_value(&self->emitter, BANK_SCALAR, truth);
    }
    return scalar_op(self, type_is_wide(node->type) ? X86_VMOVQ_OUT : X86_VMOVD_OUT, false,
                     known->vector.at[0], 0);
}

static parts broadcast(selector *self, bool wide, value_id scalar) {
    const x86_constant *constant = constant_of(self, scalar);
    if (constant && constant->kind == CONSTANT_SCALAR) {
        return splat(self, wide, constant->words[0]);
    }
    value_id low = vector_op(self, wide ? X86_VMOVQ_IN : X86_VMOVD_IN, scalar, 0, 0);
    return repeat(self, wide,
                  vector_op(self, wide ? X86_VPBROADCASTQ : X86_VPBROADCASTD, low, 0, 0));
}

static parts lane_multiples(selector *self, int32_t stride) {
    parts multiples = {.count = part_count(self, false)};
    for (uint32_t part = 0; part < multiples.count; part++) {
        uint32_t lanes[8];
        for (uint32_t lane = 0; lane < COUNT_OF(lanes); lane++) {
            lanes[lane] = (part * 8 + lane) * (uint32_t)stride;
        }
        multiples.at[part] = vector_constant(self, lanes);
    }
    return multiples;
}

parts as_vector(selector *self, const ir_node *node) {
    if (node->type == TYPE_BOOL) {
        return as_mask(self, node, false);
    }
    if (self->nodes[node->id].vector.count) {
        return self->nodes[node->id].vector;
    }
    if (node->operation == IR_LANE) {
        return lane_multiples(self, 1);
    }
    parts first = broadcast(self, type_is_wide(node->type), as_scalar(self, node));
    int32_t stride = node->shape.stride;
    return stride ? each_part(self, X86_VPADDD, first, lane_multiples(self, stride), 0) : first;
}

bool is_wide_mask(const selector *self, const ir_node *node) {
    return self->nodes[node->id].vector.count == part_count(self, true);
}

parts as_mask(selector *self, const ir_node *node, bool wide) {
    parts known = self->nodes[node->id].vector;
    if (is_constant(node) || node->operation == IR_UNDEFINED) {
        return splat(self, wide, -node->immediate);
    }
    if (known.count == 0) {
        value_id ones = scalar_op(self, X86_NEG, false, as_scalar(self, node), 0);
        return repeat(self, wide, broadcast(self, false, ones).at[0]);
    }
    if (is_uniform(node)) {
        return repeat(self, wide, known.at[0]);
    }
    if (is_wide_mask(self, node) == wide) {
        return known;
    }
    return wide ? widen(self, X86_VPMOVSXDQ, known) : keep_halves(self, known, false);
}

value_id as_lane_bits(selector *self, const ir_node *mask) {
    if (is_constant(mask)) {
        return scalar_constant(self, mask->immediate ? (1LL << self->source->lanes) - 1 : 0);
    }
    parts lanes = as_mask(self, mask, false);
    value_id bits = scalar_op(self, X86_VMOVMSKPS, false, lanes.at[0], 0);
    for (uint32_t i = 1; i < lanes.count; i++) {
        value_id more = scalar_op(self, X86_VMOVMSKPS, false, lanes.at[i], 0);
        more = scalar_op(self, X86_SHLX, false, more, scalar_constant(self, 8LL * i));
        bits = scalar_op(self, X86_OR, false, bits, more);
    }
    return bits;
}

parts widen(selector *self, x86_opcode opcode, parts narrow) {
    parts wide = {.count = part_count(self, true)};
    for (uint32_t i = 0; i < wide.count; i++) {
        value_id half = narrow.at[i / 2];
        half = i % 2 ? vector_op(self, X86_VEXTRACTI128, half, 0, 1) : half;
        wide.at[i] = opcode ? vector_op(self, opcode, half, 0, 0) : half;
    }
    return wide;
}

/* With one lane, a wide value has one part where two are needed. */
static parts paired(parts wide) {
    return wide.count == 1 ? (parts){2, {wide.at[0], wide.at[0]}} : wide;
}

parts join_halves(selector *self, parts halves) {
    halves = paired(halves);
    parts joined = {.count = halves.count / 2};
    for (size_t i = 0; i < joined.count; i++) {
        joined.at[i] = vector_op(self, X86_VINSERTI128, halves.at[2 * i], halves.at[2 * i + 1], 1);
    }
    return joined;
}

parts keep_halves(selector *self, parts wide, bool high) {
    const int32_t even_words = 0x88;
    const int32_t odd_words = 0xdd;
    const int32_t swap_middle_quarters = 0xd8;
    wide = paired(wide);
    parts narrow = {.count = wide.count / 2};
    for (size_t i = 0; i < narrow.count; i++) {
        value_id packed = vector_op(self, X86_VSHUFPS, wide.at[2 * i], wide.at[2 * i + 1],
                                    high ? odd_words : even_words);
        narrow.at[i] = vector_op(self, X86_VPERMQ, packed, 0, swap_middle_quarters);
    }
    return narrow;
}
