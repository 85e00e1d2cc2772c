/* Pure nodes: on the scalar unit if it has the operation and the lanes agree, else on the vector
 * unit. */
#include "compiler/amdgcn/selector.h"

#include <assert.h>
#include <math.h>

/* The instruction for each kind of operand, where it takes only one. */
typedef struct direct_row {
    gcn_opcode scalar;
    gcn_opcode mask;
    gcn_opcode i32;
    gcn_opcode i64;
    gcn_opcode f32;
    gcn_opcode f64;
} direct_row;

static const direct_row direct[IR_OPERATION_COUNT] = {
    [IR_ADD] = {S_ADD_U32, .i32 = V_ADD_U32, .f32 = V_ADD_F32, V_ADD_F64},
    [IR_SUB] = {S_SUB_U32, .i32 = V_SUB_U32},
    [IR_MUL] = {S_MUL_I32, .i32 = V_MUL_LO_U32, .f32 = V_MUL_F32, V_MUL_F64},
    [IR_MUL_HIGH] = {S_MUL_HI_I32, .i32 = V_MUL_HI_I32},
    [IR_MIN] = {S_MIN_I32, .i32 = V_MIN_I32},
    [IR_MAX] = {S_MAX_I32, .i32 = V_MAX_I32},
    [IR_AND] = {S_AND_B32, S_AND_B64, .i32 = V_AND_B32},
    [IR_OR] = {S_OR_B32, S_OR_B64, .i32 = V_OR_B32},
    [IR_XOR] = {S_XOR_B32, S_XOR_B64, .i32 = V_XOR_B32},
    [IR_NOT] = {.mask = S_NOT_B64},
    [IR_SHL] = {S_LSHL_B32, .i32 = V_LSHLREV_B32, V_LSHLREV_B64},
    [IR_SHR] = {S_ASHR_I32, .i32 = V_ASHRREV_I32, V_ASHRREV_I64},
    [IR_USHR] = {S_LSHR_B32, .i32 = V_LSHRREV_B32, V_LSHRREV_B64},
    [IR_BIT_COUNT] = {.scalar = S_BCNT1_I32_B32},
    [IR_NEAR_SQRT] = {.f32 = V_SQRT_F32},
    [IR_FLOOR] = {.f32 = V_FLOOR_F32, V_FLOOR_F64},
    [IR_CEIL] = {.f32 = V_CEIL_F32, V_CEIL_F64},
    [IR_RINT] = {.f32 = V_RNDNE_F32, V_RNDNE_F64},
    [IR_FMA] = {.f32 = V_FMA_F32, V_FMA_F64},
    [IR_EQ] = {S_CMP_EQ_U32, GCN_NONE, V_CMP_EQ_U32, V_CMP_EQ_U64, V_CMP_EQ_F32, V_CMP_EQ_F64},
    [IR_LT] = {S_CMP_LT_I32, GCN_NONE, V_CMP_LT_I32, V_CMP_LT_I64, V_CMP_LT_F32, V_CMP_LT_F64},
    [IR_LE] = {.f32 = V_CMP_LE_F32, V_CMP_LE_F64},
    [IR_ULT] = {S_CMP_LT_U32, .i32 = V_CMP_LT_U32, V_CMP_LT_U64},
};

/* The comparisons that are true where those are false. */
static const direct_row opposite[IR_OPERATION_COUNT] = {
    [IR_EQ] = {.i32 = V_CMP_NE_U32, V_CMP_NE_U64, V_CMP_NEQ_F32, V_CMP_NEQ_F64},
    [IR_LT] = {.i32 = V_CMP_GE_I32, V_CMP_GE_I64, V_CMP_NLT_F32, V_CMP_NLT_F64},
    [IR_LE] = {.f32 = V_CMP_NLE_F32, V_CMP_NLE_F64},
    [IR_ULT] = {.i32 = V_CMP_GE_U32, V_CMP_GE_U64},
};

static gcn_opcode column_of(const direct_row *row, ir_type type) {
    if (type_is_float(type)) {
        return type_is_wide(type) ? row->f64 : row->f32;
    }
    return type_is_wide(type) ? row->i64 : row->i32;
}

static gcn_opcode vector_opcode(ir_operation operation, ir_type type) {
    return column_of(&direct[operation], type);
}

/* Whether the node is a vector comparison that only `user` needs. */
static bool is_own_comparison(const gcn_selector *self, const ir_node *user, const ir_node *node) {
    return (opposite[node->operation].i32 || opposite[node->operation].f32) &&
           input(node, 0)->type != TYPE_BOOL && self->values[node->id] &&
           can_absorb(self, user, node);
}

