/* Varying values, and uniform ones that involve floating point. */
#include "compiler/x86/selector.h"

#include <assert.h>

/* The instruction for each type of operand, where it takes only one. */
typedef struct direct_row {
    x86_opcode i32;
    x86_opcode i64;
    x86_opcode f32;
    x86_opcode f64;
    int32_t immediate;
} direct_row;

enum {
    COMPARE_EQUAL = 0x00, /* all three are ordered and quiet */
    COMPARE_LESS = 0x11,
    COMPARE_LESS_OR_EQUAL = 0x12,
    ROUND_TO_EVEN = 0x08,
    ROUND_DOWN = 0x09,
    ROUND_UP = 0x0a,
    ODD_WORDS = 0xaa
};

static const direct_row direct[IR_OPERATION_COUNT] = {
    [IR_ADD] = {X86_VPADDD, X86_VPADDQ, X86_VADDPS, X86_VADDPD, 0},
    [IR_SUB] = {X86_VPSUBD, X86_VPSUBQ, X86_VSUBPS, X86_VSUBPD, 0},
    [IR_MUL] = {X86_VPMULLD, X86_NONE, X86_VMULPS, X86_VMULPD, 0},
    [IR_DIV] = {.f32 = X86_VDIVPS, X86_VDIVPD},
    [IR_MIN] = {.i32 = X86_VPMINSD},
    [IR_MAX] = {.i32 = X86_VPMAXSD},
    [IR_AND] = {.i32 = X86_VPAND, X86_VPAND},
    [IR_OR] = {.i32 = X86_VPOR, X86_VPOR},
    [IR_XOR] = {.i32 = X86_VPXOR, X86_VPXOR},
    [IR_SQRT] = {.f32 = X86_VSQRTPS, X86_VSQRTPD},
    [IR_FLOOR] = {.f32 = X86_VROUNDPS, X86_VROUNDPD, ROUND_DOWN},
    [IR_CEIL] = {.f32 = X86_VROUNDPS, X86_VROUNDPD, ROUND_UP},
    [IR_RINT] = {.f32 = X86_VROUNDPS, X86_VROUNDPD, ROUND_TO_EVEN},
    [IR_EQ] = {X86_VPCMPEQD, X86_VPCMPEQQ, X86_VCMPPS, X86_VCMPPD, COMPARE_EQUAL},
    [IR_LT] = {.f32 = X86_VCMPPS, X86_VCMPPD, COMPARE_LESS},
    [IR_LE] = {.f32 = X86_VCMPPS, X86_VCMPPD, COMPARE_LESS_OR_EQUAL},
};

static x86_opcode direct_opcode(const direct_row *row, ir_type type) {
    if (type_is_float(type)) {
        return type_is_wide(type) ? row->f64 : row->f32;
    }
    return type_is_wide(type) ? row->i64 : row->i32;
}

static parts binary(selector *self, x86_opcode opcode, parts left, parts right) {
    return each_part(self, opcode, left, right, 0);
}

static parts high_halves(selector *self, parts value) {
    return each_part(self, X86_VPSRLQ, value, NO_PARTS, 32);
}

static parts sign_bits(selector *self, bool wide) {
    return splat(self, wide, wide ? INT64_MIN : INT32_MIN);
}

static bool fits_unsigned_int(const ir_node *node) {
    const ir_node *last = node->inputs.count == 2 ? input(node, 1) : node;
    if (node->operation == IR_USHR) {
        return is_constant(last) && last->immediate >= 32 && last->immediate < 64;
    }
    return (node == last || node->operation == IR_AND) && is_constant(last) &&
           last->immediate == (uint32_t)last->immediate;
}

static bool fits_int(const ir_node *node) {
    return is_constant(node) ? node->immediate == (int32_t)node->immediate
                             : node->operation == IR_CONVERT && input(node, 0)->type == TYPE_I32;
}

/* AVX2 multiplies only halves. Those that are known to be zero are left out. */
static parts multiply_longs(selector *self, const ir_node *node, parts left, parts right) {
    if (fits_int(input(node, 0)) && fits_int(input(node, 1))) {
        return binary(self, X86_VPMULDQ, left, right);
    }
    parts middle = NO_PARTS;
    for (uint32_t side = 0; side < 2; side++) {
        if (!fits_unsigned_int(input(node, side))) {
            parts term = binary(self, X86_VPMULUDQ, high_halves(self, side ? right : left),
                                side ? left : right);
            middle = middle.count ? binary(self, X86_VPADDQ, middle, term) : term;
        }
    }
    parts low = binary(self, X86_VPMULUDQ, left, right);
    return middle.count
               ? binary(self, X86_VPADDQ, low, each_part(self, X86_VPSLLQ, middle, NO_PARTS, 32))
               : low;
}

