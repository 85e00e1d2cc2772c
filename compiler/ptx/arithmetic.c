/* Pure nodes. Every instruction that rounds says .rn, which also forbids the driver to fuse it with
 * another, and none says .ftz. */
#include "compiler/ptx/printer.h"

#include <assert.h>
#include <inttypes.h>

/* The opcode up to its type, where one instruction does it all. */
typedef struct direct_row {
    const char *integer;
    const char *real;
    char sign; /* 'b' or 'u', if integers are not to be taken as signed */
} direct_row;

static const direct_row direct[IR_OPERATION_COUNT] = {
    [IR_ADD] = {"add", "add.rn"},
    [IR_SUB] = {"sub", "sub.rn"},
    [IR_MUL] = {"mul.lo", "mul.rn"},
    [IR_MUL_HIGH] = {"mul.hi"},
    [IR_DIV] = {"div", "div.rn"},
    [IR_MIN] = {"min", "min.NaN"}, /* which, like Java, puts -0.0 below 0.0 */
    [IR_MAX] = {"max", "max.NaN"},
    [IR_AND] = {"and", .sign = 'b'},
    [IR_OR] = {"or", .sign = 'b'},
    [IR_XOR] = {"xor", .sign = 'b'},
    [IR_NOT] = {"not", .sign = 'b'},
    [IR_SHL] = {"shl", .sign = 'b'},
    [IR_SHR] = {"shr"},
    [IR_USHR] = {"shr", .sign = 'u'},
    [IR_BIT_COUNT] = {"popc", .sign = 'b'},
    [IR_NEG] = {.real = "neg"},
    [IR_ABS] = {.real = "abs"},
    [IR_SQRT] = {.real = "sqrt.rn"},
    [IR_NEAR_SQRT] = {.real = "sqrt.rn"},
    [IR_FMA] = {.real = "fma.rn"},
    [IR_EQ] = {"setp.eq", "setp.eq"},
    [IR_LT] = {"setp.lt", "setp.lt"},
    [IR_LE] = {.real = "setp.le"},
    [IR_ULT] = {"setp.lt", .sign = 'u'},
};

/* A node's operands, with the type of the last. */
typedef struct operands {
    const char *result;
    const char *in[3];
    ir_type type;
} operands;

static void print_direct(ptx_printer *self, const ir_node *node, operands of) {
    const direct_row *row = &direct[node->operation];
    const char *opcode = type_is_float(of.type) ? row->real : row->integer;
    const char *suffix = ptx_types[of.type].number;
    assert(opcode);
    int sign = row->sign && of.type != TYPE_BOOL ? row->sign : suffix[0];
    text_append(self->out, "\t%s.%c%s %s", opcode, sign, suffix + 1, of.result);
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        text_append(self->out, ", %s", of.in[i]);
    }
    text_append(self->out, ";\n");
}

static void print_select(ptx_printer *self, ir_type type, const char *result, const char *condition,
                         const char *if_true, const char *if_false) {
    if (type != TYPE_BOOL) {
        print_line(self, "selp.%s %s, %s, %s, %s", ptx_types[type].plain, result, if_true, if_false,
                   condition);
        return;
    }
    const char *difference = compute(self, type, "xor.pred", "%s, %s", if_true, if_false);
    difference = compute(self, type, "and.pred", "%s, %s", difference, condition);
    print_line(self, "xor.pred %s, %s, %s", result, difference, if_false);
}

/* PTX promises nothing of the least number over -1. Over zero it gives junk, and no trap. */
static void print_quotient(ptx_printer *self, const ir_node *node, operands of) {
    const char *suffix = ptx_types[of.type].number;
    const char *negates = new_register(self, TYPE_BOOL);
    const char *negated = new_register(self, of.type);
    const char *result = of.result;
    print_line(self, "setp.eq.%s %s, %s, -1", suffix, negates, of.in[1]);
    print_line(self, "sub.%s %s, 0, %s", suffix, negated, of.in[0]);
    of.result = new_register(self, of.type);
    print_direct(self, node, of);
    print_select(self, of.type, result, negates, negated, of.result);
}

/* The driver would call a subroutine. This is the method that lower_arithmetic has for ints. */
static void print_long_over_constant(ptx_printer *self, int64_t divisor, operands of) {
    uint64_t magnitude = divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor;
    int bits = 64 - __builtin_clzll(magnitude - 1);
    uint64_t multiplier = (uint64_t)(((unsigned __int128)1 << (63 + bits)) / magnitude + 1);
    const char *high =
        compute(self, TYPE_I64, "mul.hi.s64", "%s, 0x%" PRIX64, of.in[0], multiplier);
    const char *sum = compute(self, TYPE_I64, "add.s64", "%s, %s", high, of.in[0]);
    const char *floor = compute(self, TYPE_I64, "shr.s64", "%s, %d", sum, bits - 1);
    const char *sign = compute(self, TYPE_I64, "shr.s64", "%s, 63", of.in[0]);
    print_line(self, "sub.s64 %s, %s, %s", of.result, divisor < 0 ? sign : floor,
               divisor < 0 ? floor : sign);
}

static void print_division(ptx_printer *self, const ir_node *node, operands of) {
    const ir_node *dividend = input(node, 0);
    const ir_node *divisor = input(node, 1);
    if (of.type == TYPE_I64 && is_constant(divisor) &&
        (divisor->immediate < -1 || divisor->immediate > 1)) {
        print_long_over_constant(self, divisor->immediate, of);
    } else if (type_is_integer(of.type)) {
        print_quotient(self, node, of);
    } else if (is_constant(dividend) && ir_float_value(dividend) == 1) {
        print_line(self, "rcp.rn.%s %s, %s", ptx_types[of.type].number, of.result, of.in[1]);
    } else {
        print_direct(self, node, of);
    }
}

