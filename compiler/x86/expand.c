/* Flags stay live from a comparison to its consumer, with only the allocator's moves between them,
 * so no move may change them. */
#include "compiler/x86/expand.h"

#include "compiler/heap.h"
#include "compiler/x86/launch.h"
#include "compiler/x86/staged.h"

#include <assert.h>

#define LAUNCH(field) at_offset(RBP, offsetof(x86_launch, field))

uint32_t frame_bytes(const machine_function *function) {
    return FRAME_SLOTS + function->usage[BANK_VECTOR].slots * VECTOR_BYTES +
           function->usage[BANK_SCALAR].slots * (uint32_t)sizeof(uint64_t);
}

static x86_operand register_of(const expander *self, unsigned bank, uint32_t location) {
    static const uint8_t general[] = {RSI, RDI, RBX, R8, R9, R10, R11, R14, R15, R12, R13};
    if (bank == BANK_VECTOR) {
        return in_register(location);
    }
    return in_register(location < self->function->banks[bank].allocatable ? general[location]
                                                                          : RAX);
}

static x86_operand scratch(const expander *self, unsigned bank) {
    return register_of(self, bank, self->function->banks[bank].allocatable);
}

static x86_operand constant_operand(expander *self, value_id value) {
    const x86_constant *constant = value_of(self->function, value)->constant;
    assert(constant);
    if (constant->kind == CONSTANT_IN_LAUNCH) {
        return at_offset(RBP, (int32_t)constant->words[0]);
    }
    if (!self->pool_labels[value]) {
        self->pool_labels[value] = make_label(&self->out) + 1;
        vector_push(self->function->memory, &self->pool, value);
    }
    return (x86_operand){OPERAND_LABEL, .value = (int32_t)self->pool_labels[value] - 1};
}

static x86_operand operand_of(expander *self, value_id value) {
    const machine_value *about = value_of(self->function, value);
    if (about->storage == IN_REGISTER) {
        return register_of(self, about->bank, about->location);
    }
    if (about->storage == IN_CONSTANT) {
        return constant_operand(self, value);
    }
    uint32_t offset =
        about->bank == BANK_VECTOR
            ? FRAME_SLOTS + about->location * VECTOR_BYTES
            : frame_bytes(self->function) - (about->location + 1) * (uint32_t)sizeof(uint64_t);
    return at_offset(RSP, (int32_t)offset);
}

static bool is_in(const expander *self, value_id value, x86_operand place, unsigned bank) {
    const machine_value *about = value_of(self->function, value);
    return about->bank == bank && about->storage == IN_REGISTER &&
           register_of(self, bank, about->location).base == place.base;
}

static bool is_filled_with(const x86_constant *constant, int64_t word) {
    return constant->kind == CONSTANT_VECTOR && constant->words[0] == word &&
           constant->words[1] == word && constant->words[2] == word && constant->words[3] == word;
}

static void load(expander *self, x86_operand to, value_id value) {
    const machine_value *about = value_of(self->function, value);
    const x86_constant *constant = about->constant;
    if (constant && constant->kind == CONSTANT_SCALAR &&
        constant->words[0] == (int32_t)constant->words[0]) {
        WIDE(&self->out, X86_MOV_IMMEDIATE, to, immediate((int32_t)constant->words[0]));
    } else if (constant && (is_filled_with(constant, 0) || is_filled_with(constant, -1))) {
        NARROW(&self->out, constant->words[0] ? X86_VPCMPEQD : X86_VPXOR, to, to, to);
    } else if (!is_in(self, value, to, about->bank)) {
        WIDE(&self->out, about->bank == BANK_VECTOR ? X86_VMOVDQU : X86_MOV, to,
             operand_of(self, value));
    }
}

/* The value's own register, or else the scratch register with the value loaded. */
static x86_operand from_anywhere(expander *self, value_id value) {
    const machine_value *about = value_of(self->function, value);
    x86_operand place =
        about->storage == IN_REGISTER ? operand_of(self, value) : scratch(self, about->bank);
    load(self, place, value);
    return place;
}

static void expand_move(expander *self, const machine_instruction *move) {
    const machine_value *to = value_of(self->function, move->result);
    if (to->storage == IN_REGISTER) {
        load(self, operand_of(self, move->result), move->uses[0]);
        return;
    }
    x86_operand from = from_anywhere(self, move->uses[0]);
    WIDE(&self->out, to->bank == BANK_VECTOR ? X86_VSTORE : X86_STORE,
         operand_of(self, move->result), from);
}

static x86_operand address_of(expander *self, const machine_instruction *instruction) {
    value_id index = instruction->uses[USE_INDEX];
    return indexed(operand_of(self, instruction->uses[USE_BASE]).base,
                   index ? operand_of(self, index).base : NO_INDEX, instruction->scale,
                   instruction->offset);
}

