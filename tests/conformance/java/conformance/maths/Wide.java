package conformance.maths;

import java.math.BigInteger;

/** {@code (high + low) * 2^exponent}, with {@code high} zero or of size [1, 2): about 104 bits, and no overflow. */
record Wide(double high, double low, int exponent) {
    static final Wide ZERO = new Wide(0, 0, -1 << 28);
    static final Wide ONE = of(1);

    static Wide of(double value) {
        return Math.abs(value) < Double.MIN_NORMAL ? normalised(value * 0x1p54, 0, -54) : normalised(value, 0, 0);
    }

    static Wide of(BigInteger value) {
        int dropped = value.bitLength() - 106;
        BigInteger kept = value.shiftRight(dropped);
        return normalised(kept.shiftRight(53).longValue() * 0x1p53, kept.longValue() & (1L << 53) - 1, dropped);
    }

    Wide plus(Wide other) {
        if (other.exponent > exponent) {
            return other.plus(this);
        }
        double scale = exponent - other.exponent > 200 ? 0 : twoTo(other.exponent - exponent);
        double sum = high + other.high * scale;
        double lost = other.high * scale - (sum - high);
        return normalised(sum, lost + (low + other.low * scale), exponent);
    }

    Wide minus(Wide other) {
        return plus(other.negated());
    }

    Wide negated() {
        return new Wide(-high, -low, exponent);
    }

    Wide times(Wide other) {
        double product = high * other.high;
        double lost = Math.fma(high, other.high, -product);
        return normalised(product, lost + (high * other.low + low * other.high), exponent + other.exponent);
    }

    Wide over(Wide other) {
        double quotient = high / other.high;
        double remainder = Math.fma(-quotient, other.high, high) + (low - quotient * other.low);
        return normalised(quotient, remainder / other.high, exponent - other.exponent);
    }

    Wide timesTwoTo(int power) {
        return high == 0 ? ZERO : new Wide(high, low, exponent + power);
    }

    Wide sqrt() {
        Wide guess = normalised(Math.sqrt(high * (1 + (exponent & 1))), 0, exponent >> 1);
        return high == 0 ? ZERO : guess.plus(over(guess)).timesTwoTo(-1);
    }

    double toDouble() {
        return Math.scalb(high, exponent);
    }

    /** The distance in units of the gap between the two doubles around this number. */
    double ulpsFrom(double value) {
        if (Double.isInfinite(value)) {
            return toDouble() == value ? 0 : Double.POSITIVE_INFINITY;
        }
        boolean isBelowPowerOfTwo = Math.abs(high) == 1 && high * low < 0;
        int gap = Math.max(isBelowPowerOfTwo ? exponent - 1 : exponent, Double.MIN_EXPONENT) - 52;
        return Math.abs(minus(of(value)).timesTwoTo(-gap).toDouble());
    }

    private static Wide normalised(double a, double b, int exponent) {
        double sum = a + b;
        double fromB = sum - a;
        double lost = (a - (sum - fromB)) + (b - fromB);
        int shift = Math.getExponent(sum);
        double scale = 2 * twoTo(-shift / 2) * twoTo(shift / 2 - shift - 1);
        return sum == 0 ? ZERO : new Wide(sum * scale, lost * scale, exponent + shift);
    }

    private static double twoTo(int power) {
        return Double.longBitsToDouble(power + 1023L << 52);
    }
}
