package gpujit.library.maths;

import static java.lang.Math.abs;
import static java.lang.Math.floor;
import static java.lang.Math.fma;
import static java.lang.Math.rint;

/**
 * x^y = e^(y ln x). The exponent reaches 745, and its absolute error is the result's relative one, so the logarithm is
 * a pair that is good to about 2^-68. The names are those of {@link Logarithm} and {@link Exponential}.
 */
public final class Power {
    private static final double TWO_THIRDS_TAIL = 0x1.5555555555555p-55;
    private static final double TWO_FIFTHS_TAIL = -0x1.999999999999ap-56;

    /**
     * Where r wraps around, near ln 2 / 2. Its exponential is so close to a double that both sides round to that one,
     * and the result cannot step backwards there.
     */
    private static final double SEAM = 0x1.62e42fefa39eep-2;

    private Power() {
    }

    public static double pow(double x, double y) {
        double size = abs(x);
        double scale = size < Double.MIN_NORMAL ? 0x1p54 : 1;
        double k = Logarithm.power(size * scale) - (size < Double.MIN_NORMAL ? 54 : 0);
        double f = Logarithm.fraction(size * scale);
        double s = f / (2 + f);

        // 2 atanh s = 2 s + s^3 (2/3 + s^2 (2/5 + s^2 P(s^2))), to 2^-72.8. All but P is in pairs.
        double square = s * s;
        double squareTail = Pairs.productError(s, s, square);
        double cube = s * square;
        double cubeTail = fma(s, squareTail, Pairs.productError(s, square, cube));
        double series = Polynomial.at(square, 0x1.24924924927d9p-2, 0x1.c71c71c657a9p-3, 0x1.745d17d8e111dp-3,
                0x1.3b1377bbf443bp-3, 0x1.111de2aff4928p-3, 0x1.de9b04dc6b164p-4, 0x1.e7fef55307db5p-4);
        double inner = fma(square, series, 2.0 / 5);
        double innerTail = Pairs.fmaError(square, series, 2.0 / 5, inner) + fma(squareTail, series, TWO_FIFTHS_TAIL);
        double outer = fma(square, inner, 2.0 / 3);
        double outerTail = Pairs.fmaError(square, inner, 2.0 / 3, outer)
                + fma(square, innerTail, fma(squareTail, inner, TWO_THIRDS_TAIL));
        double part = fma(cube, outer, 2 * s);
        double partTail = Pairs.fmaError(cube, outer, 2 * s, part) + fma(cube, outerTail, cubeTail * outer);
        double overOnePlusS = (1 - s) * fma(square, 1 + square, 1);
        partTail = fma(Logarithm.remainder(f, s), overOnePlusS, partTail);

        double whole = k * Logarithm.SHORT_LN_2;
        double log = whole + part;
        double logTail = fma(k, Logarithm.SHORT_LN_2_TAIL, Pairs.orderedSumError(whole, part, log) + partTail);
        return raise(x, y, log, logTail);
    }

    private static double raise(double x, double y, double log, double logTail) {
        double z = y * log;
        double zTail = fma(y, logTail, Pairs.productError(y, log, z));
        double below = floor(z * Exponential.LOG2_E);
        double k = reduce(z, zTail, below) > SEAM ? below + 1 : below;
        double r = reduce(z, zTail, k);
        double excess = Exponential.excessHead(r);
        double head = 1 + excess;
        double significand = head + (Pairs.orderedSumError(1, excess, head) + Exponential.excessTail(r));
        double result = significand * Bits.twoTo(k);
        if (!(abs(z) < Exponential.ORDINARY & Bits.rank(x) < Bits.UNUSUAL)) {
            boolean hasLogarithm = x != 0 & abs(x) < Bits.INFINITY;
            double exponent = hasLogarithm ? z : y * Logarithm.limit(abs(x));
            result = withSign(x, y, Exponential.scaleAny(exponent, significand, k));
        }
        return result;
    }

    private static double reduce(double z, double zTail, double k) {
        return fma(k, -Exponential.LN_2, z) + fma(k, -Exponential.LN_2_TAIL, zTail);
    }

    /** x^y from |x|^y. An infinite y counts as an even integer. */
    private static double withSign(double x, double y, double size) {
        boolean isInteger = rint(y) == y;
        boolean isOdd = isInteger & rint(0.5 * y) != 0.5 * y;
        double signed = isOdd ? Bits.timesSignOf(size, x) : size;
        double real = x < 0 & x > -Bits.INFINITY & !isInteger ? Double.NaN : signed;
        return y == 0 ? 1 : real;
    }
}
