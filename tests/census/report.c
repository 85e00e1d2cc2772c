#include "tests/census/subject.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SLOWEST = 10,
    EXAMPLES = 3 /* of each fault */
};

static const char *const outcome_names[] = {
#define X(name, text) text,
    OUTCOMES(X)
#undef X
};

static int compare_outcomes(const void *left, const void *right) {
    const subject *one = left;
    const subject *other = right;
    return one->outcome != other->outcome ? (int)one->outcome - (int)other->outcome
                                          : strcmp(one->reason, other->reason);
}

static int slower_first(const void *left, const void *right) {
    const subject *one = left;
    const subject *other = right;
    return (one->microseconds < other->microseconds) - (one->microseconds > other->microseconds);
}

static void print_subject(const subject *self) {
    printf("%10.1f ms  %s.%s%s, %s: %s\n", self->microseconds / 1e3, self->owner->name,
           self->method->name, self->method->descriptor, self->target ? self->target : "no target",
           outcome_names[self->outcome]);
}

static void print_counts(subject *subjects, uint32_t count) {
    qsort(subjects, count, sizeof *subjects, compare_outcomes);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const subject *kind = &subjects[first];
        while (end < count && compare_outcomes(kind, &subjects[end]) == 0) {
            end++;
        }
        printf("%7u %s%s%s\n", end - first, outcome_names[kind->outcome], *kind->reason ? ", " : "",
               kind->reason);
        for (uint32_t i = first;
             kind->outcome >= OUTCOME_FALSELY_REJECTED && i < end && i < first + EXAMPLES; i++) {
            print_subject(&subjects[i]);
        }
    }
}

bool report(subject *subjects, uint32_t count) {
    double seconds = 0;
    uint32_t faults = 0;
    uint32_t compiled = 0;
    for (const subject *one = subjects; one < subjects + count; one++) {
        seconds += one->microseconds / 1e6;
        faults += one->outcome >= OUTCOME_FALSELY_REJECTED;
        compiled += one->outcome == OUTCOME_COMPILED || one->outcome == OUTCOME_ONLY_DEOPTIMIZES;
    }
    printf("%u methods have bytecode. They took %.1f s of processor time.\n", count, seconds);
    print_counts(subjects, count);
    printf("The slowest, with checks on:\n");
    qsort(subjects, count, sizeof *subjects, slower_first);
    for (uint32_t i = 0; i < count && i < SLOWEST; i++) {
        print_subject(&subjects[i]);
    }
    return faults == 0 && compiled > 0;
}
