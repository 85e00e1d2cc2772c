package gpujit.internal.wrapper;

import gpujit.DoubleOperator;
import gpujit.IntOperator;
import gpujit.LongOperator;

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

    private Operators() {
    }
}
