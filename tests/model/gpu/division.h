/* The three instructions around the Newton iteration of a division. v_div_scale moves the operands
 * to where no step overflows or loses bits to a denormal, v_div_fmas takes the last step and moves
 * the quotient back, and v_div_fixup settles the special cases.
 *
 * The manuals' pseudocode does not divide correctly as printed. Each departure from it is marked,
 * and is the reading under which clang's division is correctly rounded.
 *
 * Floats are held in doubles here, so that one definition serves both formats. */
#pragma once

#include "tests/model/gpu/numbers.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

typedef struct float_format {
    double min_normal;
    double scale;
    int bias;
    int fraction_bits;
    int huge_quotient;  /* a difference of exponents */
    int tiny_numerator; /* a biased exponent */
} float_format;

static const float_format format_f32 = {FLT_MIN, 0x1p64, 127, 23, 96, 23};
static const float_format format_f64 = {DBL_MIN, 0x1p128, 1023, 52, 768, 53};

static inline int biased_exponent(const float_format *format, double value) {
    int exponent = (int)(bits_of_double(value) >> 52 & 0x7ff) - 1023 + format->bias;
    return GREATER(exponent, 0);
}

static inline bool is_quotient_huge(const float_format *format, double denominator,
                                    double numerator) {
    return biased_exponent(format, numerator) - biased_exponent(format, denominator) >=
           format->huge_quotient;
}

/* Whether it is below the least normal number. The product is exact, or overflows harmlessly, and
 * spares the host its slow path for denormals. */
static inline bool is_quotient_tiny(const float_format *format, double denominator,
                                    double numerator) {
    return fabs(numerator) * (1 / format->min_normal) < fabs(denominator);
}

/* v_div_scale's mask: whether only one of the operands is scaled. */
static inline bool scales_quotient(const float_format *format, double denominator,
                                   double numerator) {
    return denominator != 0 && numerator != 0 &&
           (is_quotient_huge(format, denominator, numerator) ||
            is_quotient_tiny(format, denominator, numerator));
}

/* `value` is the denominator or the numerator. */
static inline double scale_operand(const float_format *format, double value, double denominator,
                                   double numerator) {
    bool is_reciprocal_tiny = is_quotient_tiny(format, denominator, 1);
    bool is_tiny = is_quotient_tiny(format, denominator, numerator);
    double up = format->scale;
    double down = 1 / format->scale;
    double factor = 1;
    if (denominator == 0 || numerator == 0) {
        factor = NAN;
    } else if (is_quotient_huge(format, denominator, numerator)) {
        factor = value == denominator ? up : 1;
    } else if (is_reciprocal_tiny && is_tiny) {
        factor = value == denominator ? down : 1; /* departure: the manuals scale it up */
    } else if (is_reciprocal_tiny) {
        factor = down;
    } else if (is_tiny) {
        factor = value == numerator ? up : 1;
    } else if (fabs(denominator) < format->min_normal ||
               biased_exponent(format, numerator) <= format->tiny_numerator) {
        factor = up;
    }
    return value * factor;
}

/* a * b + quotient, scaled back, with enough extra bits that the caller's conversion is the only
 * rounding. Departure: the manuals always scale up, and by half as many bits as v_div_scale. */
static inline long double unscale_quotient(const float_format *format, double a, double b,
                                           double quotient) {
    double sum = fma(a, b, quotient);
    double lost = fma(a, b, quotient - sum);
    long double sticky = fabsl(sum) * 0x1p-60L * ((lost > 0) - (lost < 0));
    return (sum + sticky) * (fabs(quotient) >= 2 ? format->scale : 1 / format->scale);
}

static inline double fix_quotient(const float_format *format, double quotient, double denominator,
                                  double numerator) {
    int exponent = biased_exponent(format, numerator) - biased_exponent(format, denominator);
    if (isunordered(numerator, denominator) || (numerator == 0 && denominator == 0) ||
        (isinf(numerator) && isinf(denominator))) {
        return NAN;
    }
    double magnitude = fabs(quotient);
    if (isinf(denominator) || numerator == 0 ||
        (denominator != 0 && exponent < -(format->bias + format->fraction_bits))) {
        magnitude = 0;
    } else if (denominator == 0 || isinf(numerator) || !isfinite(quotient)) {
        magnitude = INFINITY; /* departure: the manuals test the denominator for overflow */
    }
    return copysign(magnitude, numerator) * copysign(1, denominator);
}
