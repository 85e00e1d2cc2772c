#include "compiler/ir/builder.h"

#include "compiler/ir/fold.h"

ir_node *ir_place(ir_builder *builder, ir_node *node) {
    ir_node *folded = fold(builder, node);
    if (folded) {
        return folded;
    }
    if (builder->known) {
        ir_node **slot = value_table_slot(builder->function->memory, builder->known, node);
        if (*slot && dominates((*slot)->block, builder->block)) {
            return *slot;
        }
        *slot = node;
    }
    ir_append(builder->function, builder->block, node);
    return node;
}

ir_node *emit(ir_builder *builder, ir_operation operation, ir_type type, ir_node *first,
              ir_node *second, ir_node *third) {
    ir_node *node = ir_node_make(builder->function, operation, type);
    ir_node *operands[] = {first, second, third};
    for (size_t i = 0; i < COUNT_OF(operands) && operands[i]; i++) {
        ir_add_input(builder->function, node, operands[i]);
    }
    return ir_place(builder, node);
}

ir_node *emit_unary(ir_builder *builder, ir_operation operation, ir_node *operand) {
    return emit(builder, operation, operand->type, operand, NULL, NULL);
}

ir_node *emit_binary(ir_builder *builder, ir_operation operation, ir_node *left, ir_node *right) {
    bool compares = ir_operations[operation].signature[0] == 'b';
    return emit(builder, operation, compares ? TYPE_BOOL : left->type, left, right, NULL);
}

ir_node *emit_with(ir_builder *builder, ir_operation operation, ir_node *left, int64_t right) {
    return emit_binary(builder, operation, left, ir_constant(builder->function, left->type, right));
}

ir_node *emit_with_float(ir_builder *builder, ir_operation operation, ir_node *left, double right) {
    ir_node *constant = ir_float_constant(builder->function, left->type, right);
    return emit_binary(builder, operation, left, constant);
}

ir_node *emit_not(ir_builder *builder, ir_node *condition) {
    return emit_unary(builder, IR_NOT, condition);
}

ir_node *emit_select(ir_builder *builder, ir_node *condition, ir_node *if_true, ir_node *if_false) {
    return emit(builder, IR_SELECT, if_true->type, condition, if_true, if_false);
}

ir_node *emit_convert(ir_builder *builder, ir_type type, ir_node *operand) {
    return emit(builder, IR_CONVERT, type, operand, NULL, NULL);
}

ir_node *emit_bitcast(ir_builder *builder, ir_node *operand) {
    static const ir_type counterpart[TYPE_COUNT] = {
        [TYPE_I32] = TYPE_F32, [TYPE_F32] = TYPE_I32, [TYPE_I64] = TYPE_F64, [TYPE_F64] = TYPE_I64};
    return emit(builder, IR_BITCAST, counterpart[operand->type], operand, NULL, NULL);
}

ir_node *emit_negate(ir_builder *builder, ir_node *operand) {
    if (type_is_float(operand->type)) {
        return emit_unary(builder, IR_NEG, operand);
    }
    return emit_binary(builder, IR_SUB, ir_constant(builder->function, operand->type, 0), operand);
}

ir_node *emit_absolute(ir_builder *builder, ir_node *operand) {
    if (type_is_float(operand->type)) {
        return emit_unary(builder, IR_ABS, operand);
    }
    return emit_binary(builder, IR_MAX, operand, emit_negate(builder, operand));
}

ir_node *emit_length(ir_builder *builder, ir_node *array) {
    return emit(builder, IR_LENGTH, TYPE_I32, array, NULL, NULL);
}

ir_node *emit_fixed(ir_builder *builder, ir_operation operation, ir_type type, ir_node *operand) {
    ir_node *node = ir_node_make(builder->function, operation, type);
    if (operand) {
        ir_add_input(builder->function, node, operand);
    }
    ir_append(builder->function, builder->block, node);
    return node;
}

ir_node *emit_narrowing(ir_builder *builder, char letter, ir_node *value) {
    switch (letter) {
    case 'Z':
        return emit_with(builder, IR_AND, value, 1);
    case 'B':
        return emit_with(builder, IR_SHR, emit_with(builder, IR_SHL, value, 24), 24);
    case 'C':
        return emit_with(builder, IR_AND, value, 0xffff);
    case 'S':
        return emit_with(builder, IR_SHR, emit_with(builder, IR_SHL, value, 16), 16);
    default:
        return value;
    }
}

ir_block *begin_if(ir_builder *builder, ir_node *condition) {
    ir_block *if_true = ir_block_make(builder->function);
    ir_block *if_false = ir_block_make(builder->function);
    ir_branch(builder->function, builder->block, condition, if_true, if_false);
    builder->block = if_true;
    return if_false;
}

ir_counting begin_counting(ir_builder *builder, ir_node *count) {
    ir_function *function = builder->function;
    ir_block *header = ir_block_make(function);
    ir_node *counter = ir_add_phi(function, header, TYPE_I32);
    ir_jump(function, builder->block, header);
    ir_add_input(function, counter, ir_constant(function, TYPE_I32, 0));
    builder->block = header;
    return (ir_counting){counter, begin_if(builder, emit_binary(builder, IR_LT, counter, count))};
}

void end_counting(ir_builder *builder, ir_counting loop) {
    ir_add_input(builder->function, loop.counter, emit_with(builder, IR_ADD, loop.counter, 1));
    ir_jump(builder->function, builder->block, loop.counter->block);
    builder->block = loop.after;
}
