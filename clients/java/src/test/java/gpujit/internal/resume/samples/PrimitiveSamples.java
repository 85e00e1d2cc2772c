package gpujit.internal.resume.samples;

import java.util.Collections;
import java.util.List;

/** Operators, primitive arrays and control flow. */
public final class PrimitiveSamples {
    private PrimitiveSamples() {
    }

    static void integers(List<Object> log) {
        long[] edges = {0, 1, -1, 7, 33, 65, -129, 70_000, Integer.MIN_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};
        for (long a : edges) {
            int x = (int) a;
            Collections.addAll(log, -a, -x, (byte) x, (char) x, (short) x, (long) x, (float) x, (double) x, (float) a,
                    (double) a, x < 0, x <= 0, x == 0, x != 0, x > 0, x >= 0);
            for (long b : edges) {
                int y = (int) b;
                Collections.addAll(log, x + y, x - y, x * y, x << y, x >> y, x >>> y, x & y, x | y, x ^ y, x < y,
                        x <= y, x == y, x != y, x > y, x >= y, a + b, a - b, a * b, a << y, a >> y, a >>> y, a & b,
                        a | b, a ^ b, a < b, a == b);
                try {
                    Collections.addAll(log, a / b, a % b, x / y, x % y);
                } catch (ArithmeticException e) {
                    log.add(e);
                }
            }
        }
    }

    static void floatingPoint(List<Object> log) {
        double[] edges = {0, -0.0, 1, -2.5, 1e10, 1e19, 1e300, Float.MIN_VALUE, Double.NaN, Double.NEGATIVE_INFINITY};
        for (double a : edges) {
            float x = (float) a;
            Collections.addAll(log, -a, -x, (int) a, (long) a, (int) x, (long) x, (double) x, x * 2f + 1f - 0f);
            for (double b : edges) {
                float y = (float) b;
                Collections.addAll(log, x + y, x - y, x * y, x / y, x % y, x < y, x > y, x == y, x <= y, a + b, a - b,
                        a * b, a / b, a % b, a < b, a > b, a == b, a >= b);
            }
        }
    }

    static void elementsAndDuplicates(List<Object> log) {
        boolean[] flags = {true, false};
        byte[] bytes = {-128};
        char[] chars = {0xFFFF};
        short[] shorts = {-300};
        int[] ints = {1_000_000};
        long[] longs = {1L << 40};
        float[] floats = {0.5f};
        double[] doubles = {0.25};
        long wide = longs[0]++;
        long copy = wide++;
        int local = 5;
        local += 30_000;
        flags[1] ^= flags[0];
        Collections.addAll(log, flags[1], --bytes[0], ++chars[0], shorts[0]--, ints[0]++, floats[0]++, doubles[0]--,
                wide, copy, local, flags, bytes, chars, shorts, ints, longs, floats, doubles, ints.clone());
        Math.abs(wide);
        Math.abs(local);
    }

    static void switches(List<Object> log, int variant) {
        switch (variant - 3) {
            case -1, 0 -> log.add("low");
            case 1 -> log.add("one");
            case 3 -> log.add("three");
            default -> log.add("other");
        }
        switch (variant * variant * (variant - 9)) {
            case -108 -> log.add("negative");
            case 0 -> log.add("zero");
            case 4400 -> log.add("large");
            default -> log.add("none");
        }
    }

    static void failedChecks(List<Object> log, int variant) {
        Object[] strings = new String[1];
        int negative = -variant;
        Object value = variant % 2 == 0 ? new int[0] : new PrimitiveSamples[0][];
        switch (variant) {
            case 0 -> log.add(strings[1]);
            case 1 -> log.add(strings[negative]);
            case 2 -> strings[0] = value;
            case 3 -> strings[0] = value;
            case 4 -> strings[5] = value;
            case 5 -> log.add(new long[negative]);
            case 6 -> log.add(new String[negative]);
            case 7 -> log.add(new int[0][negative][-1]);
            case 8 -> log.add((long[]) value);
            case 9 -> log.add((String) value);
            case 10 -> log.add((PrimitiveSamples) value);
            case 11 -> log.add((PrimitiveSamples) value);
            case 12 -> log.add((java.sql.Date) value);
            case 13 -> log.add(variant % (variant + negative));
            case 14 -> log.add(7L % (variant + negative));
            case 15 -> (new double[2])[2] = 1;
            default -> Collections.addAll(log, new int[2][1][], new String[1][2], new byte[2][], (String) strings[0]);
        }
    }
}
