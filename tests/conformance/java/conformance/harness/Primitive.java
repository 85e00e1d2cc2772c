package conformance.harness;

import java.lang.reflect.Array;
import java.util.List;
import java.util.SplittableRandom;

/** The primitive types, each with the values at which code tends to go wrong, the most telling first. */
public enum Primitive {
    BOOLEAN(boolean.class, false, true),
    BYTE(byte.class, (byte) -128, (byte) -1, (byte) 0, (byte) 127, (byte) 1, (byte) -127, (byte) 0x55, (byte) 64),
    CHAR(char.class, '\uFFFF', '\u8000', '\0', '\u7FFF', '\1', '\u00FF', '\u0080', '\uAAAA'),
    SHORT(short.class, Short.MIN_VALUE, (short) -1, (short) 0, Short.MAX_VALUE, (short) 1, (short) 255, (short) -129,
            (short) 0x5555),
    INT(int.class, Integer.MIN_VALUE, -1, 0, Integer.MAX_VALUE, 1, 33, -7, 32, 2, -2, 3, 31, 63, 64, 65, -32, 128, -129,
            0xFFFF, 0x8000, (1 << 24) + 1, 1 << 30, Integer.MIN_VALUE + 1, 0x9E3779B9),
    // 2^60 + 2^36 + 1 rounds to another float if it goes through double first.
    LONG(long.class, Long.MIN_VALUE, -1L, 0L, Long.MAX_VALUE, 1L, 65L, -7L, 1L << 32, 2L, 3L, 63L, 64L, -64L, 1L << 31,
            -(1L << 31), -(1L << 31) - 1, 0xFFFFFFFFL, (1L << 53) + 1, -(1L << 53) - 3, (1L << 60) + (1L << 36) + 1,
            1L << 62, Long.MIN_VALUE + 1, 0x9E3779B97F4A7C15L, 0x7FFFFFFF80000000L),
    FLOAT(float.class, Float.NaN, -0f, 0f, Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY, Float.MIN_VALUE, -2.5f,
            Float.MAX_VALUE, 1f, -1f, 0.5f, -0.5f, 1.5f, 3f, 0.1f, Math.nextDown(0.5f), -Float.MIN_VALUE,
            Float.MIN_NORMAL, Math.nextDown(Float.MIN_NORMAL), -Float.MAX_VALUE, 0x1p31f, -0x1p31f,
            Math.nextDown(0x1p31f), 0x1p63f, -0x1p63f, Math.nextDown(0x1p63f), 0x1p23f + 1, 0x1p23f - 0.5f, 65_536.75f,
            Math.nextUp(1f)),
    DOUBLE(double.class, Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.MIN_VALUE,
            -2.5, Double.MAX_VALUE, 1.0, -1.0, 0.5, -0.5, 1.5, 3.0, 0.1, Math.nextDown(0.5), -Double.MIN_VALUE,
            Double.MIN_NORMAL, Math.nextDown(Double.MIN_NORMAL), -Double.MAX_VALUE, 0x1p31, 0x1p31 - 0.5, -0x1p31 - 0.5,
            -0x1p31 - 1, 0x1p32 + 0.5, 0x1p63, -0x1p63, Math.nextDown(0x1p63), 0x1p52 + 1, 0x1p52 - 0.5, 0x1p-150,
            0x1.8p-149, 0x1.ffffffp127, 1 + 0x1p-24, -1e18, Math.nextUp(1.0));

    private final Class<?> type;
    private final List<Object> edges;

    Primitive(Class<?> type, Object... edges) {
        this.type = type;
        this.edges = List.of(edges);
    }

    public List<Object> edges() {
        return edges;
    }

    public Object one() {
        return edges.stream().filter(edge -> edge.toString().matches("true|1|1\\.0|\\x01")).findFirst().orElseThrow();
    }

    public Object newArray(int length) {
        return Array.newInstance(type, length);
    }

    /** An edge value, a small one or arbitrary bits. */
    public Object random(SplittableRandom random) {
        int kind = random.nextInt(4);
        if (kind == 0) {
            return edges.get(random.nextInt(edges.size()));
        }
        long bits = kind == 1 ? random.nextLong() : random.nextInt(-100, 100);
        return switch (this) {
            case BOOLEAN -> Boolean.valueOf(bits < 0);
            case BYTE -> Byte.valueOf((byte) bits);
            case CHAR -> Character.valueOf((char) bits);
            case SHORT -> Short.valueOf((short) bits);
            case INT -> Integer.valueOf((int) bits);
            case LONG -> Long.valueOf(bits);
            case FLOAT -> Float.valueOf(kind == 1 ? Float.intBitsToFloat((int) bits) : bits / 7f);
            case DOUBLE -> Double.valueOf(kind == 1 ? Double.longBitsToDouble(bits) : bits / 7.0);
        };
    }

    /** A constant expression of this type, safe to use as an operand. */
    public String literal(Object value) {
        String text = switch (this) {
            case BOOLEAN, INT -> value.toString();
            case BYTE, SHORT -> "(" + this + ") " + value;
            case CHAR -> "(char) " + (int) (Character) value;
            case LONG -> value + "L";
            case FLOAT -> floatingLiteral((Number) value, "Float", "f");
            case DOUBLE -> floatingLiteral((Number) value, "Double", "");
        };
        return text.startsWith("-") || text.startsWith("(") ? "(" + text + ")" : text;
    }

    private static String floatingLiteral(Number value, String box, String suffix) {
        double number = value.doubleValue();
        if (Double.isFinite(number)) {
            return value + suffix;
        }
        return box + (Double.isNaN(number) ? ".NaN" : number > 0 ? ".POSITIVE_INFINITY" : ".NEGATIVE_INFINITY");
    }

    /** The type's keyword. */
    @Override
    public String toString() {
        return type.getName();
    }
}
