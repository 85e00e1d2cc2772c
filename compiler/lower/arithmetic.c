/* Java's arithmetic from the operations that vector machines have. Each expansion is exact for
 * every input, and has no branches. */
#include "compiler/ir/builder.h"
#include "compiler/lower/lower.h"
#include "compiler/optimise/passes.h"

#include <assert.h>
#include <math.h>

static ir_node *constant_like(const ir_builder *at, const ir_node *model, int64_t bits) {
    return ir_constant(at->function, model->type, bits);
}

/* All ones if negative, else zero. */
static ir_node *sign_of(ir_builder *at, ir_node *value) {
    return emit_with(at, IR_SHR, value, type_bits(value->type) - 1);
}

static ir_node *with_sign(ir_builder *at, ir_node *magnitude, ir_node *sign) {
    return emit_binary(at, IR_SUB, emit_binary(at, IR_XOR, magnitude, sign), sign);
}

/* Java orders -0.0 below 0.0, and gives NaN if either side is one. */
static ir_node *extreme(ir_builder *at, ir_operation operation, ir_node *left, ir_node *right) {
    bool is_min = operation == IR_MIN;
    ir_node *ordered = emit_select(at, emit_binary(at, IR_LT, left, right), is_min ? left : right,
                                   is_min ? right : left);
    if (!type_is_float(left->type)) {
        return ordered;
    }
    ir_node *merged =
        emit_binary(at, is_min ? IR_OR : IR_AND, emit_bitcast(at, left), emit_bitcast(at, right));
    ordered =
        emit_select(at, emit_binary(at, IR_EQ, left, right), emit_bitcast(at, merged), ordered);
    ir_node *dropped = is_min ? left : right; /* a NaN on the other side has come through */
    return emit_select(at, emit_binary(at, IR_EQ, dropped, dropped), ordered, dropped);
}

static ir_node *count_bits(ir_builder *at, ir_node *value) {
    ir_node *odd = emit_with(at, IR_AND, emit_with(at, IR_USHR, value, 1), 0x5555555555555555);
    ir_node *sums = emit_binary(at, IR_SUB, value, odd);
    ir_node *upper = emit_with(at, IR_AND, emit_with(at, IR_USHR, sums, 2), 0x3333333333333333);
    sums = emit_binary(at, IR_ADD, emit_with(at, IR_AND, sums, 0x3333333333333333), upper);
    for (unsigned distance = 4; distance < type_bits(value->type); distance *= 2) {
        sums = emit_binary(at, IR_ADD, sums, emit_with(at, IR_USHR, sums, distance));
        sums = distance == 4 ? emit_with(at, IR_AND, sums, 0x0f0f0f0f0f0f0f0f) : sums;
    }
    return emit_with(at, IR_AND, sums, 0x7f);
}

/* Both halves convert exactly, so the sum rounds only once. The low half becomes a double by
 * standing as the fraction of 2^52. */
static ir_node *long_to_double(ir_builder *at, ir_node *value) {
    ir_node *high = emit_convert(at, TYPE_I32, emit_with(at, IR_USHR, value, 32));
    ir_node *low =
        emit_with(at, IR_OR, emit_with(at, IR_AND, value, UINT32_MAX), 0x4330000000000000);
    return emit_binary(at, IR_ADD,
                       emit_with_float(at, IR_MUL, emit_convert(at, TYPE_F64, high), 0x1p32),
                       emit_with_float(at, IR_SUB, emit_bitcast(at, low), 0x1p52));
}

/* Past 53 bits, the low eleven collapse into one sticky bit, so that the double is exact. */
static ir_node *long_to_float(ir_builder *at, ir_node *value) {
    const int64_t low = 0x7ff;
    ir_node *carry = emit_with(at, IR_ADD, emit_with(at, IR_AND, value, low), low);
    ir_node *sticky = emit_with(at, IR_AND, emit_binary(at, IR_OR, value, carry), ~low);
    ir_node *is_exact = emit_with(at, IR_ULT, emit_with(at, IR_ADD, value, 1LL << 53), 1LL << 54);
    return emit_convert(at, TYPE_F32, long_to_double(at, emit_select(at, is_exact, value, sticky)));
}

/* The whole part of a double's magnitude, if that is below 2^64. */
static ir_node *whole_magnitude(ir_builder *at, ir_node *value) {
    ir_node *bits = emit_bitcast(at, value);
    ir_node *exponent = emit_with(at, IR_AND, emit_with(at, IR_USHR, bits, 52), 0x7ff);
    ir_node *digits = emit_with(at, IR_OR, emit_with(at, IR_SHL, bits, 11), INT64_MIN);
    ir_node *distance = emit_binary(at, IR_SUB, constant_like(at, bits, 1023 + 63), exponent);
    return emit_select(at, emit_with(at, IR_LT, distance, 64),
                       emit_binary(at, IR_USHR, digits, distance), constant_like(at, bits, 0));
}

