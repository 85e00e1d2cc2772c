/* Where the objects that a reference may lead to are, and so where each new one must be.
 *
 * An object is published if it may be stored in one that other work items or the JVM can reach. The
 * rest die with their work item, and can be on its stack. The analysis ignores the order of
 * execution, and takes each field of all objects on the stack as one place, and of all others as
 * another. */
#pragma once

#include "compiler/ir/ir.h"

typedef enum object_home {
    HOME_CLIENT = 1 << 0, /* it existed before the run */
    HOME_HEAP = 1 << 1,
    HOME_STACK = 1 << 2,
    HOME_SHARED = HOME_CLIENT | HOME_HEAP
} object_home;

/* A set of object_homes for each node, by id. An allocation has just one. */
const uint8_t *find_homes(const ir_function *function);
