/* To compute with a register that nothing has written is an error. That is tracked for each lane of
 * a vector register, and for each bit of a scalar one, which may be a mask of lanes.
 *
 * Correct code does move such values about: it spills a register whose lanes are partly written,
 * and merges new lanes into a mask. So copies, selections, spills and scalar logic pass the lack on
 * to their result, as Valgrind's Memcheck does, and the error comes with the first real use. */
#include "tests/model/gpu/decode.h"
#include "tests/model/gpu/rules.h"

#define RULE "uninitialised register"

void require_initialised(wave *self, unsigned vector, uint64_t mask) {
    uint64_t missing = mask & ~self->history.vectors[vector].initialised;
    if (missing) {
        violate(self, RULE, "v%u has no value in lane %u", vector, take_lane(&missing));
    }
}

static void require_scalars(wave *self, scalar_set registers) {
    scalar_set missing = registers & self->history.uninitialised_scalars;
    if (missing) {
        violate(self, RULE, "%s has no value", scalar_name(take_scalar(&missing)).text);
    }
}

static uint64_t missing_bits(const wave_history *history, const operand *source) {
    if (source->kind != OPERAND_SCALAR) {
        return 0;
    }
    const uint32_t *words = &history->uninitialised_bits[source->first];
    return words[0] | (source->count == 2 ? (uint64_t)words[1] << 32 : 0);
}

static void set_missing_bits(wave_history *history, unsigned scalar, uint32_t bits) {
    history->uninitialised_bits[scalar] = bits;
    history->uninitialised_scalars &= ~scalar_range(scalar, 1);
    history->uninitialised_scalars |= bits ? scalar_range(scalar, 1) : 0;
}

static uint64_t missing_lanes(const wave_history *history, const operand *source, unsigned word) {
    if (source->kind == OPERAND_VECTOR) {
        return ~history->vectors[source->first + word].initialised;
    }
    return (uint32_t)(missing_bits(history, source) >> 32 * word) ? ALL_LANES : 0;
}

static void require_source(wave *self, const operand *source, value_type type) {
    if (source->kind == OPERAND_VECTOR) {
        for (unsigned i = 0; i < source->count; i++) {
            require_initialised(self, source->first + i, active_lanes(self));
        }
    } else if (source->kind == OPERAND_SCALAR &&
               (type != TYPE_mask || missing_bits(&self->history, source) & active_lanes(self))) {
        require_scalars(self, scalar_range(source->first, source->count));
    }
}

static void note_results(wave *self, const instruction *current) {
    wave_history *history = &self->history;
    scalar_set first_written = current->scalar_writes & history->uninitialised_scalars;
    while (first_written) {
        set_missing_bits(history, take_scalar(&first_written), 0);
    }
    if (!(current->operation->traits & WRITES_ONE_LANE)) {
        for (unsigned i = 0; i < current->vector_writes.count; i++) {
            history->vectors[current->vector_writes.numbers[i]].initialised |= active_lanes(self);
        }
    }
}

/* A bit of the result is missing if it differs between any two guesses at the sources' bits. */
static void pass_through_logic(wave *self, const instruction *current) {
    wave_history *history = &self->history;
    uint64_t a = read_scalar(self, &current->sources[0]);
    uint64_t b = read_scalar(self, &current->sources[1]);
    uint64_t a_missing = missing_bits(history, &current->sources[0]);
    uint64_t b_missing = missing_bits(history, &current->sources[1]);
    uint64_t sometimes = 0;
    uint64_t always = UINT64_MAX;
    for (unsigned guess = 0; guess < 4; guess++) {
        uint32_t scc = 0;
        uint64_t value = current->operation->on_scalars(guess & 1 ? a ^ a_missing : a,
                                                        guess & 2 ? b ^ b_missing : b, &scc);
        sometimes |= value;
        always &= value;
    }
    uint64_t missing = sometimes & ~always;

    const operand *result = &current->results[0];
    if (missing && result->first >= EXEC) {
        require_scalars(self, current->scalar_reads);
    }
    for (unsigned i = 0; i < result->count; i++) {
        set_missing_bits(history, result->first + i, (uint32_t)(missing >> 32 * i));
    }
    if (current->operation->traits & WRITES_SCC) {
        set_missing_bits(history, SCC, missing && !always);
    }
}

