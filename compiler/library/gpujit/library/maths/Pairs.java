package gpujit.library.maths;

import static java.lang.Math.fma;

/** Arithmetic on a head and a much smaller tail, whose sum has more precision than a double. */
final class Pairs {
    private Pairs() {
    }

    /** What {@code sum} lost of {@code a + b}, exactly (Knuth). */
    static double sumError(double a, double b, double sum) {
        double fromB = sum - a;
        return (a - (sum - fromB)) + (b - fromB);
    }

    /** The same, if {@code coarse} is a multiple of the ulp of {@code fine}, as it is when it is larger (Dekker). */
    static double orderedSumError(double coarse, double fine, double sum) {
        return (coarse - sum) + fine;
    }

    /** What {@code product} lost of {@code a * b}, exactly. */
    static double productError(double a, double b, double product) {
        return fma(a, b, -product);
    }

    /** What {@code sum} lost of {@code a * b + c}, if {@code c} is zero or within a factor of two of it. */
    static double fmaError(double a, double b, double c, double sum) {
        return fma(a, b, c - sum);
    }

    /** The quotient of two pairs, with little more error than its one rounding. */
    static double divide(double top, double topTail, double bottom, double bottomTail) {
        double inverse = 1 / bottom;
        double quotient = top * inverse;
        double remainder = fma(-quotient, bottom, top) + fma(-quotient, bottomTail, topTail);
        return fma(remainder, inverse, quotient);
    }
}
