/* One method of the census, and what became of it. */
#pragma once

#include "tests/census/classes.h"

/* From FALSELY_REJECTED on, each is a fault of the compiler. */
#define OUTCOMES(X)                                                                                \
    X(VERIFIED, "verified, and left out of this slice")                                            \
    X(COMPILED, "compiled")                                                                        \
    X(ONLY_DEOPTIMIZES, "compiled to nothing but a deoptimization")                                \
    X(DECLINED, "declined")                                                                        \
    X(FALSELY_REJECTED, "FALSELY REJECTED")                                                        \
    X(MISCOMPILED, "FAILED A CHECK")                                                               \
    X(CRASHED, "CRASHED")                                                                          \
    X(HUNG, "HUNG")

typedef enum outcome {
#define X(name, text) OUTCOME_##name,
    OUTCOMES(X)
#undef X
} outcome;

typedef struct subject {
    const class_file *owner;
    const class_method *method;
    const char *target; /* NULL if it is only to be verified */
    bool stores_first;

    outcome outcome;
    char reason[240];
    uint32_t microseconds; /* of processor time */
} subject;

/* Verifies and compiles it, and sets all but the time. */
void examine(subject *self, class_list *classes);

/* Prints the counts by outcome and reason, the faults and the slowest. Returns whether all is well.
 */
bool report(subject *subjects, uint32_t count);