static machine_instruction compare_lanes(gcn_selector *self, const direct_row *rows,
                                         const ir_node *node) {
    source left = operand_for(self, input(node, 0));
    return legal_vector(self, column_of(&rows[node->operation], input(node, 0)->type), left,
                        operand_for(self, input(node, 1)), NO_SOURCE);
}

static void set_scc(gcn_selector *self, gcn_opcode opcode, source first, source second) {
    machine_instruction compare = legal_scalar(self, opcode, first, second);
    compare.flags = 0;
    emit_effect(&self->emitter, compare);
}

bool test_in_scc(gcn_selector *self, const ir_node *node) {
    if (self->values[node->id] || node_has(node, IS_LEAF) || node->operation == IR_ANY) {
        source mask = lanes_of(self, node->operation == IR_ANY ? input(node, 0) : node);
        set_scc(self, S_CMP_LG_U64, mask, constant_bits(self, true, 0));
        return true;
    }
    if (node->operation == IR_NOT) {
        return !test_in_scc(self, input(node, 0));
    }
    source left = scalar_of(self, input(node, 0));
    set_scc(self, direct[node->operation].scalar, left, scalar_of(self, input(node, 1)));
    return true;
}

/* Goes down to the node's input, if it has this operation and only `*user` needs it. */
static bool look_through(const gcn_selector *self, const ir_node **user, ir_operation operation) {
    const ir_node *node = input(*user, 0);
    bool matches = node->operation == operation && can_absorb(self, *user, node);
    *user = matches ? node : *user;
    return matches;
}

gcn_condition test_for_branch(gcn_selector *self, const ir_node *exit) {
    const ir_node *user = exit;
    bool wants_none = look_through(self, &user, IR_NOT);
    bool is_opposite = look_through(self, &user, IR_ANY) && look_through(self, &user, IR_NOT);
    if (!is_own_comparison(self, user, input(user, 0))) {
        return test_in_scc(self, input(exit, 0)) ? IF_SCC_SET : IF_SCC_CLEAR;
    }
    machine_instruction compare =
        compare_lanes(self, is_opposite ? opposite : direct, input(user, 0));
    compare.flags = 0;
    emit_effect(&self->emitter, compare);
    return wants_none ? IF_VCC_EMPTY : IF_VCC_NOT_EMPTY;
}

static bool is_word(ir_type type) {
    return type == TYPE_I32 || type == TYPE_REF;
}

static source choose_scalar(gcn_selector *self, const ir_node *node) {
    source if_true = scalar_of(self, input(node, 1));
    source if_false = scalar_of(self, input(node, 2));
    bool truth = test_in_scc(self, input(node, 0));
    machine_instruction choice =
        legal_scalar(self, S_CSELECT_B32, truth ? if_true : if_false, truth ? if_false : if_true);
    choice.flags = 0;
    return emit_result(self, choice);
}

static source select_word(gcn_selector *self, const ir_node *node) {
    source first = scalar_of(self, input(node, 0));
    const ir_node *last = vector_last(&node->inputs);
    if (node->operation == IR_FIRST_LANE || node->operation == IR_ADDRESS ||
        (node->operation == IR_ADD && last->operation == IR_LANE)) {
        return first;
    }
    return scalar2(self, direct[node->operation].scalar, first, scalar_of(self, last));
}

static source and_not(gcn_selector *self, const ir_node *kept, const ir_node *removed) {
    source first = lanes_of(self, kept);
    return scalar2(self, S_ANDN2_B64, first, lanes_of(self, removed));
}

static source combine_masks(gcn_selector *self, const ir_node *node) {
    const ir_node *left = input(node, 0);
    const ir_node *right = vector_last(&node->inputs);
    if (node->operation == IR_SELECT) {
        source kept = lanes_of(self, input(node, 1));
        kept = scalar2(self, S_AND_B64, kept, lanes_of(self, left));
        return scalar2(self, S_OR_B64, kept, and_not(self, right, left));
    }
    if (node->operation == IR_NOT && is_own_comparison(self, node, left)) {
        return emit_result(self, compare_lanes(self, opposite, left));
    }
    if (node->operation == IR_AND && (left->operation == IR_NOT || right->operation == IR_NOT)) {
        return left->operation == IR_NOT ? and_not(self, right, input(left, 0))
                                         : and_not(self, left, input(right, 0));
    }
    source first = lanes_of(self, left);
    return scalar2(self, direct[node->operation].mask, first,
                   right == left ? first : lanes_of(self, right));
}

static source fused(gcn_selector *self, ir_type type, source left, source right, source addend) {
    return vector3(self, vector_opcode(IR_FMA, type), left, right, addend);
}

