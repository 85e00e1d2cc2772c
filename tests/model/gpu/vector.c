#include "tests/model/gpu/vector.h"

#include "tests/model/gpu/rules.h"

enum {
    HALF_WAVE = LANES / 2,
    FLOAT_EXPONENT = 0x7f800000,
    DOUBLE_EXPONENT = 0x7ff00000, /* in the high word */
};

static void broadcast(lanes *to, uint32_t value) {
    for (unsigned lane = 0; lane < LANES; lane++) {
        to->of[lane] = value;
    }
}

static void spread_mask(lanes *to, uint64_t mask) {
    for (unsigned lane = 0; lane < HALF_WAVE; lane++) {
        to->of[lane] = (uint32_t)mask >> lane & 1;
        to->of[HALF_WAVE + lane] = (uint32_t)(mask >> HALF_WAVE) >> lane & 1;
    }
}

static uint64_t gather_mask(const lanes *from) {
    uint32_t low = 0;
    uint32_t high = 0;
    for (unsigned lane = 0; lane < HALF_WAVE; lane++) {
        low |= from->of[lane] << lane;
        high |= from->of[HALF_WAVE + lane] << lane;
    }
    return low | (uint64_t)high << HALF_WAVE;
}

void merge_lanes(lanes *restrict to, const lanes *restrict from, uint64_t mask) {
    if (mask == ALL_LANES) {
        *to = *from;
        return;
    }
    lanes chosen;
    spread_mask(&chosen, mask);
    for (unsigned lane = 0; lane < LANES; lane++) {
        to->of[lane] ^= (to->of[lane] ^ from->of[lane]) & -chosen.of[lane];
    }
}

/* `step` is one of the bits of a denormal mode. */
static bool flushes(const wave *self, const operation *meaning, value_type type, uint32_t step) {
    if (type != TYPE_f32 && type != TYPE_f32x2 && type != TYPE_f64) {
        return false;
    }
    const dispatch *owner = self->dispatch;
    uint32_t mode = type == TYPE_f64 ? owner->double_denormals : owner->float_denormals;
    return meaning->traits & FLUSHES_DENORMALS ||
           !(mode & step || meaning->traits & KEEPS_DENORMALS);
}

static void flush_floats(lanes *floats) {
    for (unsigned lane = 0; lane < LANES; lane++) {
        floats->of[lane] &= floats->of[lane] & FLOAT_EXPONENT ? UINT32_MAX : SIGN_BIT;
    }
}

static void flush(lanes *low, lanes *high, value_type type) {
    if (type != TYPE_f64) {
        flush_floats(low);
        if (type == TYPE_f32x2) {
            flush_floats(high);
        }
        return;
    }
    for (unsigned lane = 0; lane < LANES; lane++) {
        if (!(high->of[lane] & DOUBLE_EXPONENT)) {
            low->of[lane] = 0;
            high->of[lane] &= SIGN_BIT;
        }
    }
}

static void change_signs(lanes *words, bool is_absolute, bool is_negated) {
    uint32_t kept = is_absolute ? ~SIGN_BIT : UINT32_MAX;
    uint32_t flipped = is_negated ? SIGN_BIT : 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        words->of[lane] = (words->of[lane] & kept) ^ flipped;
    }
}

static void modify(lanes words[2], const operand *source, value_type type) {
    if (type == TYPE_f32x2) {
        const lanes halves[2] = {words[0], words[1]};
        for (unsigned half = 0; half < 2; half++) {
            words[half] = halves[half ^ source->takes_other_half[half]];
            change_signs(&words[half], false, source->is_half_negated[half]);
        }
        return;
    }
    for (unsigned lane = 0; source->field_width && lane < LANES; lane++) {
        uint32_t word = words[0].of[lane];
        words[0].of[lane] =
            source->is_sign_extended
                ? (uint32_t)signed_field((int32_t)word, source->field_shift, source->field_width)
                : unsigned_field(word, source->field_shift, source->field_width);
    }
    change_signs(&words[is_wide(type)], source->is_absolute, source->is_negated);
}

