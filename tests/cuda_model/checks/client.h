/* A host program for the tests. Each test is a process of its own, with a driver of its own. */
#pragma once

#include "tests/cuda_model/driver/api.h"

#include <criterion/criterion.h>

enum {
    DATA_WORDS = 32,
    DATA_BYTES = DATA_WORDS * sizeof(uint64_t),
};

#define SUCCEEDS(call) cr_assert_eq(call, CUDA_SUCCESS, "%s: %s", #call, complaints())

extern stream *queue;
extern uint64_t device_data; /* of DATA_BYTES */
extern uint64_t *host_data;  /* pinned, as large, and zero */

/* Sets those up on the first GPU, and keeps what goes to stderr. */
void start(void);
const char *complaints(void);

/* Gives `body` six registers each of %p, %r, %l, %f and %d, and its parameter in %data. The body
 * starts at line 3. The text lasts until the next call. */
char *kernel_text(const char *body);
kernel *load(const char *body);

cuda_result launch(kernel *function, unsigned blocks, unsigned threads, uint64_t data);
cuda_result finish(void);

/* Copies host_data to the device, runs the body over it, and copies it back. */
cuda_result run(const char *body, unsigned blocks, unsigned threads);