static source in_order(gcn_selector *self, gcn_opcode opcode, source first, source second,
                       source third) {
    machine_instruction instruction = legal_vector(self, opcode, first, second, third);
    instruction.flags = 0;
    return emit_result(self, instruction);
}

/* The hardware's recipe: scale both numbers clear of overflow and denormals, refine the reciprocal
 * and the quotient by Newton's method, then undo the scaling, which vcc remembers, in the last
 * fused step, and put in the special cases. */
static source divide(gcn_selector *self, ir_type type, source dividend, source divisor) {
    bool wide = type_is_wide(type);
    gcn_opcode scale = wide ? V_DIV_SCALE_F64 : V_DIV_SCALE_F32;
    source one = constant_bits(self, wide, wide ? 0x3ff0000000000000 : 0x3f800000);
    source bottom = vector3(self, scale, divisor, divisor, dividend);
    source reciprocal = vector2(self, wide ? V_RCP_F64 : V_RCP_F32, bottom, NO_SOURCE);
    source top = in_order(self, scale, dividend, divisor, dividend);
    for (int step = 0; step <= wide; step++) {
        reciprocal = fused(self, type, fused(self, type, negated(bottom), reciprocal, one),
                           reciprocal, reciprocal);
    }
    source quotient = vector2(self, vector_opcode(IR_MUL, type), top, reciprocal);
    if (!wide) {
        quotient = fused(self, type, fused(self, type, negated(bottom), quotient, top), reciprocal,
                         quotient);
    }
    source rest = fused(self, type, negated(bottom), quotient, top);
    quotient = in_order(self, wide ? V_DIV_FMAS_F64 : V_DIV_FMAS_F32, rest, reciprocal, quotient);
    return vector3(self, wide ? V_DIV_FIXUP_F64 : V_DIV_FIXUP_F32, quotient, divisor, dividend);
}

/* The hardware's estimate has about half a float's bits to spare. One step of Goldschmidt's method
 * and one of Newton's make up the rest. */
static source near_root_of_double(gcn_selector *self, source square) {
    source half = constant_bits(self, true, 0x3fe0000000000000);
    source estimate = vector2(self, V_RSQ_F64, square, NO_SOURCE);
    source root = vector2(self, V_MUL_F64, square, estimate);
    source slope = vector2(self, V_MUL_F64, estimate, half);
    source error = fused(self, TYPE_F64, negated(slope), root, half);
    root = fused(self, TYPE_F64, root, error, root);
    slope = fused(self, TYPE_F64, slope, error, slope);
    return fused(self, TYPE_F64, fused(self, TYPE_F64, negated(root), root, square), slope, root);
}

source multiply_longs(gcn_selector *self, source left, source right) {
    source low = vector3(self, V_MAD_U64_U32, left, right, constant_bits(self, true, 0));
    source cross = vector2(self, V_MUL_LO_U32, high_half(left), right);
    source other_cross = vector2(self, V_MUL_LO_U32, left, high_half(right));
    return pair_sequence(self, GCN_PAIR, low,
                         vector3(self, V_ADD3_U32, high_half(low), cross, other_cross));
}

static source convert(gcn_selector *self, ir_type to, ir_type from, source value) {
    static const gcn_opcode opcodes[TYPE_COUNT][TYPE_COUNT] = {
        [TYPE_I32] = {[TYPE_F32] = V_CVT_F32_I32, [TYPE_F64] = V_CVT_F64_I32},
        [TYPE_I64] = {[TYPE_I32] = V_MOV_B32},
        [TYPE_F32] = {[TYPE_I32] = V_CVT_I32_F32, [TYPE_F64] = V_CVT_F64_F32},
        [TYPE_F64] = {[TYPE_I32] = V_CVT_I32_F64, [TYPE_F32] = V_CVT_F32_F64},
    };
    if (to == TYPE_I64) {
        return pair_sequence(self, GCN_PAIR, value,
                             vector2(self, V_ASHRREV_I32, constant_bits(self, false, 31), value));
    }
    return vector2(self, opcodes[from][to], value, NO_SOURCE);
}

static source bitwise(gcn_selector *self, gcn_opcode opcode, bool wide, source first, source second,
                      source third) {
    return wide ? both_halves(self, opcode, first, second, third)
                : vector3(self, opcode, first, second, third);
}

/* The low half of a long that shifts_high_half_down. */
static source shift_high_half(gcn_selector *self, const ir_node *shift) {
    source word = high_half(lanes_of(self, input(shift, 0)));
    return vector2(self, direct[shift->operation].i32,
                   constant_bits(self, false, input(shift, 1)->immediate & 31), word);
}

