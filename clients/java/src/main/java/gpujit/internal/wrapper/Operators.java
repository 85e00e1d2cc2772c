package gpujit.internal.wrapper;

import gpujit.DoubleOperator;
import gpujit.IntOperator;
import gpujit.LongOperator;
import java.util.Set;

/** The operators of the ready-made reductions. */
public final class Operators {
    public static final IntOperator INT_SUM = (left, right) -> left + right;
    public static final IntOperator INT_MIN = (left, right) -> Math.min(left, right);
    public static final IntOperator INT_MAX = (left, right) -> Math.max(left, right);
    public static final LongOperator LONG_SUM = (left, right) -> left + right;
    public static final LongOperator LONG_MIN = (left, right) -> Math.min(left, right);
    public static final LongOperator LONG_MAX = (left, right) -> Math.max(left, right);
    public static final DoubleOperator DOUBLE_SUM = (left, right) -> left + right;
    public static final DoubleOperator DOUBLE_MIN = (left, right) -> Math.min(left, right);
    public static final DoubleOperator DOUBLE_MAX = (left, right) -> Math.max(left, right);

    private static final Set<Object> ORDER_FREE =
            Set.of(INT_SUM, INT_MIN, INT_MAX, LONG_SUM, LONG_MIN, LONG_MAX, DOUBLE_MIN, DOUBLE_MAX);

    private Operators() {
    }

    /** Returns whether an operator is one of these, and so is cheap and cannot throw. */
    static boolean isReadyMade(Object operator) {
        return operator == DOUBLE_SUM || isOrderFree(operator);
    }

    /** Returns whether an operator is known to give the same result in any order and grouping. */
    static boolean isOrderFree(Object operator) {
        return ORDER_FREE.contains(operator);
    }
}
