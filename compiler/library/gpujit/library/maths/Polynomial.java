package gpujit.library.maths;

import static java.lang.Math.fma;

/**
 * Evaluates c0 + c1 x + c2 x^2 and so on. The odd and even terms are two chains that run side by side, and c0 comes
 * last so that only one rounding is of the result's size. docs/maths.md tells how the coefficients were fitted.
 */
final class Polynomial {
    private Polynomial() {
    }

    static double at(double x, double c0, double c1, double c2, double c3, double c4, double c5) {
        return join(x, c0, chain(x * x, c1, c3, c5), fma(x * x, c4, c2));
    }

    static double at(double x, double c0, double c1, double c2, double c3, double c4, double c5, double c6) {
        return join(x, c0, chain(x * x, c1, c3, c5), chain(x * x, c2, c4, c6));
    }

    static double at(double x, double c0, double c1, double c2, double c3, double c4, double c5, double c6, double c7,
            double c8) {
        return join(x, c0, chain(x * x, c1, c3, c5, c7), chain(x * x, c2, c4, c6, c8));
    }

    static double at(double x, double c0, double c1, double c2, double c3, double c4, double c5, double c6, double c7,
            double c8, double c9) {
        return join(x, c0, chain(x * x, c1, c3, c5, fma(x * x, c9, c7)), chain(x * x, c2, c4, c6, c8));
    }

    static double at(double x, double c0, double c1, double c2, double c3, double c4, double c5, double c6, double c7,
            double c8, double c9, double c10, double c11, double c12) {
        double odd = chain(x * x, c1, c3, c5, chain(x * x, c7, c9, c11));
        double even = chain(x * x, c2, c4, c6, chain(x * x, c8, c10, c12));
        return join(x, c0, odd, even);
    }

    private static double join(double x, double c0, double odd, double even) {
        return fma(x, fma(x, even, odd), c0);
    }

    private static double chain(double x, double c0, double c1, double c2) {
        return fma(x, fma(x, c2, c1), c0);
    }

    private static double chain(double x, double c0, double c1, double c2, double c3) {
        return fma(x, chain(x, c1, c2, c3), c0);
    }
}
