package gpujit.library.maths;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.lang.Math.fma;

/**
 * With x = 2^k (1 + f), 1 + f within a factor of sqrt 2 of one, and s = f / (2 + f), ln x = k ln 2 + 2 atanh s. The
 * division's remainder makes up for its rounding.
 */
public final class Logarithm {
    /** This has 42 bits, so that its product with any k is exact. */
    static final double SHORT_LN_2 = 0x1.62e42fefa38p-1;
    static final double SHORT_LN_2_TAIL = 0x1.ef35793c7673p-45;

    private static final double LOG10_E = 0x1.bcb7b1526e50ep-2;
    private static final double LOG10_E_TAIL = 0x1.95355baaafad3p-57;
    private static final long ROOT_HALF = 0x3fe6a09e667f3bcdL;

    private Logarithm() {
    }

    public static double log(double x) {
        return logarithm(x, false);
    }

    public static double log10(double x) {
        return logarithm(x, true);
    }

    public static double log1p(double x) {
        double sum = 1 + x;
        double k = power(sum);
        // Where k is zero, f is x itself. Elsewhere ln(sum + e) is near enough to ln(sum) + e / sum.
        double f = k == 0 ? x : fraction(sum);
        double lost = k == 0 ? 0 : Pairs.sumError(1, x, sum) / sum;
        double result = combine(k, f, fma(k, SHORT_LN_2_TAIL, lost), false);
        double signed = x == 0 ? x : result;
        return Bits.rank(sum) < Bits.UNUSUAL ? signed : limit(sum);
    }

    /** k, for a positive normal x. The addition carries into the exponent from sqrt 2 upwards. */
    static double power(double x) {
        return Bits.exponent(doubleToRawLongBits(x) + (Bits.ONE - ROOT_HALF));
    }

    /** f, for a positive normal x. */
    static double fraction(double x) {
        return longBitsToDouble((doubleToRawLongBits(x) + (Bits.ONE - ROOT_HALF) & Bits.FRACTION) + ROOT_HALF) - 1;
    }

    /** f - s (2 + f). To first order, 2 atanh s falls short of ln(1 + f) by this over 1 + s. */
    static double remainder(double f, double s) {
        return fma(-s, f, fma(s, -2, f));
    }

    /** The logarithm of anything but a positive finite number. */
    static double limit(double x) {
        double nonzero = x < 0 ? Double.NaN : x;
        return x == 0 ? -Bits.INFINITY : nonzero;
    }

    private static double logarithm(double x, boolean decimal) {
        double k = power(x);
        double f = fraction(x);
        double addend = k * SHORT_LN_2_TAIL;
        if (Bits.rank(x) >= Bits.UNUSUAL) {
            // All the other terms are finite whatever x is, so the addend alone decides a special case.
            double normal = x * 0x1p54;
            k = power(normal) - 54;
            f = fraction(normal);
            addend = Bits.rank(normal) < Bits.UNUSUAL ? k * SHORT_LN_2_TAIL : limit(x);
        }
        return combine(k, f, addend, decimal);
    }

    /** 2 atanh s = 2 s + s^3 P(s^2), to 2^-59.5. */
    private static double combine(double k, double f, double addend, boolean decimal) {
        double s = f / (2 + f);
        double square = s * s;
        double series = Polynomial.at(square, 0x1.5555555555593p-1, 0x1.999999997f96ep-2, 0x1.2492494236ba9p-2,
                0x1.c71c51cac7ec2p-3, 0x1.74664cd73626cp-3, 0x1.39a03987e35d9p-3, 0x1.2f157cec263d2p-3);
        double remainder = remainder(f, s);
        double whole = k * SHORT_LN_2;
        double head = fma(s, 2, whole);
        double small = Pairs.fmaError(s, 2, whole, head) + addend + remainder;
        double tail = fma(s, fma(square, series, -remainder), small);
        return decimal ? fma(head, LOG10_E, fma(tail, LOG10_E, head * LOG10_E_TAIL)) : head + tail;
    }
}
