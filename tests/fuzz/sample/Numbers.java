package sample;

/** Arithmetic, control flow and arrays of primitives. */
final class Numbers {
    private Numbers() {}

    public static void add(int[] a, int[] b, int[] sum, int i) {
        sum[i] = a[i] + b[i];
    }

    public static void narrow(byte[] bytes, boolean[] flags, char[] letters, short[] shorts, int i) {
        if (flags[i] || bytes[i] < 3) {
            shorts[letters[i] % 7] = (short) (bytes[i + 1] << 3);
        }
        flags[i] = letters[bytes[i] & 15] > 4;
        bytes[i] += (byte) i;
    }

    public static void wide(long[] longs, double[] doubles, float[] floats, long divisor, int i) {
        longs[i] = longs[i] / divisor ^ (long) doubles[i] >>> i;
        doubles[i] = Math.sqrt(floats[i] * 1.5f) % (i - 3);
        floats[i] = doubles[i] < longs[i] ? -floats[i] : Math.max(i, 2f);
    }

    public static void window(int[] in, int[] out, int radius, int width, int i) {
        int sum = 0;
        for (int k = -radius; k <= radius; k++) {
            sum += in[Math.min(Math.max(i + k, 0), in.length - 1)];
        }
        for (int k = 0; k < width; k += 2) {
            sum += in[i / width * width + k] * in[i % width];
        }
        for (int k = out.length - 1; k > i; k--) {
            out[k - 1] = sum + in[k];
        }
    }

    public static void branch(int[] data, int i) {
        int value = data[i];
        outer:
        for (int round = 0; round < 3; round++) {
            switch (value & 7) {
                case 0, 1 -> value += round;
                case 2 -> value *= 3;
                case 3 -> {
                    continue outer;
                }
                default -> data[value & 31]--;
            }
            switch (value) {
                case -100, 1000:
                    return;
                case 9:
                    break outer;
                default:
            }
        }
        try {
            data[i] = 100 / value;
        } catch (ArithmeticException e) {
            data[i] = -1;
        } finally {
            data[0]++;
        }
    }

    public static void rows(int[][] rows, int i) {
        int[][] made = new int[2][i % 5];
        int[] scratch = new int[4];
        for (int k = 0; k < rows[i].length; k++) {
            scratch[k & 3] += rows[i][k];
            made[k & 1][k % 3] = k;
        }
        rows[i] = scratch[1] > 4 ? made[0] : rows[0].clone();
    }
}
