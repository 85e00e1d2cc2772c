package java.lang;

import gpujit.library.maths.Exact;

/** Its inexact functions must give fdlibm's very bits, so only an exact one can be replaced. */
public final class StrictMath {
    private StrictMath() {
    }

    public static double IEEEremainder(double dividend, double divisor) {
        return Exact.remainder(dividend, divisor);
    }
}
