/* A kernel as a stream of real instructions and labels. Each goes straight through three stages,
 * which add waits, add padding for hazards, and assemble, so only the bytes are ever stored. */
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

typedef struct gcn_label {
    bool is_loop_head;
    bool is_placed;
    uint32_t word;            /* of the code */
    uint32_t branches_before; /* how many */
} gcn_label;

typedef struct gcn_branch {
    gcn_opcode opcode;
    int32_t label;
    uint32_t word;
    bool is_far;
} gcn_branch;

typedef struct gcn_program {
    arena *memory;
    const amdgcn_processor *processor;
    code_buffer *code;
    VECTOR(gcn_label) labels;
    VECTOR(gcn_branch) branches;
    bool falls_through; /* from the last instruction */
    struct scoreboard *loads;
    struct padder *padder;

    /* An earlier attempt at the same stream, in which some branches were out of reach, or NULL. */
    const struct gcn_program *draft;
} gcn_program;

/* Starts `code` afresh. */
gcn_program *program_make(const amdgcn_processor *processor, code_buffer *code,
                          const gcn_program *draft);
int32_t program_label(gcn_program *program);

/* The three stages, each of which calls the next. A wait counts as a wait state. */
void add_with_waits(gcn_program *program, const gcn_instruction *instruction);
void add_with_padding(gcn_program *program, const gcn_instruction *instruction);
void add_assembled(gcn_program *program, const gcn_instruction *instruction);

/* Appends the bytes, and the text if a listing is wanted. A branch's distance is left at zero. */
void assemble_instruction(const gcn_program *program, const gcn_instruction *instruction);

struct padder *padder_make(arena *memory);

/* Returns false if some branch is out of reach. The program can then serve as a draft. */
bool resolve_branches(gcn_program *program);

static inline void program_add(gcn_program *program, gcn_instruction instruction) {
    add_with_waits(program, &instruction);
}

#define EMIT(program, opcode, result, ...)                                                         \
    program_add(program, (gcn_instruction){opcode, result, {__VA_ARGS__}, .offset = 0})
/* For a branch, and to place a label. */
#define EMIT_TO(program, code, label)                                                              \
    program_add(program, (gcn_instruction){.opcode = (code), .offset = (label)})

#define NO_OPERAND ((gcn_operand){0})

static inline bool is_branch(const gcn_instruction *instruction) {
    return instruction->opcode != GCN_LABEL && (gcn_forms[instruction->opcode].flags & BRANCHES);
}

static inline bool branches_backward(const gcn_program *program,
                                     const gcn_instruction *instruction) {
    return is_branch(instruction) && program->labels.items[instruction->offset].is_placed;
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
