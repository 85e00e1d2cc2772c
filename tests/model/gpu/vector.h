/* The frame around the vector unit's arithmetic.
 *
 * An operation is an expression over one lane's sources `a`, `b`, `c` and `d`. The macros here make
 * it a loop over all lanes, active or not, which the C compiler vectorises. compute_lanes does the
 * rest: broadcasts, modifiers, the denormal mode and the exec mask. */
#pragma once

#include "tests/model/gpu/numbers.h"
#include "tests/model/gpu/wave.h"

void compute_lanes(wave *self, const instruction *current);

typedef uint32_t type_mask; /* zero or one */

typedef struct type_f32x2 {
    float low;
    float high;
} type_f32x2;

#define WIDE_BITS(source, lane) ((source).low[lane] | (uint64_t)(source).high[lane] << 32)

#define GET_none(source, lane) 0
#define GET_mask(source, lane) (source).low[lane]
#define GET_u16 GET_mask
#define GET_i16 GET_mask
#define GET_u32 GET_mask
#define GET_i32 GET_mask
#define GET_u64 WIDE_BITS
#define GET_i64 WIDE_BITS
#define GET_f32(source, lane) float_from_bits((source).low[lane])
#define GET_f64(source, lane) double_from_bits(WIDE_BITS(source, lane))
#define GET_f32x2(source, lane)                                                                    \
    { float_from_bits((source).low[lane]), float_from_bits((source).high[lane]) }

static inline void put_u32(lane_results *results, unsigned lane, uint32_t value) {
    results->low.of[lane] = value;
}

static inline void put_u64(lane_results *results, unsigned lane, uint64_t value) {
    results->low.of[lane] = (uint32_t)value;
    results->high.of[lane] = value >> 32;
}

static inline void put_f32(lane_results *results, unsigned lane, float value) {
    put_u32(results, lane, bits_of_float(value));
}

static inline void put_f64(lane_results *results, unsigned lane, double value) {
    put_u64(results, lane, bits_of_double(value));
}

static inline void put_f32x2(lane_results *results, unsigned lane, type_f32x2 value) {
    results->low.of[lane] = bits_of_float(value.low);
    results->high.of[lane] = bits_of_float(value.high);
}

#define put_mask put_u32
#define put_u16 put_u32
#define put_i32 put_u32
#define put_i64 put_u64

#define PUT_CARRY_none(results, lane, value)
#define PUT_CARRY_mask(results, lane, value) (results)->carry.of[lane] = (value)

/* A row in full has the mnemonic, the types of two results and four sources, traits, and the
 * expressions for the two results. The second result is a mask or none. */
#define DEFINE_LANES(name, result_type, carry_type, a_type, b_type, c_type, d_type, traits, value, \
                     carry)                                                                        \
    static void name(const lane_source *sources, lane_results *restrict results) {                 \
        for (unsigned lane = 0; lane < LANES; lane++) {                                            \
            type_##a_type a = GET_##a_type(sources[0], lane);                                      \
            __attribute__((unused)) type_##b_type b = GET_##b_type(sources[1], lane);              \
            __attribute__((unused)) type_##c_type c = GET_##c_type(sources[2], lane);              \
            __attribute__((unused)) type_##d_type d = GET_##d_type(sources[3], lane);              \
            type_##result_type result = (value);                                                   \
            put_##result_type(results, lane, result);                                              \
            PUT_CARRY_##carry_type(results, lane, carry);                                          \
        }                                                                                          \
    }

#define LANES_ROW(name, result, carry_type, a, b, c, d, traits, value, carry)                      \
    {#name,                                                                                        \
     compute_lanes,                                                                                \
     UNIT_VECTOR,                                                                                  \
     {TYPE_##result, TYPE_##carry_type},                                                           \
     {TYPE_##a, TYPE_##b, TYPE_##c, TYPE_##d},                                                     \
     traits,                                                                                       \
     .on_lanes = name},

/* Shorter rows, for one result. */
#define UNARY(X, name, result, a, traits, value)                                                   \
    X(name, result, none, a, none, none, none, traits, value, 0)
#define BINARY(X, name, result, a, b, value) X(name, result, none, a, b, none, none, 0, value, 0)
#define TERNARY(X, name, type, traits, value)                                                      \
    X(name, type, none, type, type, type, none, traits, value, 0)