static ir_node *float_to_integer(ir_builder *at, ir_type type, ir_node *value) {
    ir_node *result = NULL;
    if (type == TYPE_I32) {
        result = emit(at, IR_TRUNCATE, type, value, NULL, NULL);
    } else {
        value = emit_convert(at, TYPE_F64, value);
        result = with_sign(at, whole_magnitude(at, value), sign_of(at, emit_bitcast(at, value)));
    }
    double limit = type == TYPE_I32 ? 0x1p31 : 0x1p63;
    int64_t largest = type == TYPE_I32 ? INT32_MAX : INT64_MAX;
    result = emit_select(at, emit_with_float(at, IR_LT, value, limit), result,
                         constant_like(at, result, largest));
    result = emit_select(at, emit_with_float(at, IR_LE, value, -limit),
                         constant_like(at, result, -largest - 1), result);
    return emit_select(at, emit_binary(at, IR_EQ, value, value), result,
                       constant_like(at, result, 0));
}

static ir_node *convert(ir_builder *at, ir_type type, ir_node *value) {
    if (type_is_integer(type)) {
        return float_to_integer(at, type, value);
    }
    return type == TYPE_F64 ? long_to_double(at, value) : long_to_float(at, value);
}

/* The upper half of an unsigned product of longs, from four products of their halves. */
static ir_node *multiply_high(ir_builder *at, ir_node *value, uint64_t factor) {
    ir_node *low = emit_with(at, IR_AND, value, UINT32_MAX);
    ir_node *high = emit_with(at, IR_USHR, value, 32);
    int64_t factor_low = (uint32_t)factor;
    int64_t factor_high = (int64_t)(factor >> 32);
    ir_node *carry = emit_with(at, IR_USHR, emit_with(at, IR_MUL, low, factor_low), 32);
    ir_node *middle = emit_binary(at, IR_ADD, emit_with(at, IR_MUL, high, factor_low), carry);
    ir_node *other = emit_binary(at, IR_ADD, emit_with(at, IR_MUL, low, factor_high),
                                 emit_with(at, IR_AND, middle, UINT32_MAX));
    ir_node *top = emit_binary(at, IR_ADD, emit_with(at, IR_MUL, high, factor_high),
                               emit_with(at, IR_USHR, middle, 32));
    return emit_binary(at, IR_ADD, top, emit_with(at, IR_USHR, other, 32));
}

/* Granlund and Montgomery, "Division by Invariant Integers using Multiplication", section 5. A long
 * goes by its magnitude, which is at most 2^63. */
static ir_node *divide_by_constant(ir_builder *at, ir_node *dividend, int64_t divisor) {
    uint64_t magnitude = divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor;
    int bits = 64 - __builtin_clzll(magnitude - 1);
    ir_node *quotient = NULL;
    if ((magnitude & (magnitude - 1)) == 0) {
        ir_node *bias =
            emit_with(at, IR_USHR, sign_of(at, dividend), type_bits(dividend->type) - bits);
        quotient = emit_with(at, IR_SHR, emit_binary(at, IR_ADD, dividend, bias), bits);
    } else if (dividend->type == TYPE_I32) {
        int64_t multiplier = (int64_t)((1ULL << (31 + bits)) / magnitude + 1);
        quotient =
            emit_binary(at, IR_ADD, dividend, emit_with(at, IR_MUL_HIGH, dividend, multiplier));
        quotient = emit_binary(at, IR_SUB, emit_with(at, IR_SHR, quotient, bits - 1),
                               sign_of(at, dividend));
    } else {
        uint64_t multiplier = (uint64_t)(((unsigned __int128)1 << (63 + bits)) / magnitude + 1);
        ir_node *sign = sign_of(at, dividend);
        quotient = multiply_high(at, with_sign(at, dividend, sign), multiplier);
        quotient = with_sign(at, emit_with(at, IR_USHR, quotient, bits - 1), sign);
    }
    return divisor < 0 ? emit_negate(at, quotient) : quotient;
}

/* A double holds the quotient of two ints closely enough that it truncates to the right one. So
 * does a product with a reciprocal that is too large by more than both its rounding errors. That of
 * a uniform divisor is computed once, and often outside the loop. */
static ir_node *divide_ints(ir_builder *at, ir_node *dividend, ir_node *divisor) {
    ir_node *real = emit_convert(at, TYPE_F64, dividend);
    ir_node *unit = emit_convert(at, TYPE_F64, divisor);
    ir_node *over_one = ir_float_constant(at->function, TYPE_F64, 1 + 0x1p-50);
    real = is_uniform(divisor)
               ? emit_binary(at, IR_MUL, real, emit_binary(at, IR_DIV, over_one, unit))
               : emit_binary(at, IR_DIV, real, unit);
    return emit_select(at, emit_with(at, IR_EQ, divisor, -1), emit_negate(at, dividend),
                       emit(at, IR_TRUNCATE, TYPE_I32, real, NULL, NULL));
}

/* On magnitudes, with a reciprocal made too small by more than all its rounding errors. The first
 * estimate is then short by a part in 2^49 at most, and the second by no more than one. */
