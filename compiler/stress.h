/* Stress modes: ways to compile and run a kernel that must not change its result, and that make a
 * fault likelier to show. They are for tests, which name them in $GPUJIT_STRESS. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Name, word and what it does. */
#define STRESS_MODES(X)                                                                            \
    X(FAIL_GUARDS, "fail_guards", "Each guard in turn fails for a work item")                      \
    X(DECLINE, "decline", "The optimistic version declines every group")                           \
    X(ONE_LANE, "one_lane", "A scalar version runs in place of the optimistic one")                \
    X(JUNK_LANES, "junk_lanes", "Loads and stores find junk in inactive lanes")                    \
    X(PAGE_BEFORE, "page_before", "Each array starts at an inaccessible page")                     \
    X(PAGE_AFTER, "page_after", "Each array ends at an inaccessible page")

/* The passes that only make code faster. The word no_NAME has RUN skip one. */
#define OPTIONAL_PASSES(X)                                                                         \
    X(relax_frame_states)                                                                          \
    X(flatten_branches)                                                                            \
    X(unroll_loops)                                                                                \
    X(replace_lone_objects)                                                                        \
    X(hoist_invariants)                                                                            \
    X(apply_ranges)                                                                                \
    X(speculate)                                                                                   \
    X(scalarise_tests)                                                                             \
    X(assume_consecutive)                                                                          \
    X(merge_checks)                                                                                \
    X(hoist_assumptions)                                                                           \
    X(gather_checks)

typedef enum stress_mode {
#define X(name, word, meaning) STRESS_##name,
    STRESS_MODES(X)
#undef X
#define X(pass) STRESS_WITHOUT_##pass,
    OPTIONAL_PASSES(X)
#undef X
        STRESS_MODE_COUNT
} stress_mode;

/* A bit for each mode. */
typedef uint32_t stress_set;

_Static_assert(STRESS_MODE_COUNT <= 32, "a set must have room for every mode");

static inline bool is_stressed(stress_set modes, stress_mode mode) {
    return modes >> mode & 1;
}

static inline const char *stress_word(stress_mode mode) {
    static const char *const words[] = {
#define X(name, word, meaning) word,
        STRESS_MODES(X)
#undef X
#define X(pass) "no_" #pass,
            OPTIONAL_PASSES(X)
#undef X
    };
    return words[mode];
}
