package gpujit.library.maths;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

/** Moves between a double's value and its fields with no conversion to or from long, which AVX2 lacks. */
final class Bits {
    static final double INFINITY = Double.POSITIVE_INFINITY;
    static final long FRACTION = (1L << 52) - 1;
    static final long ONE = 1023L << 52;

    /** Adding this rounds a small number to an integer, which is then in the sum's low bits. */
    static final double ROUNDER = 0x1.8p52;

    /** The same, but that the low bits are the exponent field of two to that power. */
    static final double BIASED_ROUNDER = ROUNDER + 1023;

    /** The least {@link #rank} of anything but a positive normal number. */
    static final long UNUSUAL = Long.MIN_VALUE + (2046L << 52);

    private Bits() {
    }

    /** For a number in [0, 2^52). */
    static double toDouble(long number) {
        return longBitsToDouble(number | ONE + (52L << 52)) - 0x1p52;
    }

    /** The exponent of a double whose sign bit is clear. */
    static double exponent(long bits) {
        return longBitsToDouble(bits >>> 52 | ONE + (52L << 52)) - (0x1p52 + 1023);
    }

    /** For an integer in [-1022, 1023]. */
    static double twoTo(double power) {
        return twoToRounded(power + BIASED_ROUNDER);
    }

    /** For a power that already has {@link #BIASED_ROUNDER} added. */
    static double twoToRounded(double sum) {
        return longBitsToDouble(doubleToRawLongBits(sum) << 52);
    }

    /** Negates {@code value} if the top bit of {@code sign} is set. */
    static double flipSign(double value, long sign) {
        return longBitsToDouble(doubleToRawLongBits(value) ^ sign & Long.MIN_VALUE);
    }

    static double timesSignOf(double value, double other) {
        return flipSign(value, doubleToRawLongBits(other));
    }

    /** An order in which the positive normal numbers come first, so that one comparison finds all the others. */
    static long rank(double x) {
        return doubleToRawLongBits(x) + (Long.MIN_VALUE - (1L << 52));
    }
}
