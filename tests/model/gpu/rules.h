/* The rules about registers. Each check runs before an instruction takes effect: it calls violate
 * if the rule is broken, and otherwise notes the instruction in the wave's history. */
#pragma once

#include "tests/model/gpu/wave.h"

enum {
    /* Where a wave's clock starts, so that a time of zero is beyond every hazard's reach. */
    START_OF_CLOCK = 16
};

void check_waits(wave *self, const instruction *current);
void check_hazards(wave *self, const instruction *current);
void check_initialisation(wave *self, const instruction *current);

/* For the instructions that read a single lane, whether or not it is active. */
void require_initialised(wave *self, unsigned vector, uint64_t mask);

static inline void check_register_limits(wave *self, const instruction *current) {
    const dispatch *owner = self->dispatch;
    if (current->vector_end > owner->vector_limit) {
        violate(self, "register beyond the descriptor", "it allows %u vector registers",
                owner->vector_limit);
    }
    if (current->scalar_end > owner->scalar_limit) {
        violate(self, "register beyond the descriptor", "it allows %u scalar registers",
                owner->scalar_limit);
    }
}
