package java.lang;

import gpujit.library.Device;
import java.io.Serializable;
import java.util.Arrays;

/** Strings can be read, but not made. The client works out the hash. */
public final class String implements Serializable, Comparable<String>, CharSequence {
    private final char[] value;
    private final int hash;

    private String() {
        throw Device.deoptimize();
    }

    @Override
    public int length() {
        return value.length;
    }

    @Override
    public boolean isEmpty() {
        return value.length == 0;
    }

    @Override
    public char charAt(int index) {
        return value[index];
    }

    public int codePointAt(int index) {
        char first = value[index];
        int next = index + 1;
        if (Character.isHighSurrogate(first) && next < value.length && Character.isLowSurrogate(value[next])) {
            return Character.toCodePoint(first, value[next]);
        }
        return first;
    }

    public char[] toCharArray() {
        return Arrays.copyOf(value, value.length);
    }

    public void getChars(int from, int to, char[] target, int targetFrom) {
        System.copy(value, from, target, targetFrom, to - from);
    }

    @Override
    public String toString() {
        return this;
    }

    @Override
    public native CharSequence subSequence(int from, int to);

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof String string && Arrays.equals(value, string.value);
    }

    @Override
    public int compareTo(String other) {
        char[] others = other.value;
        int shared = value.length < others.length ? value.length : others.length;
        for (int i = 0; i < shared; i++) {
            if (value[i] != others[i]) {
                return value[i] - others[i];
            }
        }
        return value.length - others.length;
    }

    private boolean matches(int from, char[] others, int otherFrom, int count) {
        for (int i = 0; i < count; i++) {
            if (value[from + i] != others[otherFrom + i]) {
                return false;
            }
        }
        return true;
    }

    public boolean regionMatches(int from, String other, int otherFrom, int count) {
        char[] others = other.value;
        return from >= 0 && otherFrom >= 0 && count <= value.length - from && count <= others.length - otherFrom
                && matches(from, others, otherFrom, count);
    }

    public boolean startsWith(String prefix, int from) {
        return regionMatches(from, prefix, 0, prefix.length());
    }

    public boolean startsWith(String prefix) {
        return startsWith(prefix, 0);
    }

    public boolean endsWith(String suffix) {
        return startsWith(suffix, length() - suffix.length());
    }

    public boolean contains(CharSequence part) {
        return indexOf((String) part) >= 0;
    }

    private static char requireChar(int codePoint) {
        if (codePoint != (char) codePoint) {
            throw Device.deoptimize();
        }
        return (char) codePoint;
    }

    public int indexOf(int codePoint) {
        return indexOf(codePoint, 0);
    }

    public int indexOf(int codePoint, int from) {
        char sought = requireChar(codePoint);
        for (int i = from < 0 ? 0 : from; i < value.length; i++) {
            if (value[i] == sought) {
                return i;
            }
        }
        return -1;
    }

    public int lastIndexOf(int codePoint) {
        return lastIndexOf(codePoint, value.length);
    }

    public int lastIndexOf(int codePoint, int from) {
        char sought = requireChar(codePoint);
        for (int i = from < value.length ? from : value.length - 1; i >= 0; i--) {
            if (value[i] == sought) {
                return i;
            }
        }
        return -1;
    }

    public int indexOf(String part) {
        return indexOf(part, 0);
    }

    public int indexOf(String part, int from) {
        int last = value.length - part.length();
        for (int i = from < 0 ? 0 : from < value.length ? from : value.length; i <= last; i++) {
            if (matches(i, part.value, 0, part.length())) {
                return i;
            }
        }
        return -1;
    }

    public int lastIndexOf(String part) {
        return lastIndexOf(part, value.length);
    }

    public int lastIndexOf(String part, int from) {
        int last = value.length - part.length();
        for (int i = from < last ? from : last; i >= 0; i--) {
            if (matches(i, part.value, 0, part.length())) {
                return i;
            }
        }
        return -1;
    }
}
