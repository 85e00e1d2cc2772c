package java.util;

import gpujit.library.Device;

/** The same five methods for each type of element. */
public final class Arrays {
    private Arrays() {}

    /** How many elements a range has that may run past the end of the array. */
    private static int countPresent(int length, int from, int to) {
        if (from < 0 || from > length || from > to) {
            throw Device.deoptimize();
        }
        return (to < length ? to : length) - from;
    }

    public static void fill(boolean[] array, boolean value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(boolean[] array, int from, int to, boolean value) {
        Objects.checkFromToIndex(from, to, array.length);
        for (int i = from; i < to; i++) {
            array[i] = value;
        }
    }

    public static boolean[] copyOf(boolean[] array, int length) {
        return copyOfRange(array, 0, length);
    }

    public static boolean[] copyOfRange(boolean[] array, int from, int to) {
        int count = countPresent(array.length, from, to);
        boolean[] copy = new boolean[to - from];
        for (int i = 0; i < count; i++) {
            copy[i] = array[from + i];
        }
        return copy;
    }

    public static boolean equals(boolean[] left, boolean[] right) {
        if (left == right || left == null || right == null || left.length != right.length) {
            return left == right;
        }
        for (int i = 0; i < left.length; i++) {
            if (left[i] != right[i]) {
                return false;
            }
        }
        return true;
    }

    public static void fill(byte[] array, byte value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(byte[] array, int from, int to, byte value) {
        Objects.checkFromToIndex(from, to, array.length);
        for (int i = from; i < to; i++) {
            array[i] = value;
        }
    }

    public static byte[] copyOf(byte[] array, int length) {
        return copyOfRange(array, 0, length);
    }

    public static byte[] copyOfRange(byte[] array, int from, int to) {
        int count = countPresent(array.length, from, to);
        byte[] copy = new byte[to - from];
        for (int i = 0; i < count; i++) {
            copy[i] = array[from + i];
        }
        return copy;
    }

    public static boolean equals(byte[] left, byte[] right) {
        if (left == right || left == null || right == null || left.length != right.length) {
            return left == right;
        }
        for (int i = 0; i < left.length; i++) {
            if (left[i] != right[i]) {
                return false;
            }
        }
        return true;
    }

    public static void fill(char[] array, char value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(char[] array, int from, int to, char value) {
        Objects.checkFromToIndex(from, to, array.length);
        for (int i = from; i < to; i++) {
            array[i] = value;
        }
    }

    public static char[] copyOf(char[] array, int length) {
        return copyOfRange(array, 0, length);
    }

    public static char[] copyOfRange(char[] array, int from, int to) {
        int count = countPresent(array.length, from, to);
        char[] copy = new char[to - from];
        for (int i = 0; i < count; i++) {
            copy[i] = array[from + i];
        }
        return copy;
    }

    public static boolean equals(char[] left, char[] right) {
        if (left == right || left == null || right == null || left.length != right.length) {
            return left == right;
        }
        for (int i = 0; i < left.length; i++) {
            if (left[i] != right[i]) {
                return false;
            }
        }
        return true;
    }

    public static void fill(short[] array, short value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(short[] array, int from, int to, short value) {
        Objects.checkFromToIndex(from, to, array.length);
        for (int i = from; i < to; i++) {
            array[i] = value;
        }
    }

    public static short[] copyOf(short[] array, int length) {
        return copyOfRange(array, 0, length);
    }

    public static short[] copyOfRange(short[] array, int from, int to) {
        int count = countPresent(array.length, from, to);
        short[] copy = new short[to - from];
        for (int i = 0; i < count; i++) {
            copy[i] = array[from + i];
        }
        return copy;
    }

    public static boolean equals(short[] left, short[] right) {
        if (left == right || left == null || right == null || left.length != right.length) {
            return left == right;
        }
        for (int i = 0; i < left.length; i++) {
            if (left[i] != right[i]) {
                return false;
            }
        }
        return true;
    }

    public static void fill(int[] array, int value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(int[] array, int from, int to, int value) {
        Objects.checkFromToIndex(from, to, array.length);
        for (int i = from; i < to; i++) {
            array[i] = value;
        }
    }

    public static int[] copyOf(int[] array, int length) {
        return copyOfRange(array, 0, length);
    }

    public static int[] copyOfRange(int[] array, int from, int to) {
        int count = countPresent(array.length, from, to);
        int[] copy = new int[to - from];
        for (int i = 0; i < count; i++) {
            copy[i] = array[from + i];
        }
        return copy;
    }

    public static boolean equals(int[] left, int[] right) {
        if (left == right || left == null || right == null || left.length != right.length) {
            return left == right;
        }
        for (int i = 0; i < left.length; i++) {
            if (left[i] != right[i]) {
                return false;
            }
        }
        return true;
    }

    public static void fill(long[] array, long value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(long[] array, int from, int to, long value) {
        Objects.checkFromToIndex(from, to, array.length);
        for (int i = from; i < to; i++) {
            array[i] = value;
        }
    }

    public static long[] copyOf(long[] array, int length) {
        return copyOfRange(array, 0, length);
    }

    public static long[] copyOfRange(long[] array, int from, int to) {
        int count = countPresent(array.length, from, to);
        long[] copy = new long[to - from];
        for (int i = 0; i < count; i++) {
            copy[i] = array[from + i];
        }
        return copy;
    }

    public static boolean equals(long[] left, long[] right) {
        if (left == right || left == null || right == null || left.length != right.length) {
            return left == right;
        }
        for (int i = 0; i < left.length; i++) {
            if (left[i] != right[i]) {
                return false;
            }
        }
        return true;
    }

    public static void fill(float[] array, float value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(float[] array, int from, int to, float value) {
        Objects.checkFromToIndex(from, to, array.length);
        for (int i = from; i < to; i++) {
            array[i] = value;
        }
    }

    public static float[] copyOf(float[] array, int length) {
        return copyOfRange(array, 0, length);
    }

    public static float[] copyOfRange(float[] array, int from, int to) {
        int count = countPresent(array.length, from, to);
        float[] copy = new float[to - from];
        for (int i = 0; i < count; i++) {
            copy[i] = array[from + i];
        }
        return copy;
    }

    public static boolean equals(float[] left, float[] right) {
        if (left == right || left == null || right == null || left.length != right.length) {
            return left == right;
        }
        for (int i = 0; i < left.length; i++) {
            if (Float.floatToIntBits(left[i]) != Float.floatToIntBits(right[i])) {
                return false;
            }
        }
        return true;
    }

    public static void fill(double[] array, double value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(double[] array, int from, int to, double value) {
        Objects.checkFromToIndex(from, to, array.length);
        for (int i = from; i < to; i++) {
            array[i] = value;
        }
    }

    public static double[] copyOf(double[] array, int length) {
        return copyOfRange(array, 0, length);
    }

    public static double[] copyOfRange(double[] array, int from, int to) {
        int count = countPresent(array.length, from, to);
        double[] copy = new double[to - from];
        for (int i = 0; i < count; i++) {
            copy[i] = array[from + i];
        }
        return copy;
    }

    public static boolean equals(double[] left, double[] right) {
        if (left == right || left == null || right == null || left.length != right.length) {
            return left == right;
        }
        for (int i = 0; i < left.length; i++) {
            if (Double.doubleToLongBits(left[i]) != Double.doubleToLongBits(right[i])) {
                return false;
            }
        }
        return true;
    }

    public static void fill(Object[] array, Object value) {
        fill(array, 0, array.length, value);
    }

    /** If any store fails its check, the first does. */
    public static void fill(Object[] array, int from, int to, Object value) {
        Objects.checkFromToIndex(from, to, array.length);
        for (int i = from; i < to; i++) {
            array[i] = value;
        }
    }

    public static Object[] copyOf(Object[] array, int length) {
        return copyOfRange(array, 0, length);
    }

    public static Object[] copyOfRange(Object[] array, int from, int to) {
        int count = countPresent(array.length, from, to);
        Object[] copy = Device.newArrayLike(array, to - from);
        for (int i = 0; i < count; i++) {
            copy[i] = array[from + i];
        }
        return copy;
    }

    public static boolean equals(Object[] left, Object[] right) {
        if (left == right || left == null || right == null || left.length != right.length) {
            return left == right;
        }
        for (int i = 0; i < left.length; i++) {
            if (!Objects.equals(left[i], right[i])) {
                return false;
            }
        }
        return true;
    }
}
