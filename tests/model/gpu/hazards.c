/* The hardware does not stall for some dependences: the code must put wait states between the two
 * instructions. These are the cases in LLVM's GCNHazardRecognizer that plain compute code meets. */
#include "tests/model/gpu/decode.h"
#include "tests/model/gpu/rules.h"

/* Wait states after a vector instruction. */
enum {
    SCALAR_TO_MEMORY = 5,
    SCALAR_TO_LANE_NUMBER = 4,
    VCC_TO_DIVISION = 4,
    CDNA3_SCALAR_TO_VECTOR = 2,
    CDNA3_VECTOR_TO_LANE_READ = 1,
    CDNA3_TRANSCENDENTAL_TO_VECTOR = 1,
};

/* Wait states from a store of more than 64 bits to a vector instruction that overwrites them. */
enum {
    STORE_TO_OVERWRITE = 1,
    CDNA3_STORE_TO_OVERWRITE = 2,
};

static uint64_t states_since(const wave *self, uint64_t time) {
    return self->history.clock - time - 1;
}

static void space_scalars(wave *self, scalar_set registers, unsigned needed) {
    while (registers) {
        unsigned number = take_scalar(&registers);
        if (states_since(self, self->history.scalar_computed_at[number]) < needed) {
            violate(self, "hazard", "%s needs %u wait states after a vector instruction writes it",
                    scalar_name(number).text, needed);
        }
    }
}

static void check_scalar_sources(wave *self, const instruction *current, bool is_cdna3) {
    const operation *meaning = current->operation;
    if (meaning->unit == UNIT_VECTOR_MEMORY) {
        space_scalars(self, current->scalar_reads, SCALAR_TO_MEMORY);
        return;
    }
    const operand *lane = &current->sources[1];
    if (meaning->traits & (READS_ONE_LANE | WRITES_ONE_LANE) && lane->kind == OPERAND_SCALAR) {
        space_scalars(self, scalar_range(lane->first, 1), SCALAR_TO_LANE_NUMBER);
    }
    if (meaning->traits & READS_VCC) {
        space_scalars(self, scalar_range(VCC, 2), VCC_TO_DIVISION);
    }
    if (is_cdna3) {
        space_scalars(self, current->scalar_reads, CDNA3_SCALAR_TO_VECTOR);
    }
}

static void check_cdna3_vector_sources(wave *self, const instruction *current) {
    uint32_t traits = current->operation->traits;
    for (unsigned i = 0; i < current->vector_reads.count; i++) {
        unsigned number = current->vector_reads.numbers[i];
        const vector_history *source = &self->history.vectors[number];
        if (traits & READS_ONE_LANE &&
            states_since(self, source->computed_at) < CDNA3_VECTOR_TO_LANE_READ) {
            violate(self, "hazard", "v%u needs a wait state before a lane of it is read", number);
        }
        if (!(traits & IS_TRANSCENDENTAL) &&
            states_since(self, source->approximated_at) < CDNA3_TRANSCENDENTAL_TO_VECTOR) {
            violate(self, "hazard", "v%u needs a wait state after a transcendental", number);
        }
    }
}

static void note_computed(wave *self, const instruction *current, bool is_cdna3) {
    wave_history *history = &self->history;
    unsigned needed = is_cdna3 ? CDNA3_STORE_TO_OVERWRITE : STORE_TO_OVERWRITE;
    for (unsigned i = 0; i < current->vector_writes.count; i++) {
        unsigned number = current->vector_writes.numbers[i];
        vector_history *result = &history->vectors[number];
        if (states_since(self, result->stored_at) < needed) {
            violate(self, "hazard", "v%u is overwritten while a wide store reads it", number);
        }
        result->computed_at = history->clock;
        if (current->operation->traits & IS_TRANSCENDENTAL) {
            result->approximated_at = history->clock;
        }
    }
    for (scalar_set written = current->scalar_writes; written;) {
        history->scalar_computed_at[take_scalar(&written)] = history->clock;
        history->any_scalar_computed_at = history->clock;
    }
}

static void note_stored(wave_history *history, const operand *data) {
    for (unsigned i = 0; data->count > 2 && i < data->count; i++) {
        history->vectors[data->first + i].stored_at = history->clock;
    }
}

void check_hazards(wave *self, const instruction *current) {
    const operation *meaning = current->operation;
    bool is_cdna3 = self->dispatch->processor->is_cdna3;
    self->history.clock++;
    if (meaning->unit != UNIT_VECTOR && meaning->unit != UNIT_VECTOR_MEMORY) {
        return;
    }
    if (states_since(self, self->history.any_scalar_computed_at) < SCALAR_TO_MEMORY) {
        check_scalar_sources(self, current, is_cdna3);
    }
    if (meaning->unit == UNIT_VECTOR) {
        if (is_cdna3) {
            check_cdna3_vector_sources(self, current);
        }
        note_computed(self, current, is_cdna3);
    } else if (meaning->traits & (IS_STORE | IS_ATOMIC)) {
        note_stored(&self->history, &current->sources[1]);
    }
}
