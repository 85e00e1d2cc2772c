/* Finds the elements of an array that a work item is sure to write. */
#pragma once

#include "compiler/compiler.h"
#include "compiler/ir/ir.h"

/* Takes all the nodes that may write to one array. The result's `step` is zero if they make no
 * cover, and its `is_read` is left to the caller. Needs analyse_control_flow. */
array_cover find_cover(const ir_function *function, const node_vector *stores);
