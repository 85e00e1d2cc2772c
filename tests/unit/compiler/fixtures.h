/* What the compiler's tests share. Each test is a process of its own, and frees nothing. */
#pragma once

#include "compiler/ir/ir.h"

arena *test_memory(void);

/* Both fail the test unless the function is well formed. */
void assert_well_formed(const ir_function *function);
ir_function *parse_function(const char *source);

char *read_file(const char *path);

/* Ends the string at the first `separator`, and returns what follows that, or NULL if it has none.
 */
char *split_at(char *string, const char *separator);

/* The same sequence for the same seed on every host. */
typedef struct generator {
    uint64_t state;
} generator;

uint32_t random_below(generator *random, uint32_t limit);

/* Reducible control flow of about `size` blocks, after analyse_control_flow. Its only nodes are the
 * tests: of the work item's number in half the branches, and of argument zero in the others. It
 * may have several returns, endless loops and, on request, switches. */
ir_function *random_control_flow(generator *random, uint32_t size, bool with_switches);
