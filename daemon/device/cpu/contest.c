#include "daemon/device/cpu/contest.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    CLEAR_LEAD = 4,
    MAX_LEAD = 8,
    MAX_OPEN_ROUNDS = 32, /* two that are still level by then are as good as each other */
    REST_FACTOR = 256     /* times the length of a round */
};

bool contest_is_due(const contest *self, uint64_t now) {
    return now >= atomic_load_explicit(&self->next_round_at, memory_order_relaxed);
}

bool contest_scalar_goes_first(const contest *self) {
    return atomic_load_explicit(&self->rounds, memory_order_relaxed) % 2 == 0;
}

/* Counting wins, not ticks, keeps a thread that was interrupted from deciding the matter. */
void contest_record(contest *self, uint64_t vector_ticks, uint64_t scalar_ticks, uint64_t now) {
    int lead = atomic_load_explicit(&self->scalar_lead, memory_order_relaxed);
    lead = scalar_ticks < vector_ticks ? MIN(lead + 1, MAX_LEAD) : MAX(lead - 1, -MAX_LEAD);
    atomic_store_explicit(&self->scalar_lead, lead, memory_order_relaxed);
    unsigned rounds = atomic_fetch_add_explicit(&self->rounds, 1, memory_order_relaxed);
    if (abs(lead) >= CLEAR_LEAD || rounds >= MAX_OPEN_ROUNDS) {
        atomic_store_explicit(&self->next_round_at,
                              now + REST_FACTOR * (vector_ticks + scalar_ticks),
                              memory_order_relaxed);
    }
}

bool contest_favours_scalar(const contest *self) {
    return atomic_load_explicit(&self->scalar_lead, memory_order_relaxed) > 0;
}
