/* The instructions on numbers, locals and the stack, and the way to each of the others. */
#include "compiler/build/scope.h"

void give_up(scope *self, const bytecode *instruction) {
    arena *memory = self->shared->at.function->memory;
    const class_constant *subject = instruction->constant;

    const char *detail = bytecode_name(instruction->opcode);
    if (subject && subject->class_name) {
        detail = arena_format(memory, "%s %s%s%s", detail, subject->class_name,
                              subject->name ? "." : "", subject->name ? subject->name : "");
    }
    deoptimize(self, DEOPT_UNSUPPORTED, detail);
}

static void load_constant(scope *self, const bytecode *instruction) {
    static const ir_type types[CONSTANT_PACKAGE + 1] = {[CONSTANT_INTEGER] = TYPE_I32,
                                                        [CONSTANT_FLOAT] = TYPE_F32,
                                                        [CONSTANT_LONG] = TYPE_I64,
                                                        [CONSTANT_DOUBLE] = TYPE_F64};
    const class_constant *constant = instruction->constant;
    if (constant->tag == CONSTANT_STRING) {
        push(self, load_literal(self, constant->name, "Ljava/lang/String;"));
    } else if (constant->tag == CONSTANT_CLASS) {
        push(self, class_literal(self, constant->class_name));
    } else if (types[constant->tag] == TYPE_VOID) {
        give_up(self, instruction);
    } else {
        push(self,
             ir_constant(self->shared->at.function, types[constant->tag], (int64_t)constant->bits));
    }
}

static void store_local(scope *self, uint32_t local, ir_node *value) {
    self->words[local] = value;
    if (type_is_wide(value->type)) {
        self->words[local + 1] = NULL;
    }
}

/* Copies the top `count` words to beneath the `beneath` words under them. */
static void duplicate(scope *self, uint32_t count, uint32_t beneath) {
    ir_node **base = &self->words[self->local_count + self->depth - count - beneath];
    memmove(base + count, base, (count + beneath) * sizeof(ir_node *));
    memcpy(base, base + count + beneath, count * sizeof(ir_node *));
    self->depth += count;
}

static void binary(scope *self, ir_operation operation) {
    ir_node *right = pop(self);
    push(self, emit_binary(&self->shared->at, operation, pop(self), right));
}

static void divide_integers(scope *self, bool wants_remainder) {
    ir_builder *at = &self->shared->at;
    ir_node *divisor = pop(self);
    ir_node *dividend = pop(self);
    guard(self, emit_not(at, emit_with(at, IR_EQ, divisor, 0)), DEOPT_ZERO_DIVISOR, "");
    ir_node *result = emit_binary(at, IR_DIV, dividend, divisor);
    if (wants_remainder) {
        result = emit_binary(at, IR_SUB, dividend, emit_binary(at, IR_MUL, result, divisor));
    }
    push(self, result);
}

static void shift(scope *self, ir_operation operation) {
    ir_builder *at = &self->shared->at;
    ir_node *count = pop(self);
    ir_node *value = pop(self);
    count = emit_convert(at, value->type, emit_with(at, IR_AND, count, type_bits(value->type) - 1));
    push(self, emit_binary(at, operation, value, count));
}

static bool within(bytecode_opcode opcode, bytecode_opcode first, bytecode_opcode last) {
    return opcode >= first && opcode <= last;
}

/* The JVM numbers its arithmetic by operation, then by type: int, long, float, double. */
static void translate_arithmetic(scope *self, bytecode_opcode opcode) {
    static const ir_operation on_numbers[] = {IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_REM};
    static const ir_operation on_bits[] = {IR_SHL, IR_SHR, IR_USHR, IR_AND, IR_OR, IR_XOR};
    if (within(opcode, BC_IDIV, BC_LDIV) || within(opcode, BC_IREM, BC_LREM)) {
        divide_integers(self, opcode >= BC_IREM);
    } else if (opcode < BC_INEG) {
        binary(self, on_numbers[(opcode - BC_IADD) / 4]);
    } else if (opcode < BC_ISHL) {
        push(self, emit_negate(&self->shared->at, pop(self)));
    } else if (opcode < BC_IAND) {
        shift(self, on_bits[(opcode - BC_ISHL) / 2]);
    } else {
        binary(self, on_bits[(opcode - BC_ISHL) / 2]);
    }
}

static void translate_conversion(scope *self, bytecode_opcode opcode) {
    static const char results[] = "JFDIFDIJDIJFBCS"; /* from i2l to i2s */
    ir_builder *at = &self->shared->at;
    char letter = results[opcode - BC_I2L];
    push(self, emit_narrowing(at, letter, emit_convert(at, ir_type_of_letter(letter), pop(self))));
}

static void translate_other(scope *self, const bytecode *instruction) {
    ir_builder *at = &self->shared->at;
    switch (instruction->opcode) {
    case BC_NOP:
        break;
    case BC_ACONST_NULL:
        push(self, ir_constant(at->function, TYPE_REF, 0));
        break;
    case BC_LDC:
        load_constant(self, instruction);
        break;
    case BC_POP:
    case BC_POP2:
        self->depth -= instruction->opcode == BC_POP ? 1 : 2;
        break;
    case BC_SWAP: {
        ir_node *top = pop(self);
        ir_node *under = pop(self);
        push(self, top);
        push(self, under);
        break;
    }
    case BC_IINC:
        store_local(self, instruction->local,
                    emit_with(at, IR_ADD, self->words[instruction->local], instruction->increment));
        break;
    case BC_ARRAYLENGTH:
        translate_array_length(self);
        break;
    case BC_CHECKCAST:
    case BC_INSTANCEOF:
        translate_type_test(self, instruction);
        break;
    case BC_NEW:
        translate_new(self, instruction);
        break;
    case BC_NEWARRAY:
    case BC_ANEWARRAY:
    case BC_MULTIANEWARRAY:
        translate_new_array(self, instruction);
        break;
    case BC_MONITORENTER:
        enter_monitor(self, self, pop(self));
        break;
    case BC_MONITOREXIT:
        exit_monitor(self, pop(self));
        break;
    case BC_ATHROW:
        deoptimize(self, DEOPT_THROW, "");
        break;
    default:
        give_up(self, instruction);
    }
}

void translate_instruction(scope *self, const bytecode *instruction) {
    bytecode_opcode opcode = instruction->opcode;
    if (within(opcode, BC_ILOAD, BC_ALOAD)) {
        push(self, self->words[instruction->local]);
    } else if (within(opcode, BC_ISTORE, BC_ASTORE)) {
        store_local(self, instruction->local, pop(self));
    } else if (within(opcode, BC_IALOAD, BC_SALOAD) || within(opcode, BC_IASTORE, BC_SASTORE)) {
        translate_element_access(self, instruction);
    } else if (within(opcode, BC_GETSTATIC, BC_PUTFIELD)) {
        translate_field_access(self, instruction);
    } else if (within(opcode, BC_INVOKEVIRTUAL, BC_INVOKEDYNAMIC)) {
        translate_call(self, instruction);
    } else if (within(opcode, BC_DUP, BC_DUP2_X2)) {
        duplicate(self, (opcode - BC_DUP) / 3 + 1, (opcode - BC_DUP) % 3);
    } else if (within(opcode, BC_IADD, BC_LXOR)) {
        translate_arithmetic(self, opcode);
    } else if (within(opcode, BC_I2L, BC_I2S)) {
        translate_conversion(self, opcode);
    } else {
        translate_other(self, instruction);
    }
}