static parts multiply_high(selector *self, parts left, parts right) {
    parts even = high_halves(self, binary(self, X86_VPMULDQ, left, right));
    parts moved = high_halves(self, left);
    parts odd = binary(self, X86_VPMULDQ, moved, high_halves(self, right));
    return each_part(self, X86_VPBLENDD, even, odd, ODD_WORDS);
}

static parts shift(selector *self, ir_operation operation, parts value, const ir_node *count) {
    static const x86_opcode by_constant[][2] = {
        {X86_VPSLLD, X86_VPSLLQ}, {X86_VPSRAD}, {X86_VPSRLD, X86_VPSRLQ}};
    static const x86_opcode by_lane[][2] = {
        {X86_VPSLLVD, X86_VPSLLVQ}, {X86_VPSRAVD}, {X86_VPSRLVD, X86_VPSRLVQ}};
    bool wide = type_is_wide(count->type);
    if (is_constant(count)) {
        return each_part(self, by_constant[operation - IR_SHL][wide], value, NO_PARTS,
                         (int32_t)count->immediate & 63);
    }
    return binary(self, by_lane[operation - IR_SHL][wide], value, as_vector(self, count));
}

/* AVX2 cannot shift a long's sign in. Flipping the shifted sign bit and subtracting it extends it.
 */
static parts shift_long_right(selector *self, parts value, const ir_node *count) {
    if (is_constant_of(count, 63)) {
        return binary(self, X86_VPCMPGTQ, splat(self, true, 0), value);
    }
    parts sign = shift(self, IR_USHR, sign_bits(self, true), count);
    return binary(self, X86_VPSUBQ,
                  binary(self, X86_VPXOR, shift(self, IR_USHR, value, count), sign), sign);
}

static parts compare_integers(selector *self, const ir_node *node, parts left, parts right) {
    bool wide = type_is_wide(input(node, 0)->type);
    if (node->operation == IR_ULT) {
        left = binary(self, X86_VPXOR, left, sign_bits(self, wide));
        right = binary(self, X86_VPXOR, right, sign_bits(self, wide));
    }
    return binary(self, wide ? X86_VPCMPGTQ : X86_VPCMPGTD, right, left);
}

static parts convert(selector *self, ir_type to, ir_type from, parts value) {
    static const x86_opcode opcodes[TYPE_COUNT][TYPE_COUNT] = {
        [TYPE_I32] =
            {[TYPE_I64] = X86_VPMOVSXDQ, [TYPE_F32] = X86_VCVTDQ2PS, [TYPE_F64] = X86_VCVTDQ2PD},
        [TYPE_F32] = {[TYPE_I32] = X86_VCVTTPS2DQ, [TYPE_F64] = X86_VCVTPS2PD},
        [TYPE_F64] = {[TYPE_I32] = X86_VCVTTPD2DQ, [TYPE_F32] = X86_VCVTPD2PS},
    };
    if (from == TYPE_I64) {
        return keep_halves(self, value, false);
    }
    if (type_is_wide(to)) {
        return widen(self, opcodes[from][to], value);
    }
    parts converted = binary(self, opcodes[from][to], value, NO_PARTS);
    return type_is_wide(from) ? join_halves(self, converted) : converted;
}

/* The first factor's register takes the result. The later value is likelier to end here, and a
 * constant has to be loaded anyway. */
static parts fused_multiply_add(selector *self, const ir_node *node) {
    const ir_node *first = input(node, 0);
    const ir_node *second = input(node, 1);
    const ir_node *addend = input(node, 2);
    x86_opcode opcode = X86_VFMADD213PS;
    if (first->operation == IR_NEG) {
        first = input(first, 0);
        opcode = X86_VFNMADD213PS;
    } else if (addend->operation == IR_NEG) {
        addend = input(addend, 0);
        opcode = X86_VFMSUB213PS;
    }
    parts left = as_vector(self, first);
    parts right = as_vector(self, second);
    bool swap = !is_constant(first) && (is_constant(second) || right.at[0] > left.at[0]);
    return ternary(self, opcode + type_is_wide(node->type), swap ? right : left,
                   swap ? left : right, as_vector(self, addend));
}

/* `if (test) count++` needs no blend, since a true lane of a mask is minus one. */
static parts add_where(selector *self, parts mask, const ir_node *sum) {
    bool wide = type_is_wide(sum->type);
    parts before = as_vector(self, input(sum, 0));
    if (is_constant_of(input(sum, 1), 1)) {
        return binary(self, wide ? X86_VPSUBQ : X86_VPSUBD, before, mask);
    }
    parts term = binary(self, X86_VPAND, mask, as_vector(self, input(sum, 1)));
    return binary(self, wide ? X86_VPADDQ : X86_VPADDD, before, term);
}

