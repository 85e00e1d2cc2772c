/* What differs between AMD's processors. A new generation is a row, and perhaps a column. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct amdgcn_processor {
    const char *name;
    uint8_t elf_machine; /* EF_AMDGPU_MACH */
    bool sets_up_flat_scratch;
    bool has_scope_bits; /* sc0 and sc1 in place of glc */

    uint32_t register_file; /* vector registers that the waves of one SIMD share */
    uint32_t register_granule;
    uint32_t max_waves;

    /* Wait states from a vector instruction's result to another's use of it. */
    uint8_t scalar_result_to_vector;
    uint8_t vector_result_to_lane_read;
    uint8_t transcendental_to_vector;
} amdgcn_processor;

/* Name, then the other columns in order. */
#define AMDGCN_PROCESSORS(X)                                                                       \
    X(gfx90a, 0x3f, false, false, 512, 8, 8, 0, 0, 0)                                              \
    X(gfx942, 0x4c, true, true, 512, 8, 8, 2, 1, 1)
