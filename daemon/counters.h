/* What `gpuctl status` counts. Each worker adds to counters of its own, in a page that the
 * supervisor has mapped too, so counting costs a call no message and no system call. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define COUNTERS(X)                                                                                \
    X(CALLS, "calls")                                                                              \
    X(FAILED_CALLS, "failed_calls")                                                                \
    X(WORK_ITEMS, "work_items")                                                                    \
    X(DEOPTS, "deopts")                                                                            \
    X(RUN_US, "run_us")                                                                            \
    X(COMPILES, "compiles")                                                                        \
    X(DECLINED, "declined")                                                                        \
    X(CACHE_HITS, "cache_hits")                                                                    \
    X(COMPILE_US, "compile_us")

typedef enum counter {
#define X(name, text) COUNTER_##name,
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
