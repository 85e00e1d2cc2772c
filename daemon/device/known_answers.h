/* Small kernels whose answers C can compute, each aimed at something that a device, its driver or
 * our own code for it could get wrong while ordinary programs seem to work.
 *
 * Each takes three long[]: work item x reads element x of the first two, a and b, and writes that
 * of the third. Floating-point values travel as their bits. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct known_answer {
    const char *name;
    const char *ir_source;
    uint32_t max_registers;
    bool is_summed;      /* the items instead all add their answers to the third's last element */
    uint64_t input_mask; /* inputs are random within it, and odd */
    uint64_t (*answer)(uint64_t a, uint64_t b);

    /* NULL if no item does. One that does has its answer as its record's one value, too. */
    bool (*deoptimizes)(uint64_t a);
} known_answer;

/* Ends with one that has no name. */
extern const known_answer known_answers[];
