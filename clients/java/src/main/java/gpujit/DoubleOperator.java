package gpujit;

import java.io.Serializable;

/** Combines two {@code double} values of a reduction. It should be associative, and need not be commutative. */
@FunctionalInterface
public interface DoubleOperator extends Serializable {
    /** Combines what some items came to with what the items after them came to. */
    double apply(double left, double right);
}