/* Fills the form's operands with `first`, if given, then with `sources` in order. */
static void assemble_form(expander *self, const machine_instruction *instruction,
                          const x86_operand *first, const value_id *sources) {
    x86_instruction real = {instruction->opcode, .wide = instruction->bytes == 8,
                            .condition = instruction->condition};
    x86_operand *operand = real.operands;
    for (const char *spec = x86_forms[real.opcode].operands; *spec; spec = next_operand(spec)) {
        if (first && operand == real.operands) {
            *operand++ = *first;
        } else if (*spec == 'i') {
            *operand++ = immediate(instruction->immediate);
        } else if (instruction->uses[USE_BASE] && strchr("mA", *spec)) {
            *operand++ = address_of(self, instruction);
        } else {
            *operand++ = operand_of(self, *sources++);
        }
    }
    assemble(&self->out, real);
}

static bool is_in_register(const expander *self, value_id value) {
    return value_of(self->function, value)->storage == IN_REGISTER;
}

/* Where another form saves the copy: lea for a sum, and a fused multiply-add onto its addend. */
static bool expand_without_copy(expander *self, const machine_instruction *instruction,
                                x86_operand result) {
    x86_opcode opcode = instruction->opcode;
    const value_id *uses = instruction->uses;
    bool is_fused = opcode >= X86_VFMADD213PS && opcode <= X86_VFNMADD213PD;
    if (is_fused && is_in(self, uses[2], result, BANK_VECTOR)) {
        NARROW(&self->out, opcode + (X86_VFMADD231PS - X86_VFMADD213PS), result,
               operand_of(self, uses[1]), operand_of(self, uses[0]));
        return true;
    }
    bool is_sum =
        opcode == X86_ADD_IMMEDIATE || (opcode == X86_ADD && is_in_register(self, uses[1]));
    if (!is_sum || !is_in_register(self, uses[0]) || is_in(self, uses[0], result, BANK_SCALAR)) {
        return false;
    }
    x86_operand sum =
        indexed(operand_of(self, uses[0]).base, uses[1] ? operand_of(self, uses[1]).base : NO_INDEX,
                0, instruction->immediate);
    assemble(&self->out,
             (x86_instruction){X86_LEA, {result, sum}, .wide = instruction->bytes == 8});
    return true;
}

/* Copies the first source to the result, by way of the scratch register if that would overwrite
 * another source. */
static void expand_two_address(expander *self, const machine_instruction *instruction) {
    unsigned bank = value_of(self->function, instruction->result)->bank;
    x86_operand result = operand_of(self, instruction->result);
    if (expand_without_copy(self, instruction, result)) {
        return;
    }
    value_id sources[] = {instruction->uses[0], instruction->uses[1], instruction->uses[2]};
    if ((x86_forms[instruction->opcode].flags & COMMUTES) &&
        is_in(self, sources[1], result, bank) &&
        (bank == BANK_SCALAR || value_of(self->function, sources[0])->storage == IN_REGISTER)) {
        sources[1] = instruction->uses[0];
        sources[0] = instruction->uses[1];
    }
    bool clashes = !is_in(self, sources[0], result, bank) &&
                   (is_in(self, sources[1], result, bank) || is_in(self, sources[2], result, bank));
    x86_operand work = clashes ? scratch(self, bank) : result;
    load(self, work, sources[0]);
    assemble_form(self, instruction, &work, sources + 1);
    if (clashes) {
        WIDE(&self->out, bank == BANK_VECTOR ? X86_VMOVDQU : X86_MOV, result, work);
    }
}

/* idiv traps on zero and may on minus one. Multiplying serves for both. */
static void expand_divide(expander *self, const machine_instruction *divide) {
    assembler *out = &self->out;
    bool wide = divide->bytes == 8;
    x86_operand divisor = operand_of(self, divide->uses[1]);
    uint32_t trivial = make_label(out);
    uint32_t done = make_label(out);
    load(self, in_register(RAX), divide->uses[0]);
    WIDE(out, X86_LEA, in_register(RDX), at_offset(divisor.base, 1));
    assemble(out,
             (x86_instruction){X86_CMP_IMMEDIATE, {in_register(RDX), immediate(1)}, .wide = wide});
    assemble_jump(out, IF_NOT_ABOVE, trivial);
    assemble(out, (x86_instruction){.opcode = wide ? X86_CQO : X86_CDQ});
    assemble(out, (x86_instruction){X86_IDIV, {divisor}, .wide = wide});
    assemble_jump(out, ALWAYS, done);
    bind_label(out, trivial);
    WIDE(out, X86_IMUL, in_register(RAX), divisor);
    bind_label(out, done);
    WIDE(out, X86_MOV, operand_of(self, divide->result), in_register(RAX));
}

