package gpujit.library.maths;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Math.abs;
import static java.lang.Math.fma;
import static java.lang.Math.sqrt;

/** Each function finds a small angle as a pair, and adds it to or takes it from some right angles. */
public final class InverseTrigonometric {
    private static final double ATAN_HALF = 0x1.dac670561bb4fp-2;
    private static final double ATAN_HALF_TAIL = 0x1.a2b7f222f65e2p-56;

    private InverseTrigonometric() {
    }

    public static double asin(double x) {
        boolean isSteep = abs(x) > 0.5;
        return Bits.timesSignOf(arcsine(abs(x), isSteep ? 1 : 0, isSteep ? -2 : 1), x);
    }

    public static double acos(double x) {
        boolean isSteep = abs(x) > 0.5;
        double end = x < 0 ? 2 : 0;
        return arcsine(abs(x), isSteep ? end : 1, Bits.timesSignOf(isSteep ? 2 : -1, x));
    }

    public static double atan(double x) {
        // The result is a right angle well before this.
        double size = abs(x) > 0x1p100 ? 0x1p100 : abs(x);
        boolean isSteep = size > 1;
        double angle = arctangent(isSteep ? 1 : size, isSteep ? size : 1, isSteep ? 1 : 0, isSteep ? -1 : 1);
        return Bits.timesSignOf(angle, x);
    }

    public static double atan2(double y, double x) {
        boolean isSteep = abs(y) > abs(x);
        double rise = isSteep ? abs(x) : abs(y);
        double run = isSteep ? abs(y) : abs(x);
        if (!(rise > 0x1p-400 & run < 0x1p400)) {
            // A tiny slope is its own arctangent, and two zeros or two infinities have one by convention.
            double diagonal = run == 0 ? 0 : 1;
            double slope = rise == run ? diagonal : rise / run;
            boolean takesSlope = slope < 0x1p-60 | rise == run;
            double scale = run > 1 ? 0x1p-600 : 0x1p600;
            rise = takesSlope ? slope : rise * scale;
            run = takesSlope ? 1 : run * scale;
        }
        double axis = doubleToRawLongBits(x) < 0 ? 2 : 0;
        return Bits.timesSignOf(arctangent(rise, run, isSteep ? 1 : axis, Bits.timesSignOf(isSteep ? -1 : 1, x)), y);
    }

    /** The small angle is asin x up to a half, and above that asin sqrt((1 - x) / 2), which is half of acos x. */
    private static double arcsine(double x, double rightAngles, double factor) {
        boolean isSteep = x > 0.5;
        double square = isSteep ? fma(x, -0.5, 0.5) : x * x;
        double root = sqrt(square);
        double rootTail = fma(-root, root, square) / fma(root, 2, Double.MIN_NORMAL);
        double s = isSteep ? root : x;
        // asin s = s + s^3 P(s^2), to 2^-59.8.
        double series = Polynomial.at(square, 0x1.5555555555578p-3, 0x1.333333332df2p-4, 0x1.6db6db722a184p-5,
                0x1.f1c71a8c63e99p-6, 0x1.6e8bdfc983ff4p-6, 0x1.1c49e07b1046ap-6, 0x1.ca20ffd97370ap-7,
                0x1.7579ff53dfa72p-7, 0x1.617bb6df714c2p-7, 0x1.e25016bfe570dp-9, 0x1.64b27ff0693f2p-6,
                -0x1.597f5a1f3d3f6p-6, 0x1.0bbd2fecc25a3p-5);
        return turn(rightAngles, factor, s, fma(s * square, series, isSteep ? rootTail : 0));
    }

    /**
     * The small angle is atan(rise / run), at most half a right angle. That is atan c + atan t, where c is 0, 1/2 or 1,
     * and t = (rise - c run) / (run + c rise) has an exact numerator and is at most 1/4.
     */
    private static double arctangent(double rise, double run, double rightAngles, double factor) {
        boolean isLow = rise < 0.25 * run;
        boolean isHigh = rise > 0.72 * run;
        double c = choose(isLow, isHigh, 0.5, 1);
        double base = choose(isLow, isHigh, ATAN_HALF, Trigonometric.RIGHT_ANGLE / 2);
        double baseTail = choose(isLow, isHigh, ATAN_HALF_TAIL, Trigonometric.RIGHT_ANGLE_TAIL / 2);

        double top = fma(-c, run, rise);
        double bottom = fma(c, rise, run);
        double inverse = 1 / bottom;
        double t = top * inverse;
        double tTail = fma(-t, Pairs.fmaError(c, rise, run, bottom), fma(-t, bottom, top)) * inverse;

        // atan t = t + t^3 P(t^2), to 2^-63.7.
        double square = t * t;
        double series = Polynomial.at(square, -0x1.5555555555553p-2, 0x1.9999999998daep-3, -0x1.24924923eb9fap-3,
                0x1.c71c7138986e3p-4, -0x1.745cf4cc2d46ap-4, 0x1.3b0ea53847af6p-4, -0x1.109bff1ec6809p-4,
                0x1.d4f70bd63c63ap-5, -0x1.479ccc582153ep-5);
        double head = base + t;
        double small = Pairs.orderedSumError(base, t, head) + baseTail + tTail;
        return turn(rightAngles, factor, head, fma(square, fma(t, series, -tTail), small));
    }

    private static double choose(boolean isLow, boolean isHigh, double middle, double high) {
        double upper = isHigh ? high : middle;
        return isLow ? 0 : upper;
    }

    /** Some right angles, plus a pair times a factor of one or two, of either sign. */
    private static double turn(double rightAngles, double factor, double head, double tail) {
        double base = rightAngles * Trigonometric.RIGHT_ANGLE;
        double sum = fma(factor, head, base);
        double small = fma(rightAngles, Trigonometric.RIGHT_ANGLE_TAIL, Pairs.fmaError(factor, head, base, sum));
        return sum + fma(factor, tail, small);
    }
}
