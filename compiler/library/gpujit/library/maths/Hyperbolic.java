package gpujit.library.maths;

import static java.lang.Math.abs;

/** The hyperbolic functions, in forms where nothing cancels. */
public final class Hyperbolic {
    private Hyperbolic() {
    }

    public static double sinh(double x) {
        double excess = Exponential.expm1(abs(x));
        double size = 0.5 * (excess + excess / (excess + 1));
        if (abs(x) > Exponential.ORDINARY) {
            size = Exponential.halfExp(abs(x));
        }
        return Bits.timesSignOf(size, x);
    }

    public static double cosh(double x) {
        double half = Exponential.halfExp(abs(x));
        return half + 0.25 / half;
    }

    public static double tanh(double x) {
        // The result is one well before 20.
        double excess = Exponential.expm1(2 * (abs(x) > 20 ? 20 : abs(x)));
        double sum = excess + 2;
        return Bits.timesSignOf(Pairs.divide(excess, 0, sum, Pairs.sumError(excess, 2, sum)), x);
    }
}