static parts blend(selector *self, const ir_node *node) {
    parts mask = as_mask(self, input(node, 0), type_is_wide(node->type));
    const ir_node *sum = input(node, 1);
    if (type_is_integer(node->type) && sum->operation == IR_ADD &&
        input(sum, 0) == input(node, 2)) {
        return add_where(self, mask, sum);
    }
    parts if_true = as_vector(self, input(node, 1));
    parts if_false = as_vector(self, input(node, 2));
    if (is_constant_of(input(node, 2), 0)) {
        return binary(self, X86_VPAND, mask, if_true);
    }
    if (is_constant_of(input(node, 1), 0)) {
        return binary(self, X86_VPANDN, mask, if_false);
    }
    return ternary(self, X86_VBLENDVPS, if_false, if_true, mask);
}

/* Masks stay wide for as long as all that they are made of is. */
static parts combine_masks(selector *self, const ir_node *node) {
    const ir_node *left = input(node, 0);
    const ir_node *right = vector_last(&node->inputs);
    bool wide = is_wide_mask(self, left) && is_wide_mask(self, right);
    x86_opcode opcode = direct[node->operation].i32;
    if (node->operation == IR_NOT) {
        return binary(self, X86_VPXOR, as_mask(self, left, wide), splat(self, wide, -1));
    }
    if (node->operation == IR_AND && (left->operation == IR_NOT || right->operation == IR_NOT)) {
        const ir_node *negated = left->operation == IR_NOT ? left : right;
        right = negated == left ? right : left;
        left = input(negated, 0);
        opcode = X86_VPANDN;
    }
    parts first = as_mask(self, left, wide);
    return binary(self, opcode, first, as_mask(self, right, wide));
}

/* `(int) (x >> n)` with n of 32 or more can shift half as many registers. */
static bool takes_high_half(const ir_node *conversion) {
    const ir_node *shifted = input(conversion, 0);
    return conversion->type == TYPE_I32 &&
           (shifted->operation == IR_SHR || shifted->operation == IR_USHR) &&
           is_constant(input(shifted, 1)) && input(shifted, 1)->immediate >= 32 &&
           input(shifted, 1)->immediate < 64;
}

static parts compose(selector *self, const ir_node *node, parts left, parts right) {
    bool wide = type_is_wide(node->type);
    switch (node->operation) {
    case IR_MUL:
        return multiply_longs(self, node, left, right);
    case IR_MUL_HIGH:
        return multiply_high(self, left, right);
    case IR_SHL:
    case IR_SHR:
    case IR_USHR:
        return node->operation == IR_SHR && wide
                   ? shift_long_right(self, left, input(node, 1))
                   : shift(self, node->operation, left, input(node, 1));
    case IR_NEG:
        return binary(self, X86_VPXOR, left, sign_bits(self, wide));
    case IR_ABS:
        return binary(self, X86_VPAND, left, splat(self, wide, wide ? INT64_MAX : INT32_MAX));
    case IR_FMA:
        return fused_multiply_add(self, node);
    case IR_CONVERT:
    case IR_TRUNCATE:
        if (takes_high_half(node)) {
            parts halves = keep_halves(self, as_vector(self, input(input(node, 0), 0)), true);
            int32_t count = (int32_t)input(input(node, 0), 1)->immediate - 32;
            x86_opcode opcode = input(node, 0)->operation == IR_SHR ? X86_VPSRAD : X86_VPSRLD;
            return count ? each_part(self, opcode, halves, NO_PARTS, count) : halves;
        }
        return convert(self, node->type, input(node, 0)->type, left);
    case IR_LT:
    case IR_ULT:
        return compare_integers(self, node, left, right);
    default:
        assert(node->operation == IR_BITCAST || node->operation == IR_ADDRESS);
        return left;
    }
}

parts select_vector(selector *self, const ir_node *node) {
    if (node->operation == IR_SELECT) {
        return blend(self, node);
    }
    ir_type type = input(node, 0)->type;
    if (type == TYPE_BOOL) {
        return combine_masks(self, node);
    }
    parts left = as_vector(self, input(node, 0));
    parts right = node->inputs.count > 1 ? as_vector(self, input(node, 1)) : NO_PARTS;
    const direct_row *row = &direct[node->operation];
    x86_opcode opcode = direct_opcode(row, type);
    return opcode ? each_part(self, opcode, left, right, row->immediate)
                  : compose(self, node, left, right);
}
