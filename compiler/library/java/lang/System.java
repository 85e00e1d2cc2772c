package java.lang;

import gpujit.library.Device;

public final class System {
    private System() {}

    public static void arraycopy(Object source, int from, Object target, int targetFrom, int count) {
        if (source instanceof boolean[] array) {
            copy(array, from, (boolean[]) target, targetFrom, count);
        } else if (source instanceof byte[] array) {
            copy(array, from, (byte[]) target, targetFrom, count);
        } else if (source instanceof char[] array) {
            copy(array, from, (char[]) target, targetFrom, count);
        } else if (source instanceof short[] array) {
            copy(array, from, (short[]) target, targetFrom, count);
        } else if (source instanceof int[] array) {
            copy(array, from, (int[]) target, targetFrom, count);
        } else if (source instanceof long[] array) {
            copy(array, from, (long[]) target, targetFrom, count);
        } else if (source instanceof float[] array) {
            copy(array, from, (float[]) target, targetFrom, count);
        } else if (source instanceof double[] array) {
            copy(array, from, (double[]) target, targetFrom, count);
        } else if (source instanceof Object[] array) {
            copy(array, from, (Object[]) target, targetFrom, count);
        } else {
            throw Device.deoptimize();
        }
    }

    private static void checkRanges(int sourceLength, int from, int targetLength, int targetFrom, int count) {
        if ((from | targetFrom | count) < 0 || count > sourceLength - from || count > targetLength - targetFrom) {
            throw Device.deoptimize();
        }
    }

    /** A store that failed half way through the copy would be too late to deoptimize. */
    private static void checkStores(Object[] source, int from, Object[] target, int count) {
        Object[] trial = Device.newArrayLike(target, 1);
        for (int i = 0; i < count; i++) {
            trial[0] = source[from + i];
        }
    }

    static void copy(boolean[] source, int from, boolean[] target, int targetFrom, int count) {
        checkRanges(source.length, from, target.length, targetFrom, count);
        if (source == target && from < targetFrom) {
            for (int i = count - 1; i >= 0; i--) {
                target[targetFrom + i] = source[from + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                target[targetFrom + i] = source[from + i];
            }
        }
    }

    static void copy(byte[] source, int from, byte[] target, int targetFrom, int count) {
        checkRanges(source.length, from, target.length, targetFrom, count);
        if (source == target && from < targetFrom) {
            for (int i = count - 1; i >= 0; i--) {
                target[targetFrom + i] = source[from + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                target[targetFrom + i] = source[from + i];
            }
        }
    }

    static void copy(char[] source, int from, char[] target, int targetFrom, int count) {
        checkRanges(source.length, from, target.length, targetFrom, count);
        if (source == target && from < targetFrom) {
            for (int i = count - 1; i >= 0; i--) {
                target[targetFrom + i] = source[from + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                target[targetFrom + i] = source[from + i];
            }
        }
    }

    static void copy(short[] source, int from, short[] target, int targetFrom, int count) {
        checkRanges(source.length, from, target.length, targetFrom, count);
        if (source == target && from < targetFrom) {
            for (int i = count - 1; i >= 0; i--) {
                target[targetFrom + i] = source[from + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                target[targetFrom + i] = source[from + i];
            }
        }
    }

    static void copy(int[] source, int from, int[] target, int targetFrom, int count) {
        checkRanges(source.length, from, target.length, targetFrom, count);
        if (source == target && from < targetFrom) {
            for (int i = count - 1; i >= 0; i--) {
                target[targetFrom + i] = source[from + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                target[targetFrom + i] = source[from + i];
            }
        }
    }

    static void copy(long[] source, int from, long[] target, int targetFrom, int count) {
        checkRanges(source.length, from, target.length, targetFrom, count);
        if (source == target && from < targetFrom) {
            for (int i = count - 1; i >= 0; i--) {
                target[targetFrom + i] = source[from + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                target[targetFrom + i] = source[from + i];
            }
        }
    }

    static void copy(float[] source, int from, float[] target, int targetFrom, int count) {
        checkRanges(source.length, from, target.length, targetFrom, count);
        if (source == target && from < targetFrom) {
            for (int i = count - 1; i >= 0; i--) {
                target[targetFrom + i] = source[from + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                target[targetFrom + i] = source[from + i];
            }
        }
    }

    static void copy(double[] source, int from, double[] target, int targetFrom, int count) {
        checkRanges(source.length, from, target.length, targetFrom, count);
        if (source == target && from < targetFrom) {
            for (int i = count - 1; i >= 0; i--) {
                target[targetFrom + i] = source[from + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                target[targetFrom + i] = source[from + i];
            }
        }
    }

    static void copy(Object[] source, int from, Object[] target, int targetFrom, int count) {
        checkRanges(source.length, from, target.length, targetFrom, count);
        if (!Device.isSameClass(source, target)) {
            checkStores(source, from, target, count);
        }
        if (source == target && from < targetFrom) {
            for (int i = count - 1; i >= 0; i--) {
                target[targetFrom + i] = source[from + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                target[targetFrom + i] = source[from + i];
            }
        }
    }
}