/* For a vector instruction: which lanes of each word of its result will have no value. */
static void find_missing_results(wave *self, const instruction *current, uint64_t missing[2]) {
    const wave_history *history = &self->history;
    const operand *sources = current->sources;
    uint32_t traits = current->operation->traits;
    if (traits & IS_SELECTION) {
        uint64_t chosen = read_scalar(self, &sources[2]);
        missing[0] = (missing_lanes(history, &sources[0], 0) & ~chosen) |
                     (missing_lanes(history, &sources[1], 0) & chosen) |
                     missing_bits(history, &sources[2]);
    } else if (traits & ADDS_PAIR) { /* clang leaves the high half out if it wants only the low */
        require_source(self, &sources[0], TYPE_u32);
        require_source(self, &sources[1], TYPE_u32);
        if (missing_lanes(history, &sources[2], 0) & active_lanes(self)) {
            require_source(self, &sources[2], TYPE_u64);
        }
        missing[1] = missing_lanes(history, &sources[2], 1);
    } else {
        for (unsigned i = 0; i < current->results[0].count; i++) {
            missing[i] = missing_lanes(history, &sources[0], i);
        }
    }
}

static void pass_through_lanes(wave *self, const instruction *current) {
    uint64_t missing[2] = {0, 0};
    find_missing_results(self, current, missing);
    note_results(self, current);
    const operand *result = &current->results[0];
    for (unsigned i = 0; i < 2 && i < result->count; i++) {
        self->history.vectors[result->first + i].initialised &= ~(missing[i] & active_lanes(self));
    }
}

/* A packed instruction need not read both halves of a source. */
static void require_halves(wave *self, const operand *source) {
    for (unsigned half = 0; half < 2; half++) {
        operand word = *source;
        word.first += half ^ source->takes_other_half[half];
        word.count = 1;
        require_source(self, &word, TYPE_u32);
    }
}

static void require_sources(wave *self, const instruction *current) {
    const operation *meaning = current->operation;
    bool is_spill = (meaning->traits & (IS_STORE | IN_SCRATCH)) == (IS_STORE | IN_SCRATCH);
    scalar_set implicit = current->scalar_reads;
    for (unsigned i = 0; i < 4; i++) {
        const operand *source = &current->sources[i];
        if (source->kind == OPERAND_SCALAR) {
            implicit &= ~scalar_range(source->first, source->count);
        }
        if ((is_spill && i == 1) || (meaning->traits & READS_ONE_LANE && i == 0)) {
            continue;
        }
        if (meaning->sources[i] == TYPE_f32x2) {
            require_halves(self, source);
        } else {
            require_source(self, source, meaning->sources[i]);
        }
    }
    require_scalars(self, implicit);
}

static bool has_every_source(const wave *self, const instruction *current) {
    uint64_t initialised = ALL_LANES;
    for (unsigned i = 0; i < current->vector_reads.count; i++) {
        initialised &= self->history.vectors[current->vector_reads.numbers[i]].initialised;
    }
    return !(active_lanes(self) & ~initialised) &&
           !(current->scalar_reads & self->history.uninitialised_scalars);
}

void check_initialisation(wave *self, const instruction *current) {
    uint32_t traits = current->operation->traits;
    if (has_every_source(self, current)) {
        note_results(self, current);
    } else if (traits & IS_BITWISE) {
        pass_through_logic(self, current);
    } else if (traits & (IS_COPY | IS_SELECTION | ADDS_PAIR)) {
        pass_through_lanes(self, current);
    } else {
        require_sources(self, current);
        note_results(self, current);
    }
}
