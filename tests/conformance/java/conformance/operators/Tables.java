package conformance.operators;

import static conformance.harness.Primitive.BOOLEAN;
import static conformance.harness.Primitive.BYTE;
import static conformance.harness.Primitive.CHAR;
import static conformance.harness.Primitive.DOUBLE;
import static conformance.harness.Primitive.FLOAT;
import static conformance.harness.Primitive.INT;
import static conformance.harness.Primitive.LONG;
import static conformance.harness.Primitive.SHORT;
import static conformance.operators.Operand.any;

import conformance.harness.Primitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Every operator, conversion, comparison and exact function on primitives. */
final class Tables {
    private static final Operand INT_DIVISORS = any(INT).nonZero().and(-3, 4, -4, 5, 6, 7, 8, 10, 16, 19, 25, 100, 641,
            1000, -1000, 1 << 16, -(1 << 30), 1_000_000_007, 715_827_883, 0x40000001, Integer.MAX_VALUE - 1);
    private static final Operand LONG_DIVISORS = any(LONG).nonZero().and(-2L, -3L, 5L, 7L, 8L, 10L, 15L, 1000L,
            274_177L, 1_000_000_007L, (1L << 32) + 1, -(1L << 62), 1_000_000_000_000_000_000L);
    private static final Operand SHIFT_COUNTS = any(INT).first(16).and(7, 8, 15, 16, -33, -64, -65, 256);

    private final List<Table> tables = new ArrayList<>();

    private Tables() {
    }

    static List<Table> all() {
        Tables all = new Tables();
        all.integers(INT, "Integer", INT_DIVISORS);
        all.integers(LONG, "Long", LONG_DIVISORS);
        all.floatingPoint(FLOAT, "Float");
        all.floatingPoint(DOUBLE, "Double");
        all.shifts();
        all.conversions();
        all.narrowTypes();
        return all.tables;
    }

    private void integers(Primitive type, String box, Operand divisors) {
        List<Operand> pair = List.of(any(type), any(type));
        add(type + " arithmetic", type, pair, "a + b", "a - b", "a * b", "a & b", "a | b", "a ^ b", "a & ~b",
                "Math.min(a, b)", "Math.max(a, b)", "a < b ? a - b : b");
        add(type + " division", type, List.of(any(type), divisors), "a / b", "a % b", "Math.floorDiv(a, b)",
                "Math.floorMod(a, b)");
        add(type + " unsigned division", type, List.of(any(type), divisors.first(12)), box + ".divideUnsigned(a, b)",
                box + ".remainderUnsigned(a, b)");
        add(type + " comparisons", INT, pair, withComparisons(box + ".compare(a, b)", box + ".compareUnsigned(a, b)"));
        add(type + " functions", type, List.of(any(type)), qualified(box, "-a", "~a", "++a", "a -= 200", "a += 40_000",
                "Math.abs(a)", "$.bitCount(a)", "$.numberOfLeadingZeros(a)", "$.numberOfTrailingZeros(a)",
                "$.highestOneBit(a)", "$.lowestOneBit(a)", "$.reverse(a)", "$.reverseBytes(a)", "$.signum(a)",
                "$.hashCode(a)"));
        add(type + " identities", type, List.of(any(type)), "a - a", "a ^ a", "a & a", "a + a", "-(-a)", "a + 1 - 1",
                "a * 3 * 5", "a * 2 / 2", "a << 3 >> 3", "a >>> 20 >>> 20", "a << 40 << 40", "a + 1 > a ? 1 : 0",
                "a - 1 < a ? 1 : 0", "Math.abs(a) < 0 ? 1 : 0", "(a & 255) % 7", "(a >>> 1) / 8");
    }

    private void floatingPoint(Primitive type, String box) {
        List<Operand> pair = List.of(any(type), any(type));
        add(type + " arithmetic", type, pair, "a + b", "a - b", "a * b", "a / b", "Math.min(a, b)", "Math.max(a, b)",
                "Math.copySign(a, b)", "a < b ? a : b", "a >= b ? a : b");
        add(type + " remainder", type, pair, "a % b");
        add(type + " comparisons", INT, pair, withComparisons(box + ".compare(a, b)", "!(a < b) ? 1 : 0",
                "!(a <= b) ? 1 : 0", "!(a > b) ? 1 : 0", "!(a >= b) ? 1 : 0"));
        add(type + " functions", DOUBLE, List.of(any(type)), "-a", "Math.abs(a)", "Math.sqrt(a)",
                "(float) Math.sqrt(a)", "Math.floor(a)", "Math.ceil(a)", "Math.rint(a)", "(float) Math.floor(a)",
                "Math.signum(a)", "Math.toRadians(a)");
        add(type + " identities", type, List.of(any(type)), "a + 0", "0 - a", "a * 0", "a * 1", "a - a", "a / a",
                "-(-a)", "a + 1 - 1", "a * 3 * 5", "a / 3", "a == a ? 1 : 0");
        add(type + " classes", LONG, List.of(any(type)), qualified(box, "Math.round(a)", "$.isNaN(a) ? 1 : 0",
                "$.isInfinite(a) ? 1 : 0", "$.isFinite(a) ? 1 : 0", "$.hashCode(a)"));
        // Products of these are inexact, so a fused and an unfused sum differ.
        Object[] inexact = type == FLOAT ? new Object[] {0.1f, 10f, 1f / 3} : new Object[] {0.1, 10.0, 1.0 / 3};
        Operand factor = any(type).first(10).and(inexact);
        add(type + " multiply and add", type, List.of(factor, factor, factor), "Math.fma(a, b, c)", "a * b + c",
                "c - a * b", "a + b + c", "a + (b + c)");
    }

