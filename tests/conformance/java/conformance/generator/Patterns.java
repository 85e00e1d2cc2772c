package conformance.generator;

import conformance.harness.Primitive;
import java.util.List;
import java.util.Map;

/** The shapes of expressions that cannot throw. {@code $I} stands for an {@code int} operand, and so on. */
final class Patterns {
    static final Map<String, Primitive> OPERANDS = Map.of("$Z", Primitive.BOOLEAN, "$I", Primitive.INT,
            "$J", Primitive.LONG, "$F", Primitive.FLOAT, "$D", Primitive.DOUBLE, "$B", Primitive.BYTE,
            "$S", Primitive.SHORT, "$C", Primitive.CHAR);

    private static final List<String> BOOLEANS = List.of("$I < $I", "$I <= $I", "$I > $I", "$I >= $I", "$I == $I",
            "$I != $I", "($I & 1) == 0", "($I & 3) != 0", "$I < 40", "$J < $J", "$J >= $J", "$J != $J", "$F < $F",
            "$F >= $F", "$F == $F", "$D > $D", "$D <= $D", "$D != $D", "!$Z", "$Z && $Z", "$Z || $Z", "$Z ^ $Z",
            "$Z & $Z", "$Z ? $Z : $Z", "Float.isNaN($F)", "!($F < $F)", "!($D >= $D)", "$B < $C",
            "$S == $I", "$J == $I");

    private static final List<String> INTS = List.of("$I + $I", "$I + $I", "$I - $I", "$I * $I", "$I * 3 + 1",
            "$I & $I", "$I | $I", "$I ^ $I", "$I << $I", "$I >> $I", "$I >>> $I", "$I << 2", "$I >> 3", "-$I", "~$I",
            "$I / ($I | 1)", "$I % ($I | 1)", "$I / 7", "$I % 10", "$I / -8", "$I % 16", "$I / small", "$I % small",
            "$Z ? $I : $I", "(int) $J", "(int) ($J >>> 32)", "(int) $F", "(int) $D", "(int) $B", "(int) $S", "(int) $C",
            "Math.min($I, $I)", "Math.max($I, $I)", "Math.abs($I)", "Math.round($F)", "Math.floorMod($I, 5)",
            "Integer.bitCount($I)", "Integer.numberOfLeadingZeros($I)", "Long.numberOfTrailingZeros($J)",
            "Integer.rotateLeft($I, $I)", "Long.compare($J, $J)", "Float.compare($F, $F)", "Float.floatToIntBits($F)",
            "$I >>> 28", "$I & 255", "$I / 641", "$I / 0x7fffffff", "$I % -3", "$I * -1", "$I << 31", "$I + 0x7fffffff",
            "($I & 15) / 4", "($I >> 28) / 2", "Math.floorDiv($I, small)", "Integer.signum($I)",
            "Integer.reverseBytes($I)", "Integer.compareUnsigned($I, $I)", "Long.bitCount($J)",
            "Double.compare($D, $D)",
            "switch ($I & 3) { case 0 -> $I; case 1, 3 -> $I; default -> $I; }");

    private static final List<String> LONGS = List.of("$J + $J", "$J + $I", "$J - $J", "$J * $J", "$J & $J", "$J | $J",
            "$J ^ $J", "$J << $I", "$J >> $I", "$J >>> $I", "$J >> 33", "-$J", "$J / ($J | 1)", "$J % ($J | 1)",
            "$J / 10", "$J % 4096", "$Z ? $J : $J", "(long) $I", "(long) $I * $I", "(long) $F", "(long) $D",
            "Math.min($J, $J)", "Math.max($J, $J)", "Math.abs($J)", "Math.round($D)", "Double.doubleToLongBits($D)",
            "$J << 32", "$J >>> 32", "$J & 0xffffffffL", "$J * 1000003", "$J / small", "$J % small", "$J / -16",
            "$J / 0x100000001L", "~$J", "Long.rotateRight($J, $I)", "Math.multiplyHigh($J, $J)", "$J / -7",
            "$J % -1000", "$J / 3");

    private static final List<String> FLOATS = List.of("$F + $F", "$F - $F", "$F * $F", "$F / $F", "$F % $F", "-$F",
            "$F * $F + $F", "$Z ? $F : $F", "(float) $I", "(float) $J", "(float) $D", "Math.min($F, $F)",
            "Math.max($F, $F)", "Math.abs($F)", "Math.fma($F, $F, $F)", "(float) Math.sqrt($F)",
            "Float.intBitsToFloat($I)", "$F / 4", "$F / 3", "$F * 1", "$F + 0", "0 - $F", "Math.signum($F)",
            "$F < $F ? $F : $F", "Math.max($F * 0, $F * 0)", "Math.min($F * 0, $F * 0)");

    private static final List<String> DOUBLES = List.of("$D + $D", "$D - $D", "$D * $D", "$D / $D", "$D % $D", "-$D",
            "$D * $F + $I", "$Z ? $D : $D", "(double) $I", "(double) $J", "(double) $F", "Math.min($D, $D)",
            "Math.max($D, $D)", "Math.abs($D)", "Math.fma($D, $D, $D)", "Math.sqrt($D)", "Math.floor($D)",
            "Math.ceil($D)", "Math.rint($D)", "Double.longBitsToDouble($J)", "$D / 0.5", "$D / 10", "$D * -1", "$D - 0",
            "$D * 2", "Math.max($D * 0, $D * 0)", "Math.min($D * 0, $D * 0)");

    private Patterns() {
    }

    static List<String> of(Primitive type) {
        return switch (type) {
            case BOOLEAN -> BOOLEANS;
            case INT -> INTS;
            case LONG -> LONGS;
            case FLOAT -> FLOATS;
            case DOUBLE -> DOUBLES;
            case BYTE, SHORT, CHAR -> List.of("(" + type + ") $I", "(" + type + ") $J", "(" + type + ") $F");
        };
    }
}