/* A plain vector register is used where it lies. Anything else is built in `words`. */
static lane_source prepare_source(const wave *self, const instruction *current, unsigned position,
                                  lanes words[2]) {
    const operand *source = &current->sources[position];
    value_type type = current->operation->sources[position];
    bool is_flushed = flushes(self, current->operation, type, KEEP_DENORMAL_SOURCES);
    if (source->kind == OPERAND_VECTOR) {
        const lanes *first = &self->vectors[source->first];
        if (!source->is_modified && !is_flushed) {
            return (lane_source){first[0].of, first[is_wide(type)].of};
        }
        memcpy(words, first, (1 + is_wide(type)) * sizeof *words);
    } else if (type == TYPE_mask) {
        spread_mask(&words[0], read_scalar(self, source));
    } else {
        uint64_t value = read_scalar(self, source);
        broadcast(&words[0], (uint32_t)value);
        if (is_wide(type)) {
            broadcast(&words[1], value >> 32);
        }
    }
    if (source->is_modified) {
        modify(words, source, type);
    }
    if (is_flushed) {
        flush(&words[0], &words[1], type);
    }
    return (lane_source){words[0].of, words[1].of};
}

static void write_vector(wave *self, const instruction *current, lane_results *results) {
    const operand *result = &current->results[0];
    value_type type = current->operation->results[0];
    if (flushes(self, current->operation, type, KEEP_DENORMAL_RESULTS)) {
        flush(&results->low, &results->high, type);
    }
    for (unsigned lane = 0; result->field_width && lane < LANES; lane++) {
        results->low.of[lane] = unsigned_field(results->low.of[lane], 0, result->field_width)
                                << result->field_shift;
    }
    merge_lanes(&self->vectors[result->first], &results->low, active_lanes(self));
    if (is_wide(type)) {
        merge_lanes(&self->vectors[result->first + 1], &results->high, active_lanes(self));
    }
}

void compute_lanes(wave *self, const instruction *current) {
    const operation *meaning = current->operation;
    lanes words[4][2];
    lane_source sources[4];
    for (unsigned i = 0; i < 4 && meaning->sources[i]; i++) {
        sources[i] = prepare_source(self, current, i, words[i]);
    }
    lane_results results;
    meaning->on_lanes(sources, &results);

    /* A mask result is zero for the lanes that are not active. */
    if (meaning->results[0] == TYPE_mask) {
        write_scalar(self, &current->results[0], gather_mask(&results.low) & active_lanes(self));
        return;
    }
    write_vector(self, current, &results);
    if (meaning->results[1]) {
        write_scalar(self, &current->results[1], gather_mask(&results.carry) & active_lanes(self));
    }
}

/* ---- Single lanes, which the exec mask does not hide ---- */

static void copy_from_lane(wave *self, const instruction *current, unsigned lane) {
    const operand *source = &current->sources[0];
    if (source->kind != OPERAND_VECTOR) {
        violate(self, "illegal instruction", "its source must be a vector register");
    }
    require_initialised(self, source->first, 1ULL << lane);
    write_scalar(self, &current->results[0], self->vectors[source->first].of[lane]);
}

static void read_lane(wave *self, const instruction *current) {
    copy_from_lane(self, current, read_scalar(self, &current->sources[1]) % LANES);
}

static void read_first_lane(wave *self, const instruction *current) {
    uint64_t active = active_lanes(self);
    copy_from_lane(self, current, active ? take_lane(&active) : 0);
}

static void write_lane(wave *self, const instruction *current) {
    unsigned vector = current->results[0].first;
    unsigned lane = read_scalar(self, &current->sources[1]) % LANES;
    self->vectors[vector].of[lane] = read_scalar(self, &current->sources[0]);
    self->history.vectors[vector].initialised |= 1ULL << lane;
}

#define LANE_ROW(name, function, lane, trait)                                                      \
    { name, function, UNIT_VECTOR, {TYPE_u32}, {TYPE_u32, TYPE_##lane}, .traits = trait }

static const operation rows[] = {
    LANE_ROW("v_readlane_b32", read_lane, u32, READS_ONE_LANE),
    LANE_ROW("v_readfirstlane_b32", read_first_lane, none, READS_ONE_LANE),
    LANE_ROW("v_writelane_b32", write_lane, u32, WRITES_ONE_LANE),
};

const operation_table lane_operations = OPERATION_TABLE(rows);
