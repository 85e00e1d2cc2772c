/* Proves a register allocation right, without any of the allocator's analyses.
 *
 * It runs the allocated code symbolically, tracking which values of the original code each register
 * and slot holds, and checks that every instruction finds the values that it used to name. */
#pragma once

#include "compiler/error.h"
#include "compiler/machine/machine.h"

typedef struct allocation_checker allocation_checker;

/* Remembers the function as it is before allocation. */
allocation_checker *checker_snapshot(const machine_function *function);

bool check_allocation(allocation_checker *checker, compile_error *error);
