/* Constant evaluation. Floats are computed as doubles and rounded again, which is exact for the
 * basic operations because a double has more than twice a float's precision (Figueroa, 1995). */
#include "compiler/ir/fold.h"

#include <math.h>

static uint64_t zero_extended(const ir_node *constant) {
    return type_is_wide(constant->type) ? (uint64_t)constant->immediate
                                        : (uint32_t)constant->immediate;
}

static int64_t divide(int64_t dividend, int64_t divisor) {
    if (divisor == 0 || divisor == -1) {
        return (int64_t)((uint64_t)dividend * (uint64_t)divisor);
    }
    return dividend / divisor;
}

static bool evaluate_integer(const ir_node *node, int64_t *result) {
    const ir_node *first = input(node, 0);
    const ir_node *last = vector_last(&node->inputs);
    int64_t left = first->immediate;
    int64_t right = last->immediate;
    unsigned count = (unsigned)right & (type_bits(first->type) - 1);
    switch (node->operation) {
    case IR_ADD:
        *result = (int64_t)((uint64_t)left + (uint64_t)right);
        return true;
    case IR_SUB:
        *result = (int64_t)((uint64_t)left - (uint64_t)right);
        return true;
    case IR_MUL:
        *result = (int64_t)((uint64_t)left * (uint64_t)right);
        return true;
    case IR_MUL_HIGH:
        *result = left * right >> 32;
        return true;
    case IR_DIV:
        *result = divide(left, right);
        return true;
    case IR_MIN:
        *result = left < right ? left : right;
        return true;
    case IR_MAX:
        *result = left > right ? left : right;
        return true;
    case IR_AND:
        *result = left & right;
        return true;
    case IR_OR:
        *result = left | right;
        return true;
    case IR_XOR:
        *result = left ^ right;
        return true;
    case IR_NOT:
        *result = !left;
        return true;
    case IR_SHL:
        *result = (int64_t)((uint64_t)left << count);
        return true;
    case IR_SHR:
        *result = left >> count;
        return true;
    case IR_USHR:
        *result = (int64_t)(zero_extended(first) >> count);
        return true;
    case IR_BIT_COUNT:
        *result = __builtin_popcountll(zero_extended(first));
        return true;
    case IR_EQ:
        *result = left == right;
        return true;
    case IR_LT:
        *result = left < right;
        return true;
    case IR_ULT:
        *result = zero_extended(first) < zero_extended(last);
        return true;
    case IR_ANY:
    case IR_FIRST_LANE:
        *result = left;
        return true;
    default:
        return false;
    }
}

/* A comparison gives one or zero. Operations that keep a NaN's payload are left to the device. */
static bool evaluate_float(const ir_node *node, double *result) {
    double left = ir_float_value(input(node, 0));
    double right = ir_float_value(vector_last(&node->inputs));
    switch (node->operation) {
    case IR_ADD:
        *result = left + right;
        return true;
    case IR_SUB:
        *result = left - right;
        return true;
    case IR_MUL:
        *result = left * right;
        return true;
    case IR_DIV:
        *result = left / right;
        return true;
    case IR_REM:
        *result = fmod(left, right);
        return true;
    case IR_SQRT:
        *result = sqrt(left);
        return true;
    case IR_NEG:
        *result = -left;
        return !isnan(left);
    case IR_ABS:
        *result = fabs(left);
        return !isnan(left);
    case IR_EQ:
        *result = left == right;
        return true;
    case IR_LT:
        *result = left < right;
        return true;
    case IR_LE:
        *result = left <= right;
        return true;
    default:
        return false;
    }
}

static int64_t saturate(double value, ir_type type) {
    int64_t largest = type == TYPE_I32 ? INT32_MAX : INT64_MAX;
    double limit = type == TYPE_I32 ? 0x1p31 : 0x1p63;
    if (fabs(value) < limit) {
        return (int64_t)value;
    }
    if (isnan(value)) {
        return 0;
    }
    return value > 0 ? largest : -largest - 1;
}

static ir_node *evaluate_conversion(ir_function *function, ir_type type, const ir_node *operand) {
    if (type_is_float(operand->type)) {
        double value = ir_float_value(operand);
        return type_is_float(type) ? ir_float_constant(function, type, value)
                                   : ir_constant(function, type, saturate(value, type));
    }
    if (type == TYPE_F32) {
        return ir_float_constant(function, type, (float)operand->immediate); /* one rounding */
    }
    return type == TYPE_F64 ? ir_float_constant(function, type, (double)operand->immediate)
                            : ir_constant(function, type, operand->immediate);
}

ir_node *evaluate(ir_function *function, const ir_node *node) {
    const ir_node *first = input(node, 0);
    if (node->operation == IR_BITCAST) {
        return ir_constant(function, node->type, first->immediate);
    }
    if (node->operation == IR_CONVERT || node->operation == IR_TRUNCATE) {
        return evaluate_conversion(function, node->type, first);
    }
    if (!type_is_float(first->type)) {
        int64_t result = 0;
        return evaluate_integer(node, &result) ? ir_constant(function, node->type, result) : NULL;
    }
    double result = 0;
    if (!evaluate_float(node, &result)) {
        return NULL;
    }
    return node->type == TYPE_BOOL ? ir_constant(function, TYPE_BOOL, result != 0)
                                   : ir_float_constant(function, node->type, result);
}
