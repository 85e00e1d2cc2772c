package gpujit.library.maths;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Math.abs;
import static java.lang.Math.fma;

/**
 * An angle is k right angles and a rest, r, of at most half of one. No double is closer than 2^-61 to a multiple of a
 * right angle, so r is a pair that is good to 2^-120 when it is that small.
 */
public final class Trigonometric {
    static final double RIGHT_ANGLE = 0x1.921fb54442d18p0;
    static final double RIGHT_ANGLE_TAIL = 0x1.1a62633145c07p-54;

    private static final double RIGHT_ANGLE_THIRD_PART = -0x1.f1976b7ed8fbcp-110;
    private static final double TWO_OVER_PI = 0x1.45f306dc9c883p-1;

    // Constants that fold away on inlining, as an enum's would not.
    private static final int SINE = 0;
    private static final int COSINE = 1;
    private static final int TANGENT = 2;

    private Trigonometric() {
    }

    public static double sin(double x) {
        return Bits.timesSignOf(evaluate(SINE, abs(x)), x);
    }

    public static double cos(double x) {
        return evaluate(COSINE, abs(x));
    }

    public static double tan(double x) {
        return Bits.timesSignOf(evaluate(TANGENT, abs(x)), x);
    }

    /** Cody and Waite's reduction, by a right angle in three parts. */
    private static double evaluate(int function, double angle) {
        double rounded = fma(angle, TWO_OVER_PI, Bits.ROUNDER);
        double k = rounded - Bits.ROUNDER;
        double first = fma(k, -RIGHT_ANGLE, angle);
        double second = k * -RIGHT_ANGLE_TAIL;
        double third = fma(k, -RIGHT_ANGLE_THIRD_PART, Pairs.productError(k, -RIGHT_ANGLE_TAIL, second));
        double r = first + second;
        double tail = Pairs.orderedSumError(first, second, r) + third;
        double result = ofReduced(function, doubleToRawLongBits(rounded), r, tail);
        if (angle >= HugeAngle.LEAST) {
            result = HugeAngle.evaluate(function, angle);
        }
        return result;
    }

    /** Only the two low bits of k matter. */
    static double ofReduced(int function, long k, double r, double tail) {
        // sin r = r + r^3 P(r^2), to 2^-58.0, and cos r = 1 - r^2 / 2 + r^4 Q(r^2), to 2^-63.9.
        double square = r * r;
        double cube = r * square;
        double odd = Polynomial.at(square, -0x1.5555555555549p-3, 0x1.111111110f8a4p-7, -0x1.a01a019c15b01p-13,
                0x1.71de357aa59bdp-19, -0x1.ae5e6831f72cep-26, 0x1.5d9380e8b0dc6p-33);
        double even = Polynomial.at(square, 0x1.555555555554bp-5, -0x1.6c16c16c15013p-10, 0x1.a01a019c8ed02p-16,
                -0x1.27e4f7f140947p-22, 0x1.1ee9db8db12fap-29, -0x1.8fa65e3ad2874p-37);
        double cosineHead = fma(-0.5 * r, r, 1);
        double cosineTail = fma(square * square, even, fma(-r, tail, Pairs.fmaError(-0.5 * r, r, 1, cosineHead)));
        double cosine = cosineHead + cosineTail;
        if (function != TANGENT) {
            long quadrant = function == COSINE ? k + 1 : k;
            double sine = r + fma(cube, odd, tail * cosineHead);
            return Bits.flipSign((quadrant & 1) == 0 ? sine : cosine, quadrant << 62);
        }

        // A quotient has the errors of both, so this sine makes up for the cube's rounding too.
        double cubeTail = fma(r, Pairs.productError(r, r, square), Pairs.productError(r, square, cube));
        double small = fma(cubeTail, odd, tail * cosineHead);
        double sine = r + fma(cube, odd, small);
        double sineLost = Pairs.fmaError(cube, odd, r, sine) + small;
        double cosineLost = Pairs.orderedSumError(cosineHead, cosineTail, cosine);
        boolean isEven = (k & 1) == 0;
        double quotient = Pairs.divide(isEven ? sine : cosine, isEven ? sineLost : cosineLost,
                isEven ? cosine : sine, isEven ? cosineLost : sineLost);
        return Bits.flipSign(quotient, k << 63);
    }
}