/* The hardware puts -0.0 below 0.0 as Java does, but passes over a NaN. */
static source extreme(gcn_selector *self, const ir_node *node, source left, source right) {
    static const gcn_opcode opcodes[2][2] = {{V_MIN_F32, V_MIN_F64}, {V_MAX_F32, V_MAX_F64}};
    bool wide = type_is_wide(node->type);
    bool is_number = is_constant(input(node, 1)) && !isnan(ir_float_value(input(node, 1)));
    source ordered =
        vector2(self, wide ? V_CMP_O_F64 : V_CMP_O_F32, left, is_number ? left : right);
    source chosen = vector2(self, opcodes[node->operation == IR_MAX][wide], left, right);
    source nan = is_number ? left : vector2(self, vector_opcode(IR_ADD, node->type), left, right);
    return bitwise(self, V_CNDMASK_B32, wide, nan, chosen, ordered);
}

static source compose(gcn_selector *self, const ir_node *node) {
    ir_type type = node->type;
    bool wide = type_is_wide(type);
    source left = lanes_of(self, input(node, 0));
    source right = node->inputs.count > 1 ? lanes_of(self, input(node, 1)) : NO_SOURCE;
    switch (node->operation) {
    case IR_ADD:
        return is_constant(input(node, 1)) && (int32_t)input(node, 1)->immediate == 0
                   ? both_halves(self, V_ADD_U32, left, right, NO_SOURCE)
                   : pair_sequence(self, GCN_ADD_PAIRS, left, right);
    case IR_SUB:
        if (!type_is_float(type)) {
            return pair_sequence(self, GCN_SUBTRACT_PAIRS, left, right);
        }
        left = operand_for(self, input(node, 0));
        return vector2(self, vector_opcode(IR_ADD, type), left,
                       negated(operand_for(self, input(node, 1))));
    case IR_MUL:
        return multiply_longs(self, left, right);
    case IR_DIV:
        return divide(self, type, left, right);
    case IR_MIN:
    case IR_MAX:
        return extreme(self, node, left, right);
    case IR_BIT_COUNT:
        return vector2(self, V_BCNT_U32_B32, left, constant_bits(self, false, 0));
    case IR_NEG:
        return bitwise(self, V_XOR_B32, wide, left,
                       constant_bits(self, wide, wide ? INT64_MIN : INT32_MIN), NO_SOURCE);
    case IR_ABS:
        return bitwise(self, V_AND_B32, wide, left,
                       constant_bits(self, wide, wide ? INT64_MAX : INT32_MAX), NO_SOURCE);
    case IR_NEAR_SQRT:
        return near_root_of_double(self, left);
    case IR_CONVERT:
    case IR_TRUNCATE:
        return type == TYPE_I32 && shifts_high_half_down(input(node, 0))
                   ? shift_high_half(self, input(node, 0))
                   : convert(self, type, input(node, 0)->type, operand_for(self, input(node, 0)));
    case IR_BITCAST:
    case IR_ADDRESS:
        return left;
    case IR_SELECT:
        return bitwise(self, V_CNDMASK_B32, wide, lanes_of(self, input(node, 2)), right, left);
    default:
        assert(node->operation >= IR_AND && node->operation <= IR_XOR);
        return both_halves(self, direct[node->operation].i32, left, right, NO_SOURCE);
    }
}

static source select_lanes(gcn_selector *self, const ir_node *node) {
    source both = node->type == TYPE_I32 ? select_fused(self, node) : NO_SOURCE;
    if (both.value) {
        return both;
    }
    gcn_opcode opcode = vector_opcode(node->operation, input(node, 0)->type);
    if (!opcode) {
        return compose(self, node);
    }
    source sources[3] = {NO_SOURCE, NO_SOURCE, NO_SOURCE};
    bool shifts =
        node->operation >= IR_SHL && node->operation <= IR_USHR; /* the count comes first */
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        sources[i ^ shifts] = operand_for(self, input(node, i));
    }
    return vector3(self, opcode, sources[0], sources[1], sources[2]);
}

value_id select_arithmetic(gcn_selector *self, const ir_node *node) {
    if (node->operation == IR_CANCELLED) {
        return 0;
    }
    ir_type from = input(node, 0)->type;
    bool is_shared = node->shape.kind != SHAPE_VARYING;
    if (is_shared && ir_operations[node->operation].signature[0] == 'b' &&
        (is_word(from) || from == TYPE_BOOL)) {
        return 0;
    }
    if (node->type == TYPE_BOOL && from == TYPE_BOOL) {
        return combine_masks(self, node).value;
    }
    if (is_shared && is_word(node->type) && node->operation == IR_SELECT) {
        return choose_scalar(self, node).value;
    }
    return (is_shared && is_word(node->type) && is_word(from) ? select_word(self, node)
                                                              : select_lanes(self, node))
        .value;
}