    private void shifts() {
        for (Primitive type : List.of(BYTE, SHORT, CHAR, INT, LONG)) {
            Primitive result = type == LONG ? LONG : INT;
            add(type + " shifts", result, List.of(any(type), SHIFT_COUNTS), "a << b", "a >> b", "a >>> b", "a <<= b",
                    "a >>= b", "a >>>= b");
            add(type + " shifts by long", result, List.of(any(type), any(LONG).first(12)), "a <<= b", "a >>= b",
                    "a >>>= b");
        }
        add("rotations", LONG, List.of(any(LONG), SHIFT_COUNTS), "Long.rotateLeft(a, b)", "Long.rotateRight(a, b)",
                "Integer.rotateLeft((int) a, b)", "Integer.rotateRight((int) a, b)");
    }

    private void conversions() {
        for (Primitive from : List.of(INT, LONG, FLOAT, DOUBLE)) {
            List<Operand> operand = List.of(any(from));
            add(from + " to integers", LONG, operand, "(byte) a", "(char) a", "(short) a", "(int) a", "(long) a",
                    "(long) (float) a", "(int) (double) a");
            add(from + " to float", FLOAT, operand, "(float) a", "(float) (double) a", "(int) a", "(long) a");
            add(from + " to double", DOUBLE, operand, "(double) a", "(float) a", "(int) a", "(long) a");
        }
        add("float bits", INT, List.of(any(FLOAT)), "Float.floatToRawIntBits(a)", "Float.floatToIntBits(a)",
                "Float.floatToIntBits(a - a)");
        add("double bits", LONG, List.of(any(DOUBLE)), "Double.doubleToRawLongBits(a)", "Double.doubleToLongBits(a)",
                "Double.doubleToLongBits(a - a)");
        add("bits to floating point", DOUBLE, List.of(any(LONG)), "Double.longBitsToDouble(a)",
                "Float.intBitsToFloat((int) a)", "Float.floatToIntBits(Float.intBitsToFloat((int) a))");
        add("wide products", LONG, List.of(any(LONG), any(LONG)), "Math.multiplyHigh(a, b)", "(long) (int) a * (int) b",
                "Integer.toUnsignedLong((int) a) * Integer.toUnsignedLong((int) b)");
    }

    private void narrowTypes() {
        for (Primitive type : List.of(BYTE, SHORT, CHAR)) {
            add(type + " assignments", INT, List.of(any(type), any(type)), "a += b", "a -= b", "a *= b", "a /= b | 1",
                    "a %= b | 1", "a ^= b", "++a", "a *= 1.5f", "a < b ? 1 : 0");
        }
        add("byte and short functions", INT, List.of(any(BYTE), any(SHORT)), "Byte.toUnsignedInt(a)",
                "Short.toUnsignedInt(b)", "Short.reverseBytes(b)", "Short.compare(a, b)", "Byte.compare(a, (byte) b)");
        add("booleans", BOOLEAN, List.of(any(BOOLEAN), any(BOOLEAN)), "!a", "a & b", "a | b", "a ^ b", "a && b",
                "a || b", "a == b", "Boolean.logicalXor(a, b)", "Boolean.compare(a, b) < 0");
    }

    private void add(String name, Primitive result, List<Operand> operands, String... expressions) {
        tables.add(new Table(name, result, operands, expressions));
    }

    private static String[] withComparisons(String... others) {
        List<String> expressions = new ArrayList<>(List.of(others));
        for (String operator : List.of("==", "!=", "<", "<=", ">", ">=")) {
            expressions.add("a " + operator + " b ? 1 : 0");
        }
        return expressions.toArray(String[]::new);
    }

    private static String[] qualified(String box, String... expressions) {
        return Arrays.stream(expressions).map(expression -> expression.replace("$", box)).toArray(String[]::new);
    }
}
