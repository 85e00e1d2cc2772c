/* The compiler's options that gpujitd and gpuctl both take from their environment. */
#pragma once

#include "compiler/stress.h"
#include "protocol/error.h"

#include <stdint.h>

typedef struct compile_options {
    uint32_t max_registers; /* $GPUJIT_MAX_REGISTERS; zero for all of them */
    bool check;             /* $GPUJIT_CHECK */
    stress_set stress;      /* $GPUJIT_STRESS */
} compile_options;

bool compile_options_from_environment(compile_options *options, rpc_error *error);

/* Any cap that a user gives is a cap: zero means the target's minimum, not all registers. */
uint32_t register_cap(uint64_t given);

/* `source` names where the text came from, for the message. */
bool register_cap_parse(const char *text, const char *source, uint32_t *cap, rpc_error *error);
