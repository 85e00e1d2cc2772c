/* Makes a kernel of any method. A copy of its class gains the like of
 *
 *     static void census$kernel(Receiver[] a, long[] b, Result[] results, int i) {
 *         census$started = true;  // only if asked: every guard then needs its frames
 *         results[i] = a[i].method(b[i]);
 *         census$returned = true;
 *     }
 *
 * so that no argument is known or the same in all lanes, and the result is needed. */
#pragma once

#include "compiler/compiler.h"

#define DRIVER_METHOD "census$kernel"

const class_file *add_driver(arena *memory, const class_file *owner, const class_method *method,
                             bool stores_first, uint32_t max_callee_bytes);

/* False if every path through the method ends in a deoptimization. */
bool driver_may_return(const compiled_kernel *kernel);
