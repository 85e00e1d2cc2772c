/* A load's result may be neither read nor overwritten until s_waitcnt has covered it. Vector memory
 * instructions finish in order, so each gets a number. Scalar loads finish in any order, so only a
 * count of zero covers one. */
#include "tests/model/gpu/decode.h"
#include "tests/model/gpu/rules.h"

enum {
    MAX_VECTOR_COUNT = 63 /* the wave stalls rather than let its counter overflow */
};

static void require_arrived(wave *self, const register_list *registers) {
    const wave_history *history = &self->history;
    for (unsigned i = 0; i < registers->count; i++) {
        if (history->vectors[registers->numbers[i]].loaded_by > history->accesses_awaited) {
            violate(self, "missing wait", "v%u is still being loaded", registers->numbers[i]);
        }
    }
}

static void note_vector_access(wave_history *history, const instruction *current) {
    history->accesses_issued++;
    if (history->accesses_issued - history->accesses_awaited > MAX_VECTOR_COUNT) {
        history->accesses_awaited++;
    }
    for (unsigned i = 0; i < current->vector_writes.count; i++) {
        history->vectors[current->vector_writes.numbers[i]].loaded_by = history->accesses_issued;
    }
}

void check_waits(wave *self, const instruction *current) {
    wave_history *history = &self->history;
    execution_unit unit = current->operation->unit;
    scalar_set early = (current->scalar_reads | current->scalar_writes) & history->loading_scalars;
    if (early) {
        violate(self, "missing wait", "%s is still being loaded",
                scalar_name(take_scalar(&early)).text);
    }
    if (history->accesses_issued != history->accesses_awaited) {
        require_arrived(self, &current->vector_reads);
        if (unit != UNIT_VECTOR_MEMORY) { /* one load may follow another into a register */
            require_arrived(self, &current->vector_writes);
        }
    }

    if (unit == UNIT_VECTOR_MEMORY) {
        note_vector_access(history, current);
    } else if (unit == UNIT_SCALAR_MEMORY) {
        history->loading_scalars |= current->scalar_writes;
    }
}
