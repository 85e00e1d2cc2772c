package gpujit;

import java.io.Serializable;

/** Combines two {@code int} values of a reduction. It should be associative, and need not be commutative. */
@FunctionalInterface
public interface IntOperator extends Serializable {
    /** Combines what some items came to with what the items after them came to. */
    int apply(int left, int right);
}
