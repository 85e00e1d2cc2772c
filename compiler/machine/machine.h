/* The machine IR: a target's instructions over virtual registers, in SSA form.
 *
 * The allocator knows no opcodes. What it needs of an instruction is data on the instruction, and
 * what it needs of a machine is in the register banks. A spill slot and a constant are values like
 * any other, in another storage, so spilling, reloading and rematerialising are all moves.
 *
 * Lanes matter only to the instructions that take a mask as an operand. All others, moves included,
 * act on whole registers, so every value is live along the edges of the linearised function. */
#pragma once

#include "compiler/support/vector.h"

/* Registers are numbered from zero in the order of preference, and the target names them. */
typedef struct register_bank {

    uint32_t allocatable; /* the next number is a scratch register, which no value lives in */
    uint32_t reserved;    /* how many more the target uses, the scratch register included */
    uint32_t minimum;     /* the most allocatable ones that an instruction needs at once */
} register_bank;

/* Where 64-bit values take aligned pairs of registers, the pairs are banks of their own, carved
 * from the same files. Then no value has a width, and no file can fragment. */
enum {
    BANK_SCALAR,
    BANK_VECTOR,
    BANK_SCALAR_PAIR,
    BANK_VECTOR_PAIR,
    BANK_COUNT
};

typedef enum storage {
    IN_REGISTER,
    IN_SLOT,
    IN_CONSTANT /* has no definition, and never changes */
} storage;

typedef uint32_t value_id; /* zero is none */

typedef struct machine_value {
    uint8_t bank;
    uint8_t storage;
    uint32_t location;    /* a register's or a slot's number, once assigned */
    const void *constant; /* the target's description of one */
} machine_value;

enum {
    OPCODE_MOVE, /* made by the allocator; a target's own opcodes follow */
    MAX_USES = 5
};

typedef enum instruction_flag {
    INSTRUCTION_PURE = 1 << 0,          /* may be shared and moved */
    INSTRUCTION_EARLY_CLOBBER = 1 << 1, /* the result may not share a register with a use */
    INSTRUCTION_TWO_ADDRESS = 1 << 2,   /* cheaper if it shares the first use's */
    INSTRUCTION_OBSERVES = 1 << 3,      /* takes its uses from wherever they are */
    INSTRUCTION_HAS_EFFECT = 1 << 4,    /* stays even if nothing needs its result */
} instruction_flag;

/* One without a result is there for its effect. */
typedef struct machine_instruction {
    value_id result;
    value_id uses[MAX_USES];
    uint16_t opcode;
    uint8_t flags;
    uint8_t memory_uses; /* a bit for each use that may be a slot or a constant */

    /* These are the target's. */
    int32_t immediate;
    int32_t offset;
    uint8_t scale;
    uint8_t condition;
    uint16_t bytes;
} machine_instruction;

typedef VECTOR(machine_instruction *) instruction_vector;

/* Its inputs may be in any storage, in the order of its block's predecessors. */
typedef struct machine_phi {
    value_id result;
    id_vector inputs;
} machine_phi;

typedef VECTOR(machine_phi) phi_vector;

/* No edge is critical. A block with one successor has no instruction for the jump, so whatever is
 * appended to it runs on that edge. */
typedef struct machine_block {
    phi_vector phis;
    instruction_vector instructions;
    id_vector predecessors;
    id_vector successors;
    uint32_t loop_depth;
    uint32_t loop_end;  /* of a loop's header: the index past the loop's last block; else zero */
    bool in_tight_loop; /* a short innermost one */
    bool cold;
} machine_block;

/* What a bank's values came to take. */
typedef struct bank_usage {
    uint32_t registers;
    uint32_t slots;
    uint32_t spills;
} bank_usage;

/* Blocks are in the order that analyse_control_flow gives. */
typedef struct machine_function {
    arena *memory;
    register_bank banks[BANK_COUNT];
    bank_usage usage[BANK_COUNT];
    VECTOR(machine_value) values;
    VECTOR(machine_block) blocks;
    uint32_t *pressure[BANK_COUNT]; /* kept by register_pressure */
} machine_function;

machine_function *machine_function_make(arena *memory, const register_bank *banks);
value_id machine_value_make(machine_function *function, unsigned bank, storage where);
machine_instruction *machine_move(machine_function *function, value_id to, value_id from);

static inline machine_value *value_of(const machine_function *function, value_id value) {
    return &function->values.items[value];
}

static inline machine_block *block_of(const machine_function *function, uint32_t index) {
    return &function->blocks.items[index];
}
