/* How many work items a version of a kernel runs at a time. */
#pragma once

#include "compiler/ir/ir.h"

enum {
    LANES_PER_REGISTER = 8,
    VECTOR_REGISTERS = 16
};

/* For the optimistic version. Both need analyse_divergence. */
uint32_t choose_lanes(const ir_function *function);

/* Whether one work item at a time might be faster than a group. */
bool may_prefer_one_lane(const ir_function *function);
