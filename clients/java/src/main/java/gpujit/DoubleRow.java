package gpujit;

import java.io.Serializable;

/** Gives several {@code double} terms for each work item of a keyed sum. */
@FunctionalInterface
public interface DoubleRow extends Serializable {
    /** Returns the term of item {@code i} in one column. */
    double at(int i, int column);
}
