package java.lang;

public final class Integer extends Number implements Comparable<Integer> {
    public static final int MIN_VALUE = 0x8000_0000;
    public static final int MAX_VALUE = 0x7fff_ffff;

    /** The client fills this in. A flag of the JVM can make it longer than the usual 256. */
    private static final Integer[] CACHE = null;

    private final int value;

    /** Not the JDK's constructor, whose box a client could not keep apart from a shared one. */
    private Integer(int value, Void unshared) {
        this.value = value;
    }

    public static Integer valueOf(int value) {
        return value >= -128 && value < CACHE.length - 128 ? CACHE[value + 128] : new Integer(value, null);
    }

    public static int hashCode(int value) {
        return value;
    }

    public static int compare(int left, int right) {
        return left < right ? -1 : left == right ? 0 : 1;
    }

    public static native int numberOfLeadingZeros(int value);

    @Override
    public byte byteValue() {
        return (byte) value;
    }

    @Override
    public short shortValue() {
        return (short) value;
    }

    @Override
    public int intValue() {
        return value;
    }

    @Override
    public long longValue() {
        return value;
    }

    @Override
    public float floatValue() {
        return value;
    }

    @Override
    public double doubleValue() {
        return value;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Integer box && value == box.value;
    }

    @Override
    public int hashCode() {
        return hashCode(value);
    }

    @Override
    public int compareTo(Integer other) {
        return compare(value, other.value);
    }
}
