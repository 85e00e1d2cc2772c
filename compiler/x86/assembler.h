/* Encodes instructions, and prints them too if the buffer has a listing, in a form that the GNU
 * assembler reads. */
#pragma once

#include "compiler/machine/pipeline.h"
#include "compiler/x86/instructions.h"

enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    NO_INDEX
};

typedef struct x86_operand {
    enum {
        OPERAND_REGISTER,
        OPERAND_IMMEDIATE,
        OPERAND_MEMORY,
        OPERAND_LABEL /* memory, relative to the instruction pointer */
    } kind;
    uint8_t base; /* or the register */
    uint8_t index;
    uint8_t scale; /* log2 */
    int32_t value; /* the immediate, the displacement or the label */
} x86_operand;

typedef struct x86_instruction {
    x86_opcode opcode;
    x86_operand operands[4];
    bool wide;
    x86_condition condition;
} x86_instruction;

typedef struct label_use {
    uint32_t label;
    uint32_t field; /* where the 32-bit displacement is */
    uint32_t end;   /* of its instruction */
} label_use;

typedef struct assembler {
    code_buffer *code;
    const char *name; /* makes labels unique in the listing */
    id_vector labels; /* their offsets */
    VECTOR(label_use) uses;
} assembler;

void assemble(assembler *self, x86_instruction instruction);
void assemble_jump(assembler *self, x86_condition condition, uint32_t label);
void assemble_data(assembler *self, const int64_t *words, uint32_t count);
/* Pads with instructions that do nothing. */
void assemble_alignment(assembler *self, uint32_t bytes);

uint32_t make_label(assembler *self);
void bind_label(assembler *self, uint32_t label);
/* Once all labels are bound. */
void resolve_labels(assembler *self);

static inline x86_operand in_register(unsigned number) {
    return (x86_operand){OPERAND_REGISTER, .base = (uint8_t)number};
}

static inline x86_operand immediate(int32_t value) {
    return (x86_operand){OPERAND_IMMEDIATE, .value = value};
}

static inline x86_operand indexed(unsigned base, unsigned index, unsigned scale, int32_t offset) {
    return (x86_operand){OPERAND_MEMORY, (uint8_t)base, (uint8_t)index, (uint8_t)scale, offset};
}

static inline x86_operand at_offset(unsigned base, int32_t offset) {
    return indexed(base, NO_INDEX, 0, offset);
}

/* Assembles a general instruction of 32 bits, one of 64, or any vector instruction. */
#define NARROW(out, opcode, ...)                                                                   \
    assemble(out, (x86_instruction){opcode, {__VA_ARGS__}, .wide = false})
#define WIDE(out, opcode, ...) assemble(out, (x86_instruction){opcode, {__VA_ARGS__}, .wide = true})
