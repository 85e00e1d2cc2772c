/* The gfx90a and gfx942 targets: one work item in each lane of a wave.
 *
 * Uniform and strided ints live in scalar registers, and masks in scalar pairs. All else lives in
 * vector registers, unless it is uniform and has only been loaded.
 *
 * Exec is all ones except around memory instructions, which take their mask as an operand, and a
 * divergent phi is a v_cndmask. So no register has lanes that a copy or a spill could lose, and the
 * whole pipeline down to the allocator is the one that the CPU target tests at native speed.
 *
 * A kernel is the optimistic version followed by the exact one, to which a declined wave jumps. */
#pragma once

#include "compiler/amdgcn/processor.h"
#include "compiler/machine/pipeline.h"

#define X(name, ...) extern const machine_target amdgcn_##name##_target;
AMDGCN_PROCESSORS(X)
#undef X

/* Registers that no value is given. */
enum {
    SGPR_LAUNCH = 0, /* a pair */
    SGPR_GROUP_X = 2,
    SGPR_GROUP_Y = 3,
    SGPR_POLL_CLOCK = 4,
    SGPR_ZERO = 5,
    SGPR_SCRATCH = 6, /* a pair */
    RESERVED_SGPRS = 8,

    VGPR_LANE = 0,
    VGPR_SCRATCH = 2, /* a pair; v1 is the first that values get */
    RESERVED_VGPRS = 3
};

/* With the pair after the scratch pair, which a function that needs four in a row reserves. */
static inline uint32_t reserved_vgprs(const machine_function *function) {
    return RESERVED_VGPRS + 2 * function->banks[BANK_VECTOR_PAIR].reserved;
}

enum {
    LOOP_WEIGHT_BITS = 5, /* a loop is taken to go around 32 times */
    MAX_WEIGHED_DEPTH = 6
};

/* How often a block is taken to run. */
static inline uint32_t block_weight(const machine_block *block) {
    uint32_t depth = block->loop_depth < MAX_WEIGHED_DEPTH ? block->loop_depth : MAX_WEIGHED_DEPTH;
    return block->cold ? 0 : 1U << LOOP_WEIGHT_BITS * depth;
}

void amdgcn_select(const ir_function *linear, machine_function *function, site_table *sites);
/* Reorders each block, so that loads are in flight together and tests need no comparison. */
void amdgcn_schedule(machine_function *function);
/* Keeps the launch's fields and the constants that are used most in up to `room` scalar registers
 * after the reserved ones. Returns how many it took. */
uint32_t amdgcn_pin_constants(machine_function *function, uint32_t room);
void amdgcn_choose_budget(const machine_target *self, machine_function *const *versions,
                          unsigned version, uint32_t max_registers);
bool amdgcn_encode(const machine_target *self, machine_function *const *versions, code_buffer *code,
                   compiled_kernel *kernel, compile_error *error);

/* How many waves fit on a SIMD. */
uint32_t amdgcn_occupancy(const amdgcn_processor *processor, uint32_t vector_registers);
