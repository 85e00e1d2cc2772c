#include "kernel.h"

#ifdef __AMDGCN__

/* clang has no exp or log of doubles without AMD's device library. These stand in for them, with
 * the usual reduction by powers of two and a series. They ignore special cases. */
static const double log_of_two = 0x1.62e42fefa39efp-1;

static double exponential(double x) {
    double power = __builtin_rint(x * (1 / log_of_two));
    double rest = __builtin_fma(power, -log_of_two, x);
    double sum = 0;
    double factorial = 6227020800; /* of 13 */
#pragma unroll
    for (int term = 13; term >= 0; term--) {
        sum = __builtin_fma(sum, rest, 1 / factorial);
        factorial /= term;
    }
    return __builtin_ldexp(sum, (int)power);
}

static double logarithm(double x) {
    union {
        double value;
        unsigned long bits;
    } raised = {x * 0x1.6a09e667f3bcdp0}; /* by the root of two, so that `rest` lies around one */
    int power = (int)(raised.bits >> 52) - 1023;
    double rest = __builtin_ldexp(x, -power);
    double ratio = (rest - 1) / (rest + 1);
    double sum = 0;
#pragma unroll
    for (int odd = 19; odd >= 1; odd -= 2) {
        sum = __builtin_fma(sum, ratio * ratio, 2.0 / odd);
    }
    return __builtin_fma(power, log_of_two, sum * ratio);
}

#else

#define exponential __builtin_exp
#define logarithm __builtin_log

#endif

static double normal_cdf(double d) {
    double k = 1 / (1 + 0.2316419 * __builtin_fabs(d));
    double series =
        k * (0.31938153 +
             k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
    double tail = 0.3989422804014327 * exponential(-0.5 * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

KERNEL void kernel(ARRAY(const double) spot, ARRAY(const double) strike, ARRAY(const double) years,
                   ARRAY(double) call, int items) {
    int i = work_item();
    if (i >= items) {
        return;
    }
    const double rate = 0.02;
    const double volatility = 0.3;
    double spread = volatility * __builtin_sqrt(years[i]);
    double d1 =
        (logarithm(spot[i] / strike[i]) + (rate + 0.5 * volatility * volatility) * years[i]) /
        spread;
    call[i] = spot[i] * normal_cdf(d1) -
              strike[i] * exponential(-rate * years[i]) * normal_cdf(d1 - spread);
}
