package gpujit.library.maths;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Math.fma;
import static java.lang.Math.rint;

/**
 * Payne and Hanek's reduction. The angle is an integer of 53 bits times 2^e, and its product with 2 / pi is wanted only
 * modulo four. So the bits of 2^e 2 / pi above the lowest two of its whole part do not count, and the next 192 suffice.
 */
final class HugeAngle {
    static final double LEAST = 0x1p32;

    private static final long CHUNK = (1L << 48) - 1;

    private HugeAngle() {
    }

    /** A function of {@link Trigonometric}, of an angle from {@link #LEAST} to infinity. */
    static double evaluate(int function, double angle) {
        long bits = doubleToRawLongBits(angle);
        long start = (bits >>> 52) - 1075 + 30;

        // The table is 2 / pi in 19 words, with 32 bits before the point. Each column is seven successive words, and
        // begins four words after the one to its left.
        long column = start >>> 8;
        long w0 = pick(column, 0x00000000a2f9836eL, 0xdebbc561b7246e3aL, 0x2ebb4484e99c7026L, 0xde05980fef2f118bL);
        long w1 = pick(column, 0x4e441529fc2757d1L, 0x424dd2e006492eeaL, 0xb45f7e413991d639L, 0x5a0a6d1f6d367ecfL);
        long w2 = pick(column, 0xf534ddc0db629599L, 0x09d1921cfe1deb1cL, 0x835339f49c845f8bL, 0x27cb09b74f463f66L);
        long w3 = pick(column, 0x3c439041fe5163abL, 0xb129a73ee88235f5L, 0xbdf9283b1ff897ffL, 0x9e5fea2d7527bac7L);
        long w4 = pick(column, 0xdebbc561b7246e3aL, 0x2ebb4484e99c7026L, 0xde05980fef2f118bL, 0xebe5f17b3d0739f7L);
        long w5 = pick(column, 0x424dd2e006492eeaL, 0xb45f7e413991d639L, 0x5a0a6d1f6d367ecfL, 0x8a5292ea6bfb5fb1L);
        long w6 = pick(column, 0x09d1921cfe1deb1cL, 0x835339f49c845f8bL, 0x27cb09b74f463f66L, 0x1f8d5d0856033046L);

        long word = start >>> 6;
        long a = pick(word, w0, w1, w2, w3);
        long b = pick(word, w1, w2, w3, w4);
        long c = pick(word, w2, w3, w4, w5);
        long d = pick(word, w3, w4, w5, w6);

        // An infinite angle becomes NaN here.
        double integer = Bits.toDouble(bits & Bits.FRACTION) + 0x1p52 + (angle - angle);
        return multiply(function, integer, shift(a, b, start), shift(b, c, start), shift(c, d, start));
    }

    /** Multiplies by the 192 bits in four exact chunks, and takes out whole numbers before anything is rounded. */
    private static double multiply(int function, double integer, long high, long middle, long low) {
        double chunk0 = Bits.toDouble(high >>> 16) * 0x1p-46;
        double chunk1 = Bits.toDouble((high << 32 | middle >>> 32) & CHUNK) * 0x1p-94;
        double chunk2 = Bits.toDouble((middle << 16 | low >>> 48) & CHUNK) * 0x1p-142;
        double chunk3 = Bits.toDouble(low & CHUNK) * 0x1p-190;

        double coarse = fma(integer, chunk0, -4 * rint(0.25 * integer * chunk0));
        double product1 = integer * chunk1;
        double fine = product1 - rint(product1);
        double carried = rint(coarse + fine);
        long k = doubleToRawLongBits(rint(product1) + carried + Bits.ROUNDER);

        // Where the fraction cancels, these sums are exact and leave nothing in the tail but its last terms.
        double error1 = Pairs.productError(integer, chunk1, product1);
        double product2 = integer * chunk2;
        double sum0 = coarse - carried + fine;
        double sum1 = sum0 + error1;
        double sum2 = sum1 + product2;
        double tail = Pairs.orderedSumError(coarse - carried, fine, sum0) + Pairs.orderedSumError(sum0, error1, sum1)
                + Pairs.orderedSumError(sum1, product2, sum2)
                + fma(integer, chunk3, Pairs.productError(integer, chunk2, product2));

        double r = sum2 * Trigonometric.RIGHT_ANGLE;
        double lost = fma(sum2, Trigonometric.RIGHT_ANGLE_TAIL, Pairs.productError(sum2, Trigonometric.RIGHT_ANGLE, r));
        return Trigonometric.ofReduced(function, k, r, fma(tail, Trigonometric.RIGHT_ANGLE, lost));
    }

    /** One of four, by the two low bits of the index. */
    private static long pick(long index, long first, long second, long third, long fourth) {
        long lower = (index & 1) == 0 ? first : second;
        long upper = (index & 1) == 0 ? third : fourth;
        return (index & 2) == 0 ? lower : upper;
    }

    /** The 64 bits that start {@code count} modulo 64 into two words. */
    private static long shift(long high, long low, long count) {
        return high << count | low >>> 1 >>> ~count;
    }
}
