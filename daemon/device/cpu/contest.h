/* Which is faster, a kernel's optimistic version or its scalar one? That depends on the processor
 * and on the data, so the threads time the two on neighbouring work items. Both give the same
 * results. Once one has a clear lead, rounds become rare enough to cost next to nothing. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* A zeroed contest is open. Threads share it, and a lost update does no harm. Times are in ticks of
 * any one clock. */
typedef struct contest {
    atomic_int scalar_lead; /* in rounds won */
    atomic_uint rounds;
    atomic_uint_fast64_t next_round_at;
} contest;

bool contest_is_due(const contest *self, uint64_t now);
/* The second to run finds the caches warm, so they take turns. */
bool contest_scalar_goes_first(const contest *self);
void contest_record(contest *self, uint64_t vector_ticks, uint64_t scalar_ticks, uint64_t now);
bool contest_favours_scalar(const contest *self);
