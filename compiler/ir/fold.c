#include "compiler/ir/fold.h"

#include <math.h>

static ir_node *truth(const ir_builder *builder, bool value) {
    return ir_constant(builder->function, TYPE_BOOL, value);
}

static bool is_negation_of(const ir_node *node, const ir_node *other) {
    return node->operation == IR_NOT && input(node, 0) == other;
}

static bool has_constant_right(const ir_node *node, ir_operation operation) {
    return node->operation == operation && is_constant(input(node, 1));
}

static bool is_choice_of_constants(const ir_node *node) {
    return node->operation == IR_SELECT && is_constant(input(node, 1)) &&
           is_constant(input(node, 2));
}

/* Java turns conditions into ints, to return or to store them, and then tests those. */
static ir_node *fold_both_choices(ir_builder *builder, ir_operation operation,
                                  const ir_node *choice, ir_node *right) {
    return emit_select(builder, input(choice, 0),
                       emit_binary(builder, operation, input(choice, 1), right),
                       emit_binary(builder, operation, input(choice, 2), right));
}

static bool is_one_or_zero(const ir_node *node) {
    return node->type != TYPE_BOOL && is_choice_of_constants(node) &&
           (input(node, 1)->immediate | input(node, 2)->immediate) == 1;
}

static ir_node *truth_of(ir_builder *builder, ir_node *one_or_zero) {
    return emit_with(builder, IR_EQ, one_or_zero, 1);
}

static ir_node *fold_bitwise(ir_builder *builder, ir_node *node, ir_node *left, ir_node *right) {
    int64_t ones = node->type == TYPE_BOOL ? 1 : -1;
    if (node->operation == IR_XOR) {
        if (left == right) {
            return ir_constant(builder->function, node->type, 0);
        }
        return is_constant_of(right, 0) ? left : NULL;
    }
    int64_t absorbing = node->operation == IR_AND ? 0 : ones;
    if (left == right || is_constant_of(right, absorbing ^ ones)) {
        return left;
    }
    if (is_constant_of(right, absorbing) || is_negation_of(left, right) ||
        is_negation_of(right, left)) {
        return ir_constant(builder->function, node->type, absorbing);
    }
    return NULL;
}

/* Moves constants outward, where they combine with each other and fit into addresses. */
static ir_node *fold_addition(ir_builder *builder, ir_node *left, ir_node *right) {
    if (is_constant(right)) {
        return right->immediate == 0 ? left : NULL;
    }
    ir_node *offset = has_constant_right(left, IR_ADD) ? left : right;
    if (!has_constant_right(offset, IR_ADD) || has_constant_right(input(offset, 0), IR_ADD)) {
        return NULL;
    }
    ir_node *sum = emit_binary(builder, IR_ADD, input(offset, 0), offset == left ? right : left);
    return emit_binary(builder, IR_ADD, sum, input(offset, 1));
}

static ir_node *fold_multiplication(ir_builder *builder, ir_node *left, ir_node *right) {
    if (is_constant_of(right, 0)) {
        return right;
    }
    if (is_constant_of(right, -1)) {
        return emit_negate(builder, left);
    }
    if (is_constant(right) && __builtin_popcountll((uint64_t)right->immediate) == 1) {
        return emit_with(builder, IR_SHL, left, __builtin_ctzll((uint64_t)right->immediate));
    }
    return NULL;
}

static ir_node *fold_integer(ir_builder *builder, ir_node *node, ir_node *left, ir_node *right) {
    ir_operation operation = node->operation;
    if (node_has(node, IS_COMMUTATIVE) && operation != IR_MUL_HIGH && is_constant(right) &&
        has_constant_right(left, operation)) {
        ir_node *combined = emit_binary(builder, operation, input(left, 1), right);
        return emit_binary(builder, operation, input(left, 0), combined);
    }
    if (operation >= IR_AND && operation <= IR_XOR && is_choice_of_constants(left) &&
        is_constant(right)) {
        return fold_both_choices(builder, operation, left, right);
    }
    if ((operation == IR_AND || operation == IR_OR) && is_one_or_zero(left) &&
        is_one_or_zero(right)) {
        return emit_select(
            builder,
            emit_binary(builder, operation, truth_of(builder, left), truth_of(builder, right)),
            ir_constant(builder->function, node->type, 1),
            ir_constant(builder->function, node->type, 0));
    }
    switch (operation) {
    case IR_ADD:
        return fold_addition(builder, left, right);
    case IR_SUB:
        if (is_constant(right)) {
            return emit_binary(builder, IR_ADD, left, emit_negate(builder, right));
        }
        return left == right ? ir_constant(builder->function, node->type, 0) : NULL;
    case IR_MUL:
        return fold_multiplication(builder, left, right);
    case IR_DIV:
        if (is_constant(right) && right->immediate >= -1 && right->immediate <= 1) {
            return emit_binary(builder, IR_MUL, left, right);
        }
        return NULL;
    case IR_MIN:
    case IR_MAX:
        return left == right ? left : NULL;
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return fold_bitwise(builder, node, left, right);
    case IR_SHL:
    case IR_SHR:
    case IR_USHR:
        return is_constant_of(right, 0) ? left : NULL;
    default:
        return NULL;
    }
}

/* Dividing by a power of two is multiplying by its reciprocal, if that is a normal number. */
static ir_node *fold_float_division(ir_builder *builder, ir_node *left, const ir_node *right) {
    int exponent = 0;
    double divisor = is_constant(right) ? ir_float_value(right) : 0;
    int limit = right->type == TYPE_F32 ? 126 : 1022;
    if (fabs(frexp(divisor, &exponent)) != 0.5 || exponent < -limit || exponent > limit) {
        return NULL;
    }
    return emit_with_float(builder, IR_MUL, left, 1 / divisor);
}

