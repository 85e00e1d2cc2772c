/* A plain client of the HSA runtime, which knows nothing of the model or of our own hsa/.
 *
 * Criterion runs each test in a process of its own, so the client is a global, nothing is freed,
 * and a test may set the model's variables before it starts one. A failed call fails the test. */
#pragma once

#include <criterion/criterion.h>
#include <hsa/hsa_ext_amd.h>
#include <stdbool.h>

typedef enum run_outcome {
    RUN_FINISHED,
    RUN_MEMORY_FAULT,
    RUN_QUEUE_ERROR,
    RUN_UNFINISHED,
} run_outcome;

typedef struct code_image {
    uint32_t *words;
    size_t bytes;
} code_image;

/* Takes the value of $GPUJIT_MODEL_GPUS, and uses the last of them. */
void start_client(const char *gpus);

/* The names of the GPUs that the runtime lists, with commas between. */
const char *listed_gpus(void);

/* `source` is the name of a file in kernels/, without its extension. */
code_image read_code(const char *source, const char *processor);
hsa_status_t load_code(code_image image);

/* Starts a client with one GPU, and loads a source's code on it. */
void start_with(const char *source, const char *processor);

hsa_status_t try_device_memory(size_t bytes, void **address);
void *device_memory(size_t bytes);
void *host_memory(size_t bytes, bool is_given_to_gpu);
void *on_device(const void *contents, size_t bytes);
void copy(void *to, const void *from, size_t bytes);

/* In workgroups of 64 by 1. */
void submit_with(const char *kernel, uint32_t width, uint32_t height, void *arguments);
void submit(const char *kernel, uint32_t width, uint32_t height, void *out, const void *in);
run_outcome await_run(uint32_t milliseconds);
run_outcome run(const char *kernel, uint32_t width, void *out, const void *in);
void destroy_queue(void);

/* From now on, stderr is kept for `complaints`. */
void keep_complaints(void);
const char *complaints(void);

/* Defines a test for each processor. The body that follows has `processor`. */
#define TEST_BOTH(suite, name)                                                                     \
    static void suite##_##name(const char *processor);                                             \
    Test(suite, name##_on_gfx90a) {                                                                \
        suite##_##name("gfx90a");                                                                  \
    }                                                                                              \
    Test(suite, name##_on_gfx942) {                                                                \
        suite##_##name("gfx942");                                                                  \
    }                                                                                              \
    static void suite##_##name(const char *processor)
