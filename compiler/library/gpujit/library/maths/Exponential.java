package gpujit.library.maths;

import static java.lang.Math.abs;
import static java.lang.Math.fma;
import static java.lang.Math.rint;

/** e^x = 2^k e^r, where k is the integer nearest to x / ln 2. Then r = x - k {@link #LN_2} is exact. */
public final class Exponential {
    static final double LN_2 = 0x1.62e42fefa39efp-1;
    static final double LN_2_TAIL = 0x1.abc9e3b39803fp-56;
    static final double LOG2_E = 0x1.71547652b82fep0;

    /** For arguments smaller than this, 2^k and the result are normal. */
    static final double ORDINARY = 708;

    private Exponential() {
    }

    public static double exp(double x) {
        double rounded = fma(x, LOG2_E, Bits.BIASED_ROUNDER);
        double k = rounded - Bits.BIASED_ROUNDER;
        double significand = significand(x, k);
        double result = significand * Bits.twoToRounded(rounded);
        if (!(abs(x) < ORDINARY)) {
            result = scaleAny(x, significand, k);
        }
        return result;
    }

    public static double expm1(double x) {
        // Beyond these the result is -1 or infinite.
        double above = x < -40 ? -40 : x;
        double clamped = above > 710 ? 710 : above;
        double k = rint(clamped * LOG2_E);
        double r = fma(k, -LN_2, clamped);
        double head = excessHead(r);
        double tail = excessTail(r);
        tail = fma(k * -LN_2_TAIL, 1 + head + tail, tail);

        // Half of (2^k - 1) + 2^k (e^r - 1), since 2^k itself may overflow.
        double scale = Bits.twoTo(k - 1);
        double base = scale - 0.5;
        double sum = fma(scale, head, base);
        double lost = Pairs.fmaError(scale, head, base, sum) + Pairs.sumError(scale, -0.5, base);
        double result = 2 * (sum + fma(scale, tail, lost));
        return abs(x) < 0x1p-54 ? x : result;
    }

    /** e^x / 2, which is finite for a little longer than e^x. */
    static double halfExp(double x) {
        double k = rint(x * LOG2_E);
        return scaleAny(x, significand(x, k), k - 1);
    }

    /** The head of e^r - 1, for a reduced argument. */
    static double excessHead(double r) {
        return fma(0.5 * r, r, r);
    }

    /** The fit makes the pair good to 2^-59.2. */
    static double excessTail(double r) {
        double series = Polynomial.at(r, 0x1.5555555555559p-3, 0x1.5555555555559p-5, 0x1.111111110f6ebp-7,
                0x1.6c16c16c15243p-10, 0x1.a01a01af66aeap-13, 0x1.a01a01a3281efp-16, 0x1.71ddfab95d5dfp-19,
                0x1.27e502e7b1547p-22, 0x1.af58b9fdfe6c4p-26, 0x1.1efd477cc7bd1p-29);
        return fma(r * r * r, series, Pairs.fmaError(0.5 * r, r, r, excessHead(r)));
    }

    /** The result for any x, from a significand and a k that are junk if x is far out of range. */
    static double scaleAny(double x, double significand, double k) {
        double half = rint(0.5 * k);
        double scaled = significand * Bits.twoTo(half) * Bits.twoTo(k - half);
        double limit = x < 0 ? 0 : x * Bits.INFINITY;
        return abs(x) < 750 ? scaled : limit;
    }

    /** e^r = 1 + r + r^2 P(r), to 2^-57.8. */
    private static double significand(double x, double k) {
        double head = fma(k, -LN_2, x);
        double tail = k * -LN_2_TAIL;
        double r = head + tail;
        double series = Polynomial.at(r, 0x1.000000000000ap-1, 0x1.555555555550fp-3, 0x1.5555555550853p-5,
                0x1.1111111124bd6p-7, 0x1.6c16c1840dcf7p-10, 0x1.a01a0133ba8eep-13, 0x1.a0199a75dc41bp-16,
                0x1.71df1975d419fp-19, 0x1.28ad0d7e08a3ap-22, 0x1.ad8936766248cp-26);
        return 1 + (head + fma(r * r, series, tail));
    }
}
