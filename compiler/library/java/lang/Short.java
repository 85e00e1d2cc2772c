package java.lang;

public final class Short extends Number implements Comparable<Short> {
    /** The client fills this in. */
    private static final Short[] CACHE = null;

    private final short value;

    /** Not the JDK's constructor, whose box a client could not keep apart from a shared one. */
    private Short(short value, Void unshared) {
        this.value = value;
    }

    public static Short valueOf(short value) {
        return value >= -128 && value <= 127 ? CACHE[value + 128] : new Short(value, null);
    }

    public static int hashCode(short value) {
        return value;
    }

    public static int compare(short left, short right) {
        return left - right;
    }

    @Override
    public byte byteValue() {
        return (byte) value;
    }

    @Override
    public short shortValue() {
        return value;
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
        return other instanceof Short box && value == box.value;
    }

    @Override
    public int hashCode() {
        return hashCode(value);
    }

    @Override
    public int compareTo(Short other) {
        return compare(value, other.value);
    }
}
