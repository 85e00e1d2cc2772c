package java.lang;

import gpujit.library.Device;

public final class Byte extends Number implements Comparable<Byte> {
    /** The client fills this in. */
    private static final Byte[] CACHE = null;

    private final byte value;

    /** A client could not keep a new box apart from the shared one. */
    private Byte(byte value) {
        throw Device.deoptimize();
    }

    public static Byte valueOf(byte value) {
        return CACHE[value + 128];
    }

    public static int hashCode(byte value) {
        return value;
    }

    public static int compare(byte left, byte right) {
        return left - right;
    }

    @Override
    public byte byteValue() {
        return value;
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
        return other instanceof Byte box && value == box.value;
    }

    @Override
    public int hashCode() {
        return hashCode(value);
    }

    @Override
    public int compareTo(Byte other) {
        return compare(value, other.value);
    }
}
