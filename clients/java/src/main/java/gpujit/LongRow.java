package gpujit;

import java.io.Serializable;

/** Gives several {@code long} terms for each work item of a keyed sum. */
@FunctionalInterface
public interface LongRow extends Serializable {
    /** Returns the term of item {@code i} in one column. */
    long at(int i, int column);
}
