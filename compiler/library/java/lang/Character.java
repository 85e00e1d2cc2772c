package java.lang;

import gpujit.library.Device;
import java.io.Serializable;

/** Knows the characters of Latin-1. The rest need Unicode's tables, which change from one JDK to the next. */
public final class Character implements Serializable, Comparable<Character> {
    private static final int CASE_DISTANCE = 'a' - 'A';

    /** The client fills this in. */
    private static final Character[] CACHE = null;

    private final char value;

    /** Not the JDK's constructor, whose box a client could not keep apart from a shared one. */
    private Character(char value, Void unshared) {
        this.value = value;
    }

    public static Character valueOf(char value) {
        return value <= 127 ? CACHE[value] : new Character(value, null);
    }

    public static int hashCode(char value) {
        return value;
    }

    public static int compare(char left, char right) {
        return left - right;
    }

    private static int requireLatin1(int codePoint) {
        if (codePoint >>> 8 != 0) {
            throw Device.deoptimize();
        }
        return codePoint;
    }

    private static boolean isBetween(int value, int first, int last) {
        return value >= first && value <= last;
    }

    public static boolean isDigit(int codePoint) {
        return isBetween(requireLatin1(codePoint), '0', '9');
    }

    public static boolean isDigit(char value) {
        return isDigit((int) value);
    }

    public static boolean isUpperCase(int codePoint) {
        return isBetween(requireLatin1(codePoint), 'A', 'Z') || isBetween(codePoint, 'À', 'Þ') && codePoint != '×';
    }

    public static boolean isUpperCase(char value) {
        return isUpperCase((int) value);
    }

    public static boolean isLowerCase(int codePoint) {
        return isBetween(requireLatin1(codePoint), 'a', 'z') || codePoint >= 'ß' && codePoint != '÷'
                || codePoint == 'ª' || codePoint == 'µ' || codePoint == 'º';
    }

    public static boolean isLowerCase(char value) {
        return isLowerCase((int) value);
    }

    public static boolean isLetter(int codePoint) {
        return isLowerCase(codePoint) || isUpperCase(codePoint);
    }

    public static boolean isLetter(char value) {
        return isLetter((int) value);
    }

    public static boolean isAlphabetic(int codePoint) {
        return isLetter(codePoint);
    }

    public static boolean isLetterOrDigit(int codePoint) {
        return isLetter(codePoint) || isDigit(codePoint);
    }

    public static boolean isLetterOrDigit(char value) {
        return isLetterOrDigit((int) value);
    }

    public static boolean isWhitespace(int codePoint) {
        return isBetween(requireLatin1(codePoint), '\t', '\r') || isBetween(codePoint, 0x1c, ' ');
    }

    public static boolean isWhitespace(char value) {
        return isWhitespace((int) value);
    }

    public static int toLowerCase(int codePoint) {
        return isUpperCase(codePoint) ? codePoint + CASE_DISTANCE : codePoint;
    }

    public static char toLowerCase(char value) {
        return (char) toLowerCase((int) value);
    }

    public static int toUpperCase(int codePoint) {
        if (isUpperCase(requireLatin1(codePoint) & ~CASE_DISTANCE)) {
            return codePoint & ~CASE_DISTANCE;
        }
        return codePoint == 'µ' ? 0x39c : codePoint == 'ÿ' ? 0x178 : codePoint;
    }

    public static char toUpperCase(char value) {
        return (char) toUpperCase((int) value);
    }

    public static int digit(int codePoint, int radix) {
        int lower = codePoint | CASE_DISTANCE;
        int value = isDigit(codePoint) ? codePoint - '0' : isBetween(lower, 'a', 'z') ? lower - 'a' + 10 : -1;
        return isBetween(radix, 2, 36) && value < radix ? value : -1;
    }

    public static int digit(char value, int radix) {
        return digit((int) value, radix);
    }

    public static boolean isHighSurrogate(char value) {
        return isBetween(value, 0xd800, 0xdbff);
    }

    public static boolean isLowSurrogate(char value) {
        return isBetween(value, 0xdc00, 0xdfff);
    }

    public static int toCodePoint(char high, char low) {
        return 0x10000 + (high - 0xd800 << 10) + (low - 0xdc00);
    }

    public char charValue() {
        return value;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Character box && value == box.value;
    }

    @Override
    public int hashCode() {
        return hashCode(value);
    }

    @Override
    public int compareTo(Character other) {
        return compare(value, other.value);
    }
}
