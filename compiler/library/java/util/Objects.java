package java.util;

import gpujit.library.Device;
import java.util.function.Supplier;

public final class Objects {
    private Objects() {}

    public static boolean equals(Object left, Object right) {
        return left == right || left != null && left.equals(right);
    }

    public static int hashCode(Object object) {
        return object == null ? 0 : object.hashCode();
    }

    public static boolean isNull(Object object) {
        return object == null;
    }

    public static boolean nonNull(Object object) {
        return object != null;
    }

    public static <T> T requireNonNull(T object) {
        if (object == null) {
            throw Device.deoptimize();
        }
        return object;
    }

    public static <T> T requireNonNull(T object, String message) {
        return requireNonNull(object);
    }

    public static <T> T requireNonNull(T object, Supplier<String> message) {
        return requireNonNull(object);
    }

    public static <T> T requireNonNullElse(T object, T otherwise) {
        return object != null ? object : requireNonNull(otherwise);
    }

    public static int checkIndex(int index, int length) {
        if (index < 0 || index >= length) {
            throw Device.deoptimize();
        }
        return index;
    }

    public static int checkFromToIndex(int from, int to, int length) {
        if (from < 0 || from > to || to > length) {
            throw Device.deoptimize();
        }
        return from;
    }

    public static int checkFromIndexSize(int from, int size, int length) {
        if ((from | size | length) < 0 || size > length - from) {
            throw Device.deoptimize();
        }
        return from;
    }

    public static long checkIndex(long index, long length) {
        if (index < 0 || index >= length) {
            throw Device.deoptimize();
        }
        return index;
    }

    public static long checkFromToIndex(long from, long to, long length) {
        if (from < 0 || from > to || to > length) {
            throw Device.deoptimize();
        }
        return from;
    }

    public static long checkFromIndexSize(long from, long size, long length) {
        if ((from | size | length) < 0 || size > length - from) {
            throw Device.deoptimize();
        }
        return from;
    }
}
