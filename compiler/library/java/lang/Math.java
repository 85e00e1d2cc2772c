package java.lang;

import gpujit.library.maths.Exact;
import gpujit.library.maths.Exponential;
import gpujit.library.maths.Hyperbolic;
import gpujit.library.maths.InverseTrigonometric;
import gpujit.library.maths.Logarithm;
import gpujit.library.maths.Power;
import gpujit.library.maths.Roots;
import gpujit.library.maths.Trigonometric;

/** What the device cannot take from the JDK's own Math. docs/maths.md gives the errors. */
public final class Math {
    private Math() {
    }

    public static double exp(double x) {
        return Exponential.exp(x);
    }

    public static double expm1(double x) {
        return Exponential.expm1(x);
    }

    public static double log(double x) {
        return Logarithm.log(x);
    }

    public static double log10(double x) {
        return Logarithm.log10(x);
    }

    public static double log1p(double x) {
        return Logarithm.log1p(x);
    }

    public static double pow(double x, double y) {
        return Power.pow(x, y);
    }

    public static double sin(double x) {
        return Trigonometric.sin(x);
    }

    public static double cos(double x) {
        return Trigonometric.cos(x);
    }

    public static double tan(double x) {
        return Trigonometric.tan(x);
    }

    public static double asin(double x) {
        return InverseTrigonometric.asin(x);
    }

    public static double acos(double x) {
        return InverseTrigonometric.acos(x);
    }

    public static double atan(double x) {
        return InverseTrigonometric.atan(x);
    }

    public static double atan2(double y, double x) {
        return InverseTrigonometric.atan2(y, x);
    }

    public static double sinh(double x) {
        return Hyperbolic.sinh(x);
    }

    public static double cosh(double x) {
        return Hyperbolic.cosh(x);
    }

    public static double tanh(double x) {
        return Hyperbolic.tanh(x);
    }

    public static double cbrt(double x) {
        return Roots.cbrt(x);
    }

    public static double hypot(double x, double y) {
        return Roots.hypot(x, y);
    }

    public static double IEEEremainder(double dividend, double divisor) {
        return Exact.remainder(dividend, divisor);
    }

    public static double ulp(double x) {
        return Exact.ulp(x);
    }

    public static float ulp(float x) {
        return Exact.ulp(x);
    }

    public static double scalb(double x, int power) {
        return Exact.scalb(x, power);
    }

    public static float scalb(float x, int power) {
        return Exact.scalb(x, power);
    }

    public static native double abs(double x);

    public static native double floor(double x);

    public static native double rint(double x);

    public static native double sqrt(double x);

    public static native double fma(double a, double b, double c);

    public static native int min(int a, int b);

    public static native int max(int a, int b);
}
