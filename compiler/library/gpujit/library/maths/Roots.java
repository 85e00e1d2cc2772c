package gpujit.library.maths;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.lang.Math.abs;
import static java.lang.Math.fma;
import static java.lang.Math.rint;
import static java.lang.Math.sqrt;

/** The cube root and the hypotenuse. */
public final class Roots {
    private static final double INVERSE_CBRT_2 = 0x1.965fea53d6e3dp-1;

    private Roots() {
    }

    /** With |x| = 2^(3 k) m and m in [1, 8), Newton's method for m^(-1/3) needs no division. */
    public static double cbrt(double x) {
        boolean isSubnormal = abs(x) < Double.MIN_NORMAL;
        long bits = doubleToRawLongBits(abs(x) * (isSubnormal ? 0x1p54 : 1));
        double exponent = Bits.exponent(bits) - (isSubnormal ? 54 : 0);
        double k = rint((exponent - 1) * (1.0 / 3));
        double leftOver = fma(k, -3, exponent);
        double significand = longBitsToDouble(bits & Bits.FRACTION | Bits.ONE);
        double m = significand * Bits.twoTo(leftOver);

        // The guess is good to 2^-17.4, and each of the two steps nearly doubles that.
        double adjustment = leftOver == 1 ? INVERSE_CBRT_2 : INVERSE_CBRT_2 * INVERSE_CBRT_2;
        double guess = (leftOver == 0 ? 1 : adjustment) * Polynomial.at(significand, 0x1.c7f369179e2a9p0,
                -0x1.90e74e83dce5ep0, 0x1.3e68cbc70aa7cp0, -0x1.321c77fc1d266p-1, 0x1.3fa28c2f7bb5ep-3,
                -0x1.16d715feac7ebp-6);
        double inverse = fma(guess * (1.0 / 3), fma(guess * guess, -m * guess, 1), guess);
        double root = m * (inverse * inverse);
        double square = root * root;
        double excess = fma(root, Pairs.productError(root, root, square), fma(root, square, -m));
        double size = fma(excess, inverse * inverse * (-1.0 / 3), root) * Bits.twoTo(k);
        return x != 0 & abs(x) < Bits.INFINITY ? Bits.timesSignOf(size, x) : x;
    }

    public static double hypot(double x, double y) {
        boolean isSteep = abs(y) > abs(x);
        double longer = isSteep ? abs(y) : abs(x);
        double shorter = isSteep ? abs(x) : abs(y);
        double result = rootOfSquares(longer, shorter);
        if (!(result > 0x1p-400 & result < 0x1p400)) {
            double scale = longer > 1 ? 0x1p-600 : 0x1p600;
            double scaled = rootOfSquares(longer * scale, shorter * scale) * (longer > 1 ? 0x1p600 : 0x1p-600);
            result = longer == Bits.INFINITY | shorter == Bits.INFINITY ? Bits.INFINITY : scaled;
        }
        return result;
    }

    /** The sum of squares is in effect rounded once, which keeps the error below one ulp. */
    private static double rootOfSquares(double longer, double shorter) {
        double square = longer * longer;
        double sum = fma(shorter, shorter, square);
        return sqrt(sum + (Pairs.fmaError(shorter, shorter, square, sum) + Pairs.productError(longer, longer, square)));
    }
}
