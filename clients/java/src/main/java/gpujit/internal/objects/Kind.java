package gpujit.internal.objects;

import gpujit.internal.heap.ElementType;
import java.nio.ByteBuffer;

/**
 * What a field or an element holds, in the order of the protocol's classes. A value travels as its <em>bits</em>: a
 * {@code long}, of which only as many low bytes count as the kind has.
 */
public enum Kind {
    BOOLEAN(ElementType.BOOLEAN),
    BYTE(ElementType.BYTE),
    CHAR(ElementType.CHAR),
    SHORT(ElementType.SHORT),
    INT(ElementType.INT),
    LONG(ElementType.LONG),
    FLOAT(ElementType.FLOAT),
    DOUBLE(ElementType.DOUBLE),
    REFERENCE(null);

    private static final String LETTERS = "ZBCSIJFD";
    private static final Kind[] ALL = values();

    private final ElementType elementType;
    private final int bytes;

    Kind(ElementType elementType) {
        this.elementType = elementType;
        this.bytes = elementType == null ? Integer.BYTES : elementType.bytes();
    }

    /** Returns the kind of the type that has this descriptor. */
    public static Kind of(String descriptor) {
        int index = LETTERS.indexOf(descriptor.charAt(0));
        return index < 0 ? REFERENCE : ALL[index];
    }

    /** Returns the bits of a boxed primitive. Those of a type narrower than {@code int} are the {@code int}'s. */
    public static long bitsOf(Object box) {
        if (box instanceof Float single) {
            return Float.floatToRawIntBits(single);
        } else if (box instanceof Double wide) {
            return Double.doubleToRawLongBits(wide);
        } else if (box instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        return box instanceof Character character ? character : ((Number) box).longValue();
    }

    /** Returns how arrays of this kind are copied, or null for references. */
    public ElementType elementType() {
        return elementType;
    }

    /** Returns the size in the heap. */
    public int bytes() {
        return bytes;
    }

    /** Reads bits from a buffer. A reference is unsigned. */
    public long get(ByteBuffer buffer, int at) {
        return get(bytes, buffer, at);
    }

    /** Takes the size itself, which the JIT can fold where it cannot an enum's field. */
    static long get(int bytes, ByteBuffer buffer, int at) {
        return switch (bytes) {
            case Integer.BYTES -> Integer.toUnsignedLong(buffer.getInt(at));
            case Long.BYTES -> buffer.getLong(at);
            case Short.BYTES -> buffer.getChar(at);
            default -> Byte.toUnsignedLong(buffer.get(at));
        };
    }

    static void put(int bytes, ByteBuffer buffer, int at, long bits) {
        switch (bytes) {
            case Integer.BYTES -> buffer.putInt(at, (int) bits);
            case Long.BYTES -> buffer.putLong(at, bits);
            case Short.BYTES -> buffer.putShort(at, (short) bits);
            default -> buffer.put(at, (byte) bits);
        }
    }

    /** Returns the box that {@code valueOf} gives for a primitive. */
    public Object box(long bits) {
        return switch (this) {
            case BOOLEAN -> (byte) bits != 0;
            case BYTE -> (byte) bits;
            case CHAR -> (char) bits;
            case SHORT -> (short) bits;
            case INT -> (int) bits;
            case LONG -> bits;
            case FLOAT -> Float.intBitsToFloat((int) bits);
            case DOUBLE -> Double.longBitsToDouble(bits);
            case REFERENCE -> throw new AssertionError(this);
        };
    }
}
