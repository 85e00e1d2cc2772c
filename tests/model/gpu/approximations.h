/* The instructions that the manuals define only to within an error: one unit in the last place for
 * floats, and 2^29 units for doubles. The model uses that room in both directions, chosen by a hash
 * of the result, so that code which leans on more accuracy fails and fails the same way each time.
 */
#pragma once

#include "tests/model/gpu/numbers.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

static inline uint32_t scramble(uint64_t bits) {
    uint32_t hash = (uint32_t)(bits ^ bits >> 29) * 0x9e3779b1U;
    return (hash ^ hash >> 15) * 0x85ebca6bU;
}

/* Either of the two floats around the exact value. */
static inline float approximate_f32(double exact) {
    float nearest = (float)exact;
    uint32_t bits = bits_of_float(nearest);
    int32_t away = (fabs(exact) > fabsf(nearest)) - (fabs(exact) < fabsf(nearest));
    bool errs = scramble(bits) >> 31 && fabsf(nearest) <= FLT_MAX;
    return float_from_bits(bits + (errs ? away : 0));
}

static inline double approximate_f64(double exact) {
    uint64_t bits = bits_of_double(exact);
    double binade = double_from_bits(bits & 0x7ffULL << 52);
    double error = binade * 0x1p-54 * (int32_t)scramble(bits);
    return binade > 0 && binade < 0x1p1023 ? exact + error : exact;
}

/* Newton's iteration cannot mend the reciprocal of a significand of all ones (Markstein, 1990), and
 * clang's division has no case for it. If that division is right, the hardware rounds these well.
 */

static inline float reciprocal_f32(float value) {
    bool is_all_ones = (~bits_of_float(value) << 9) == 0;
    return is_all_ones ? 1 / value : approximate_f32(1.0 / value);
}

static inline double reciprocal_f64(double value) {
    bool is_all_ones = (~bits_of_double(value) << 12) == 0;
    return is_all_ones ? 1 / value : approximate_f64(1 / value);
}