static void expand_record_value(expander *self, const machine_instruction *record) {
    x86_operand value = from_anywhere(self, record->uses[0]);
    x86_opcode store = record->bytes == VECTOR_BYTES ? X86_VSTORE : X86_VMOVQ_OUT;
    bool is_scalar = value_of(self->function, record->uses[0])->bank == BANK_SCALAR;
    WIDE(&self->out, X86_MOV, in_register(RCX), LAUNCH(records));
    WIDE(&self->out, is_scalar ? X86_STORE : store, at_offset(RCX, record->offset), value);
}

static void expand_record_finish(expander *self, const machine_instruction *record) {
    assembler *out = &self->out;
    x86_operand lanes = from_anywhere(self, record->uses[0]);
    WIDE(out, X86_MOV, in_register(RCX), LAUNCH(records));
    NARROW(out, X86_MOV, in_register(RAX), lanes);
    WIDE(out, X86_STORE, at_offset(RCX, offsetof(deopt_record, lanes)), in_register(RAX));
    NARROW(out, X86_MOV_IMMEDIATE, at_offset(RCX, offsetof(deopt_record, site)),
           immediate(record->immediate));
    NARROW(out, X86_MOV, in_register(RAX), LAUNCH(next));
    NARROW(out, X86_STORE, at_offset(RCX, offsetof(deopt_record, first_x)), in_register(RAX));
    WIDE(out, X86_ADD_IMMEDIATE, LAUNCH(records), immediate(record->offset));
}

static void expand_real(expander *self, const machine_instruction *instruction) {
    assert(instruction->opcode < X86_INSTRUCTION_COUNT);
    unsigned flags = x86_forms[instruction->opcode].flags;
    if (flags & TWO_ADDRESS) {
        expand_two_address(self, instruction);

    } else if (instruction->result) {
        x86_operand result = operand_of(self, instruction->result);
        assemble_form(self, instruction, &result, instruction->uses);
    } else {
        assemble_form(self, instruction, NULL, instruction->uses);
    }
}

void expand_instruction(expander *self, const machine_instruction *instruction) {
    assembler *out = &self->out;
    switch (instruction->opcode) {
    case OPCODE_MOVE:
    case X86_COPY:
        expand_move(self, instruction);
        break;
    case X86_TEST_CANCEL:
        NARROW(out, X86_CMP_IMMEDIATE, LAUNCH(cancel), immediate(0));
        break;
    case X86_PROGRESS:
        NARROW(out, X86_STORE, LAUNCH(next), operand_of(self, instruction->uses[0]));
        break;
    case X86_CONDITION:
        assemble(out, (x86_instruction){
                          X86_SET, {in_register(RAX)}, .condition = instruction->condition});
        NARROW(out, X86_MOVZX_BYTE, operand_of(self, instruction->result), in_register(RAX));
        break;
    case X86_DIVIDE:
        expand_divide(self, instruction);
        break;
    case X86_STAGE:
        NARROW(out, X86_VSTORE, at_offset(RSP, instruction->offset),
               operand_of(self, instruction->uses[0]));
        break;
    case X86_UNSTAGE:
        NARROW(out, X86_VMOVDQU, operand_of(self, instruction->result),
               at_offset(RSP, instruction->offset));
        break;
    case X86_SCATTER:
    case X86_ATOMIC_ADD:
    case X86_ATOMIC_SWAP:
    case X86_ATOMIC_COMPARE:
        load(self, in_register(RAX), instruction->uses[0]);
        expand_for_active_lanes(out, instruction, address_of(self, instruction));
        break;
    case X86_READ_LANES:
    case X86_READ_STRIDED:
        expand_read_lanes(out, instruction, address_of(self, instruction),
                          operand_of(self, instruction->result), scratch(self, BANK_VECTOR));
        break;
    case X86_READ_ROWS:
        expand_read_rows(out, instruction, address_of(self, instruction),
                         operand_of(self, instruction->result));
        break;
    case X86_SCATTER_ALL:
        expand_scatter_all(out, instruction, address_of(self, instruction));
        break;
    case X86_ADD_TOTAL:
        expand_add_total(out, instruction, address_of(self, instruction));
        break;
    case X86_FENCE: /* any locked instruction is one, and cheaper than mfence */
        NARROW(out, X86_LOCK_XADD, at_offset(RSP, STAGED_LANE_BITS), in_register(RAX));
        break;
    case X86_RECORD_VALUE:
        expand_record_value(self, instruction);
        break;
    case X86_RECORD_FINISH:
        expand_record_finish(self, instruction);
        break;
    default:
        expand_real(self, instruction);
    }
}
