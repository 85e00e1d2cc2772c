/* Uniform and strided integers, and the tests that set the flags. */
#include "compiler/x86/selector.h"

#include <assert.h>

static void set_flags(selector *self, x86_opcode opcode, bool wide, value_id first,
                      value_id second) {
    emit_effect(&self->emitter, scalar_instruction(self, opcode, wide, first, second));
}

static parts own_mask(selector *self, const ir_node *mask) {
    return as_mask(self, mask, is_wide_mask(self, mask));
}

static value_id reduce(selector *self, x86_opcode opcode, parts mask) {
    for (uint32_t i = 1; i < mask.count; i++) {
        mask.at[0] = vector_op(self, opcode, mask.at[0], mask.at[i], 0);
    }
    return mask.at[0];
}

/* vtestps sets the zero flag if no lane is in both sources, and carry if none is in the second
 * only. */
static x86_condition test_any(selector *self, const ir_node *mask) {
    if (mask->operation == IR_NOT) {
        value_id all = reduce(self, X86_VPAND, own_mask(self, input(mask, 0)));
        set_flags(self, X86_VTESTPS, false, all, splat(self, false, -1).at[0]);
        return IF_NOT_BELOW;
    }
    value_id some = reduce(self, X86_VPOR, own_mask(self, mask));
    set_flags(self, X86_VTESTPS, false, some, some);
    return IF_NOT_EQUAL;
}

static x86_condition compare(selector *self, ir_operation operation, const ir_node *left,
                             const ir_node *right) {
    bool swap = is_constant(left);
    value_id first = as_scalar(self, swap ? right : left);
    value_id second = as_scalar(self, swap ? left : right);
    set_flags(self, X86_CMP, type_is_wide(left->type), first, second);
    if (operation == IR_EQ) {
        return IF_EQUAL;
    }
    if (operation == IR_ULT) {
        return swap ? IF_ABOVE : IF_BELOW;
    }
    return swap ? IF_GREATER : IF_LESS;
}

x86_condition test_truth(selector *self, const ir_node *node) {
    const selected *known = &self->nodes[node->id];
    assert(node->shape.kind <= SHAPE_UNIFORM);
    if (known->vector.count) {
        set_flags(self, X86_VTESTPS, false, known->vector.at[0], known->vector.at[0]);
        return IF_NOT_EQUAL;
    }
    if (known->scalar || node_has(node, IS_LEAF)) {
        set_flags(self, X86_TEST, false, as_scalar(self, node), as_scalar(self, node));
        return IF_NOT_EQUAL;
    }
    switch (node->operation) {
    case IR_NOT:
        return test_truth(self, input(node, 0)) ^ 1;
    case IR_ANY:
        return test_any(self, input(node, 0));
    case IR_CANCELLED:
        emit_effect(&self->emitter, (machine_instruction){.opcode = X86_TEST_CANCEL});
        return IF_NOT_EQUAL;
    default:
        return compare(self, node->operation, input(node, 0), input(node, 1));
    }
}

/* The flags must be set after the choices are in registers, which may itself take tests. */
static value_id choose(selector *self, const ir_node *node) {
    bool is_select = node->operation == IR_SELECT;
    for (uint32_t one = 1; is_select && one <= 2; one++) {
        if (is_constant_of(input(node, one), 1) && is_constant_of(input(node, 3 - one), 0)) {
            machine_instruction truth = {.opcode = X86_CONDITION,
                                         .condition =
                                             test_truth(self, input(node, 0)) ^ (one == 2)};
            return emit_value(&self->emitter, BANK_SCALAR, truth);
        }
    }
    value_id if_true = as_scalar(self, input(node, is_select ? 1 : node->operation == IR_MAX));
    value_id if_false = as_scalar(self, input(node, is_select ? 2 : node->operation == IR_MIN));
    machine_instruction move =
        scalar_instruction(self, X86_CMOV, type_is_wide(node->type), if_false, if_true);
    move.condition = is_select ? test_truth(self, input(node, 0))
                               : compare(self, IR_LT, input(node, 0), input(node, 1));
    return emit_value(&self->emitter, BANK_SCALAR, move);
}

static value_id extend(selector *self, value_id value) {
    return scalar_op(self, X86_MOVSXD, true, value, 0);
}

/* Zero for a test, which waits for its users. */
value_id select_scalar(selector *self, const ir_node *node) {
    static const x86_opcode opcodes[IR_OPERATION_COUNT] = {
        [IR_ADD] = X86_ADD,  [IR_SUB] = X86_SUB,  [IR_MUL] = X86_IMUL,
        [IR_AND] = X86_AND,  [IR_OR] = X86_OR,    [IR_XOR] = X86_XOR,
        [IR_SHL] = X86_SHLX, [IR_SHR] = X86_SARX, [IR_USHR] = X86_SHRX};
    ir_operation operation = node->operation;
    bool wide = type_is_wide(node->type);
    if (ir_operations[operation].signature[0] == 'b') {
        return 0;
    }
    if (operation == IR_SELECT || operation == IR_MIN || operation == IR_MAX) {
        return choose(self, node);
    }
    value_id first = as_scalar(self, input(node, 0));
    if (operation == IR_CONVERT || operation == IR_FIRST_LANE || operation == IR_ADDRESS) {
        return wide ? extend(self, first) : first;
    }
    if (operation == IR_ADD && input(node, 1)->operation == IR_LANE) {
        return first;
    }
    value_id second = as_scalar(self, input(node, 1));
    if (operation == IR_MUL_HIGH) {
        value_id product =
            scalar_op(self, X86_IMUL, true, extend(self, first), extend(self, second));
        return scalar_op(self, X86_SARX, true, product, scalar_constant(self, 32));
    }
    if (operation == IR_DIV) {
        machine_instruction divide = {.opcode = X86_DIVIDE,
                                      .uses = {first, second},
                                      .flags = INSTRUCTION_PURE,
                                      .memory_uses = 1,
                                      .bytes = wide ? 8 : 4};
        return emit_value(&self->emitter, BANK_SCALAR, divide);
    }
    assert(opcodes[operation]);
    return scalar_op(self, opcodes[operation], wide, first, second);
}
