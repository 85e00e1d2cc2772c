/* What is counted for each client, in its ledger, and summed for `gpuctl status`. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define COUNTERS(X)                                                                                \
    X(CALLS, "calls", "Runs that have ended")                                                      \
    X(FAILED_CALLS, "failed_calls", "Runs that failed")                                            \
    X(WORK_ITEMS, "work_items", "Work items in runs that succeeded")                               \
    X(DEOPTS, "deopts", "Work items that were left for the JVM to finish")                         \
    X(RUN_US, "run_us", "Time in runs")                                                            \
    X(COMPILES, "compiles", "Kernels compiled")                                                    \
    X(DECLINED, "declined", "Kernels that could not be compiled")                                  \
    X(CACHE_HITS, "cache_hits", "Kernels found in a cache")                                        \
    X(COMPILE_US, "compile_us", "Time in the compiler")

typedef enum counter {
#define X(name, text, meaning) COUNTER_##name,
    COUNTERS(X)
#undef X
    COUNTER_COUNT
} counter;

typedef struct counters {
    _Atomic uint64_t values[COUNTER_COUNT];
} counters;

static inline void counters_add(counters *self, counter which, uint64_t amount) {
    atomic_fetch_add_explicit(&self->values[which], amount, memory_order_relaxed);
}

static inline uint64_t counters_get(const counters *self, counter which) {
    return atomic_load_explicit(&self->values[which], memory_order_relaxed);
}
