/* What the tests of the hsa driver have in common. They run the real daemon and the real HSA
 * runtime over the software GPU. */
#pragma once

#include "tests/unit/harness/calls.h"

#include <stdlib.h>

/* Makes the test's folder too. The test may then set the model's variables. */
void use_model(void);

/* Starts the daemon, and connects to hsa:0. */
peer *start_on_gpu(void);

/* Adds a to b in sum, as add_kernel does. */
void begin_add(peer *client, int_array a, int_array b, int_array sum);

/* Element i must be first + i * step. */
void assert_ints(int_array array, int32_t first, int32_t step);
