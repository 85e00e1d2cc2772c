package gpujit.library.maths;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;
import static java.lang.Math.abs;
import static java.lang.Math.max;
import static java.lang.Math.min;

/** Functions with only one right answer, whose code in the JDK is native or reads static fields. */
public final class Exact {
    private Exact() {
    }

    /** Modulo twice the divisor, the nearest quotient is 0, 1 or 2, and ties go to the even ones. */
    public static double remainder(double dividend, double divisor) {
        double step = abs(divisor);
        double rest = abs(dividend) % (2 * step);
        double once = rest - step;
        double beyondHalf = 2 * once < step ? once : once - step;
        return Bits.timesSignOf(2 * rest <= step ? rest : beyondHalf, dividend);
    }

    public static double ulp(double x) {
        double power = longBitsToDouble(doubleToRawLongBits(x) & 0x7ffL << 52);
        double spacing = power == 0 ? Double.MIN_VALUE : power * 0x1p-52;
        return x == x ? spacing : x;
    }

    public static float ulp(float x) {
        float power = intBitsToFloat(floatToRawIntBits(x) & 0xff << 23);
        float spacing = power == 0 ? Float.MIN_VALUE : power * 0x1p-23f;
        return x == x ? spacing : x;
    }

    /** The largest step comes last. If an earlier one rounds, that one then gives zero, so none rounds twice. */
    public static double scalb(double x, int power) {
        int last = normalPower(power);
        int middle = normalPower(power - last);
        int first = normalPower(power - last - middle);
        return x * twoTo(first) * twoTo(middle) * twoTo(last);
    }

    public static float scalb(float x, int power) {
        return (float) (x * twoTo(normalPower(power)));
    }

    private static int normalPower(int power) {
        return max(Double.MIN_EXPONENT, min(power, Double.MAX_EXPONENT));
    }

    private static double twoTo(int power) {
        return longBitsToDouble((long) (power + 1023) << 52);
    }
}