static ir_node *divide_longs(ir_builder *at, ir_node *dividend, ir_node *divisor) {
    ir_node *rest = with_sign(at, dividend, sign_of(at, dividend));
    ir_node *unit = with_sign(at, divisor, sign_of(at, divisor));
    ir_node *reciprocal =
        emit_binary(at, IR_DIV, ir_float_constant(at->function, TYPE_F64, 1 - 0x1p-50),
                    long_to_double(at, divisor));
    ir_node *quotient = constant_like(at, rest, 0);
    for (int round = 0; round < 2; round++) {
        ir_node *part =
            whole_magnitude(at, emit_binary(at, IR_MUL, long_to_double(at, rest), reciprocal));
        quotient = emit_binary(at, IR_ADD, quotient, part);
        rest = emit_binary(at, IR_SUB, rest, emit_binary(at, IR_MUL, part, unit));
    }
    quotient = emit_select(at, emit_binary(at, IR_ULT, rest, unit), quotient,
                           emit_with(at, IR_ADD, quotient, 1));
    return with_sign(at, quotient, sign_of(at, emit_binary(at, IR_XOR, dividend, divisor)));
}

/* Tuckerman's test: s is the nearest root of x if s * previous(s) < x <= s * next(s). A fused
 * multiply-add gets both signs right, once a tiny x has been scaled clear of the denormals. */
static ir_node *square_root(ir_builder *at, ir_node *value) {
    bool wide = type_is_wide(value->type);
    double scale = wide ? 0x1p128 : 0x1p32;
    ir_node *is_tiny = emit_with_float(at, IR_LT, value, wide ? 0x1p-767 : 0x1p-96);
    ir_node *square =
        emit_select(at, is_tiny, emit_with_float(at, IR_MUL, value, scale * scale), value);
    ir_node *near = emit_unary(at, IR_NEAR_SQRT, square);
    ir_node *root = near;
    for (int step = -1; step <= 1; step += 2) {
        ir_node *neighbour = emit_bitcast(at, emit_with(at, IR_ADD, emit_bitcast(at, near), step));
        ir_node *excess = emit(at, IR_FMA, value->type, emit_negate(at, neighbour), near, square);
        ir_node *zero = constant_like(at, value, 0);
        ir_node *is_nearer =
            step < 0 ? emit_binary(at, IR_LE, excess, zero) : emit_binary(at, IR_LT, zero, excess);
        root = emit_select(at, is_nearer, neighbour, root);
    }
    root = emit_select(at, is_tiny, emit_with_float(at, IR_MUL, root, 1 / scale), root);
    if (!wide) {
        return root; /* the estimate is exact at zero and infinity, and both tests are then false */
    }
    ir_node *is_own_root = emit_binary(at, IR_OR, emit_with_float(at, IR_EQ, value, 0),
                                       emit_with_float(at, IR_EQ, value, INFINITY));
    return emit_select(at, is_own_root, value, root);
}

static ir_node *expand(ir_builder *at, const ir_node *node) {
    ir_node *left = input(node, 0);
    ir_node *right = vector_last(&node->inputs);
    switch (node->operation) {
    case IR_MIN:
    case IR_MAX:
        return extreme(at, node->operation, left, right);
    case IR_BIT_COUNT:
        return count_bits(at, left);
    case IR_SQRT:
        return square_root(at, left);
    case IR_CONVERT:
        return convert(at, node->type, left);
    case IR_DIV:
        return node->type == TYPE_I32 ? divide_ints(at, left, right)
                                      : divide_longs(at, left, right);
    default:
        assert(!"every target has an instruction for this operation");
        return NULL;
    }
}

static bool divides_by_constant(const ir_node *node) {
    return node->operation == IR_DIV && type_is_integer(node->type) &&
           is_constant(input(node, 1)) &&
           (input(node, 1)->immediate < -1 || input(node, 1)->immediate > 1);
}

/* Of a division by a constant. A target that has such a product does better than four halves. */
static bool needs_long_product(const ir_node *node) {
    uint64_t divisor = (uint64_t)input(node, 1)->immediate;
    return node->type == TYPE_I64 && __builtin_popcountll(divisor) > 1 &&
           __builtin_popcountll(-divisor) > 1;
}

void lower_arithmetic(ir_function *function, bool (*has_instruction)(const ir_node *node)) {
    for_each_value (block, &function->blocks) {
        ir_builder at = {function, block, NULL};
        node_vector nodes = ir_take_nodes(block);
        for_each_value (node, &nodes) {
            if (divides_by_constant(node) && !(needs_long_product(node) && has_instruction(node))) {
                node->replacement =
                    divide_by_constant(&at, input(node, 0), input(node, 1)->immediate);
            }
            if (!node->replacement && !has_instruction(node)) {
                node->replacement = expand(&at, node);
            }
            if (!node->replacement) {
                ir_append(function, block, node);
            }
        }
    }
    remove_dead_code(function);
}
