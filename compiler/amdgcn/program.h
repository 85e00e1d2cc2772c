/* A kernel as one flat list of real instructions and labels, and the passes that finish it. */
#pragma once

#include "compiler/amdgcn/amdgcn.h"
#include "compiler/amdgcn/instructions.h"

typedef struct gcn_operand {
    uint16_t first;
    uint8_t count; /* of registers; zero for a constant, and for no operand */
    bool negated;
    bool absolute;
    int64_t bits;
} gcn_operand;

typedef struct gcn_instruction {
    gcn_opcode opcode;
    gcn_operand result;
    gcn_operand sources[3];
    int32_t offset; /* of an address; the label of a branch or GCN_LABEL; the immediate of s_nop */
    uint8_t vector_count; /* what an s_waitcnt lets remain, or NO_WAIT */
    uint8_t scalar_count;
    bool is_device_wide; /* a load, a store or a cache's upkeep that other compute units must see */
} gcn_instruction;

enum {
    NO_WAIT = 0xff
};

typedef VECTOR(gcn_instruction) gcn_instructions;

typedef struct gcn_program {
    arena *memory;
    const amdgcn_processor *processor;
    gcn_instructions instructions;
    VECTOR(bool) is_loop_head; /* by label */
} gcn_program;

void program_add(gcn_program *program, gcn_instruction instruction);
int32_t program_label(gcn_program *program);

#define EMIT(program, opcode, result, ...)                                                         \
    program_add(program, (gcn_instruction){opcode, result, {__VA_ARGS__}, .offset = 0})
/* For a branch, and to place a label. */
#define EMIT_TO(program, code, label)                                                              \
    program_add(program, (gcn_instruction){.opcode = (code), .offset = (label)})

void insert_waits(gcn_program *program);
/* After insert_waits, since a wait counts as a wait state. */
void insert_hazard_padding(gcn_program *program);
/* Appends the instructions' bytes, and their text if a listing is wanted. */
void assemble_program(gcn_program *program, code_buffer *code);

#define NO_OPERAND ((gcn_operand){0})

static inline bool is_branch(const gcn_instruction *instruction) {
    return instruction->opcode != GCN_LABEL && (gcn_forms[instruction->opcode].flags & BRANCHES);
}

static inline gcn_operand registers(unsigned first, unsigned count) {
    return (gcn_operand){.first = (uint16_t)first, .count = (uint8_t)count};
}

static inline gcn_operand literal(int64_t bits) {
    return (gcn_operand){.bits = bits};
}

/* Of a pair or a constant. A single register is its own low half. */
static inline gcn_operand half_of(gcn_operand whole, bool high) {
    whole.bits = (int32_t)(whole.bits >> (high ? 32 : 0));
    whole.first += whole.count == 2 && high;
    whole.count = whole.count ? 1 : 0;
    return whole;
}
