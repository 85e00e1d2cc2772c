/* What the tests of the GPU drivers have in common. They run the real daemon over a software model.
 * The cases in this folder are part of each driver's suite, whose model.c supplies the first three.
 */
#pragma once

#include "tests/unit/harness/calls.h"

#include <stdlib.h>

/* Makes the test's folder too. The test may then set the model's variables. */
void use_model(void);

/* Gives each of the model's GPUs 64 MiB. */
void use_little_memory(void);

/* To the driver's first GPU. */
peer *connect_to_gpu(void);

/* Starts the daemon, and connects so. */
peer *start_on_gpu(void);

/* Adds a to b in sum, as add_kernel does. */
void begin_add(peer *client, int_array a, int_array b, int_array sum);

/* Returns the request's id. It has few work items, since a model takes each in turn as far as its
 * first look at the cancel flag. */
uint32_t start_narrow_endless_run(peer *client);

/* Element i must be first + i * step. */
void assert_ints(int_array array, int32_t first, int32_t step);

/* The models count launches in each process, and the self-test's has fewer than this. */
#define FAULTY_LAUNCH "16"

/* For a model that has been told to fail then. Only that client suffers, and it learns why. */
void assert_fault_is_explained(const char *explanation);
