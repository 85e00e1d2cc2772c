package gpujit;

import java.io.Serializable;

/** Combines two {@code long} values of a reduction. It should be associative, and need not be commutative. */
@FunctionalInterface
public interface LongOperator extends Serializable {
    /** Combines what some items came to with what the items after them came to. */
    long apply(long left, long right);
}
