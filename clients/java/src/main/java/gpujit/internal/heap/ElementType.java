package gpujit.internal.heap;

import java.nio.ByteBuffer;

/**
 * The primitive array types, in the order of their heap classes, and how their elements are copied bit for bit.
 *
 * <p>Each method works on elements {@code from} to {@code from + count} of an array, and on little-endian buffers
 * that start at element {@code from}.
 */
public enum ElementType {
    BOOLEAN(boolean[].class, 1),
    BYTE(byte[].class, Byte.BYTES),
    CHAR(char[].class, Character.BYTES),
    SHORT(short[].class, Short.BYTES),
    INT(int[].class, Integer.BYTES),
    LONG(long[].class, Long.BYTES),
    FLOAT(float[].class, Float.BYTES),
    DOUBLE(double[].class, Double.BYTES);

    private static final ElementType[] ALL = values();

    private final Class<?> arrayClass;
    private final int bytes;

    ElementType(Class<?> arrayClass, int bytes) {
        this.arrayClass = arrayClass;
        this.bytes = bytes;
    }

    /** Returns null unless the object is an array of primitives. */
    public static ElementType of(Object object) {
        for (ElementType type : ALL) {
            if (type.arrayClass == object.getClass()) {
                return type;
            }
        }
        return null;
    }

    /** Returns the protocol's number for the array's class. */
    public int heapClass() {
        return ordinal() + 1;
    }

    /** Returns the array's class. */
    public Class<?> arrayClass() {
        return arrayClass;
    }

    /** Returns an element's size. */
    public int bytes() {
        return bytes;
    }

    /** Copies from the array to the buffer. */
    public void store(Object array, int from, int count, ByteBuffer target) {
        switch (this) {
            case BOOLEAN -> {
                boolean[] flags = (boolean[]) array;
                for (int at = 0; at < count; at++) {
                    target.put(at, (byte) (flags[from + at] ? 1 : 0));
                }
            }
            case BYTE -> target.put(0, (byte[]) array, from, count);
            case CHAR -> target.asCharBuffer().put((char[]) array, from, count);
            case SHORT -> target.asShortBuffer().put((short[]) array, from, count);
            case INT -> target.asIntBuffer().put((int[]) array, from, count);
            case LONG -> target.asLongBuffer().put((long[]) array, from, count);
            case FLOAT -> target.asFloatBuffer().put((float[]) array, from, count);
            case DOUBLE -> target.asDoubleBuffer().put((double[]) array, from, count);
            default -> throw new AssertionError(this);
        }
    }

    /** Copies from the buffer to the array. */
    public void load(Object array, int from, int count, ByteBuffer source) {
        switch (this) {
            case BOOLEAN -> {
                boolean[] flags = (boolean[]) array;
                for (int at = 0; at < count; at++) {
                    flags[from + at] = source.get(at) != 0;
                }
            }
            case BYTE -> source.get(0, (byte[]) array, from, count);
            case CHAR -> source.asCharBuffer().get((char[]) array, from, count);
            case SHORT -> source.asShortBuffer().get((short[]) array, from, count);
            case INT -> source.asIntBuffer().get((int[]) array, from, count);
            case LONG -> source.asLongBuffer().get((long[]) array, from, count);
            case FLOAT -> source.asFloatBuffer().get((float[]) array, from, count);
            case DOUBLE -> source.asDoubleBuffer().get((double[]) array, from, count);
            default -> throw new AssertionError(this);
        }
    }
}
