package gpujit.library;

import java.util.Arrays;

/** An array has no class file, so the compiler sends calls of its clone() here. */
public final class ArrayMethods {
    private ArrayMethods() {}

    public static boolean[] clone(boolean[] array) {
        return Arrays.copyOf(array, array.length);
    }

    public static byte[] clone(byte[] array) {
        return Arrays.copyOf(array, array.length);
    }

    public static char[] clone(char[] array) {
        return Arrays.copyOf(array, array.length);
    }

    public static short[] clone(short[] array) {
        return Arrays.copyOf(array, array.length);
    }

    public static int[] clone(int[] array) {
        return Arrays.copyOf(array, array.length);
    }

    public static long[] clone(long[] array) {
        return Arrays.copyOf(array, array.length);
    }

    public static float[] clone(float[] array) {
        return Arrays.copyOf(array, array.length);
    }

    public static double[] clone(double[] array) {
        return Arrays.copyOf(array, array.length);
    }

    public static Object[] clone(Object[] array) {
        return Arrays.copyOf(array, array.length);
    }
}