/* Whether the reference differs from every other of which this is true. */
static bool is_distinct_object(const ir_node *node) {
    return node_has(node, IS_LEAF) || node->operation == IR_ALLOCATE;
}

static ir_node *fold_comparison(ir_builder *builder, ir_node *node, ir_node *left, ir_node *right) {
    if (type_is_float(left->type)) {
        return NULL;
    }
    if (left == right) {
        return truth(builder, node->operation == IR_EQ);
    }
    if (left->type == TYPE_REF && is_distinct_object(left) && is_distinct_object(right)) {
        return truth(builder, false);
    }
    if (node->operation == IR_ULT && is_constant_of(right, 0)) {
        return truth(builder, false);
    }

    if (is_choice_of_constants(left) && is_constant(right)) {
        return fold_both_choices(builder, node->operation, left, right);
    }
    return NULL;
}

static ir_node *fold_choice_of_truths(ir_builder *builder, ir_node *condition, ir_node *if_true,
                                      ir_node *if_false) {
    if (is_constant(if_false)) {
        return if_false->immediate
                   ? emit_binary(builder, IR_OR, emit_not(builder, condition), if_true)
                   : emit_binary(builder, IR_AND, condition, if_true);
    }
    if (is_constant(if_true)) {
        return if_true->immediate
                   ? emit_binary(builder, IR_OR, condition, if_false)
                   : emit_binary(builder, IR_AND, emit_not(builder, condition), if_false);
    }
    return NULL;
}

static ir_node *fold_select(ir_builder *builder, ir_node *condition, ir_node *if_true,
                            ir_node *if_false) {
    if (is_constant(condition)) {
        return condition->immediate ? if_true : if_false;
    }
    if (if_true == if_false || if_false->operation == IR_UNDEFINED) {
        return if_true;
    }
    if (condition->operation == IR_NOT) {
        return emit_select(builder, input(condition, 0), if_false, if_true);
    }
    if (if_true->type == TYPE_BOOL) {
        return fold_choice_of_truths(builder, condition, if_true, if_false);
    }
    return NULL;
}

/* The float that `node` is the widening of, if it is one. */
static ir_node *widened_float(const ir_node *node) {
    bool widens = node->operation == IR_CONVERT && input(node, 0)->type == TYPE_F32;
    return widens && node->type == TYPE_F64 ? input(node, 0) : NULL;
}

static bool is_exact_through_double(ir_operation operation) {
    return operation == IR_SQRT || operation == IR_FLOOR || operation == IR_CEIL ||
           operation == IR_RINT;
}

static ir_node *fold_conversion(ir_builder *builder, ir_type type, ir_node *operand) {
    if (operand->type == type) {
        return operand;
    }
    if (widened_float(operand)) {
        return emit_convert(builder, type, widened_float(operand));
    }
    if (operand->operation == IR_CONVERT && type_is_wide(operand->type) &&
        input(operand, 0)->type == TYPE_I32 && type != TYPE_I64) {
        return emit_convert(builder, type, input(operand, 0));
    }
    if (type == TYPE_F32 && is_exact_through_double(operand->operation) &&
        widened_float(input(operand, 0))) {
        return emit_unary(builder, operand->operation, widened_float(input(operand, 0)));
    }
    return NULL;
}

static ir_node *fold_unary(ir_builder *builder, const ir_node *node, ir_node *operand) {
    switch (node->operation) {
    case IR_NOT:
    case IR_NEG:
    case IR_BITCAST:
        return operand->operation == node->operation ? input(operand, 0) : NULL;
    case IR_CONVERT:
        return fold_conversion(builder, node->type, operand);
    case IR_CLASS_OF:
        return is_constant(operand) || known_class(builder->function, operand)
                   ? ir_constant(builder->function, TYPE_I32,
                                 known_class(builder->function, operand))
                   : NULL;
    case IR_ADDRESS:
        return is_constant(operand) ? ir_constant(builder->function, TYPE_I32, operand->immediate)
                                    : NULL;
    case IR_LENGTH:
        if (operand->operation == IR_ALLOCATE) {
            return input(operand, 0);
        }
        return is_constant(operand) ? ir_constant(builder->function, TYPE_I32, 0) : NULL;
    default:
        return NULL;
    }
}

static ir_node *fold_binary(ir_builder *builder, ir_node *node) {
    ir_node *left = input(node, 0);
    ir_node *right = input(node, 1);
    bool swap = is_constant(left) != is_constant(right) ? is_constant(left) : left->id > right->id;
    if (swap && node_has(node, IS_COMMUTATIVE)) {
        node->inputs.items[0] = right;
        node->inputs.items[1] = left;
        left = input(node, 0);
        right = input(node, 1);
    }
    if (ir_operations[node->operation].signature[0] == 'b') {
        return fold_comparison(builder, node, left, right);
    }
    if (type_is_float(node->type)) {
        return node->operation == IR_DIV ? fold_float_division(builder, left, right) : NULL;
    }
    return fold_integer(builder, node, left, right);
}

ir_node *fold(ir_builder *builder, ir_node *node) {
    if (node->operation == IR_SELECT) {
        return fold_select(builder, input(node, 0), input(node, 1), input(node, 2));
    }
    bool all_constant = true;
    for_each_value (operand, &node->inputs) {
        all_constant &= is_constant(operand);
    }
    ir_node *value = all_constant ? evaluate(builder->function, node) : NULL;
    if (value || node->inputs.count > 2) {
        return value;
    }
    return node->inputs.count == 1 ? fold_unary(builder, node, input(node, 0))
                                   : fold_binary(builder, node);
}