/* Doubles have no .NaN, and without it a NaN loses. */
static void print_extreme_double(ptx_printer *self, const ir_node *node, operands of) {
    const char *opcode = node->operation == IR_MIN ? "min.f64" : "max.f64";
    const char *number = compute(self, TYPE_F64, opcode, "%s, %s", of.in[0], of.in[1]);
    const char *has_nan = compute(self, TYPE_BOOL, "setp.nan.f64", "%s, %s", of.in[0], of.in[1]);
    print_select(self, TYPE_F64, of.result, has_nan, "0d7FF8000000000000", number);
}

/* neg and abs cost nothing as part of the next instruction, but may give any NaN for a NaN. */
static void print_sign_bit(ptx_printer *self, const ir_node *node, operands of) {
    const char *suffix = ptx_types[of.type].bits;
    ir_type word = type_is_wide(of.type) ? TYPE_I64 : TYPE_I32;
    const char *bits = new_register(self, word);
    const char *changed = new_register(self, word);
    unsigned long long sign = 1ULL << (type_bits(word) - 1);
    print_line(self, "mov.%s %s, %s", suffix, bits, of.in[0]);
    print_line(self, "%s.%s %s, %s, 0x%llX", node->operation == IR_NEG ? "xor" : "and", suffix,
               changed, bits, node->operation == IR_NEG ? sign : sign - 1);
    print_line(self, "mov.%s %s, %s", suffix, of.result, changed);
}

static void print_cvt(ptx_printer *self, const char *rounding, ir_type to, operands of) {
    print_line(self, "cvt%s.%s.%s %s, %s", rounding, ptx_types[to].number,
               ptx_types[of.type].number, of.result, of.in[0]);
}

/* cvt saturates as Java does. But it takes NaN to zero only from a float to an int, and otherwise
 * to the least number. */
static void print_conversion(ptx_printer *self, ir_type to, operands of) {
    if (type_is_float(to)) {
        print_cvt(self, of.type == TYPE_F32 ? "" : ".rn", to, of);
    } else if (!type_is_float(of.type)) {
        print_cvt(self, "", to, of);
    } else if (!type_is_wide(of.type) && !type_is_wide(to)) {
        print_cvt(self, ".rzi", to, of);
    } else {
        const char *result = of.result;
        const char *is_nan = new_register(self, TYPE_BOOL);
        of.result = new_register(self, to);
        print_cvt(self, ".rzi", to, of);
        print_line(self, "setp.nan.%s %s, %s, %s", ptx_types[of.type].number, is_nan, of.in[0],
                   of.in[0]);
        print_select(self, to, result, is_nan, "0", of.result);
    }
}

/* The count is 32 bits wide whatever is shifted. */
static void print_shift(ptx_printer *self, const ir_node *node, operands of) {
    const ir_node *count = input(node, 1);
    if (is_constant(count)) {
        of.in[1] =
            arena_format(self->memory, "%u", (unsigned)count->immediate % type_bits(of.type));
    } else if (of.type == TYPE_I64) {
        of.in[1] = compute(self, TYPE_I32, "cvt.s32.s64", "%s", of.in[1]);
    }
    print_direct(self, node, of);
}

/* Prints the node if its type makes it more than a row of the table. */
static bool print_special_case(ptx_printer *self, const ir_node *node, operands of) {
    ir_operation operation = node->operation;
    if (operation == IR_DIV) {
        print_division(self, node, of);
    } else if ((operation == IR_MIN || operation == IR_MAX) && of.type == TYPE_F64) {
        print_extreme_double(self, node, of);
    } else if ((operation == IR_NEG || operation == IR_ABS) && self->shows_bits[node->id]) {
        print_sign_bit(self, node, of);
    } else if (operation == IR_BIT_COUNT && of.type == TYPE_I64) {
        const char *count = compute(self, TYPE_I32, "popc.b64", "%s", of.in[0]);
        print_line(self, "cvt.s64.s32 %s, %s", of.result, count);
    } else if (operation == IR_EQ && of.type == TYPE_BOOL) {
        const char *differ = compute(self, TYPE_BOOL, "xor.pred", "%s, %s", of.in[0], of.in[1]);
        print_line(self, "not.pred %s, %s", of.result, differ);
    } else {
        return false;
    }
    return true;
}

void print_arithmetic(ptx_printer *self, const ir_node *node) {
    operands of = {operand_of(self, node), {"", "", ""}, vector_last(&node->inputs)->type};
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        of.in[i] = operand_of(self, input(node, i));
    }
    switch (node->operation) {
    case IR_SHL:
    case IR_SHR:
    case IR_USHR:
        print_shift(self, node, of);
        break;
    case IR_FLOOR:
        print_cvt(self, ".rmi", node->type, of);
        break;
    case IR_CEIL:
        print_cvt(self, ".rpi", node->type, of);
        break;
    case IR_RINT:
        print_cvt(self, ".rni", node->type, of);
        break;
    case IR_TRUNCATE:
        print_cvt(self, ".rzi", node->type, of);
        break;
    case IR_CONVERT:
        print_conversion(self, node->type, of);
        break;
    case IR_BITCAST:
    case IR_ADDRESS:
    case IR_REFERENCE:
        print_line(self, "mov.%s %s, %s", ptx_types[of.type].bits, of.result, of.in[0]);
        break;
    case IR_SELECT:
        print_select(self, node->type, of.result, of.in[0], of.in[1], of.in[2]);
        break;
    default:
        if (!print_special_case(self, node, of)) {
            print_direct(self, node, of);
        }
    }
}
