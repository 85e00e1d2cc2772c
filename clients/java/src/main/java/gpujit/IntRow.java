package gpujit;

import java.io.Serializable;

/** Gives several {@code int} terms for each work item of a keyed sum. */
@FunctionalInterface
public interface IntRow extends Serializable {
    /** Returns the term of item {@code i} in one column. */
    int at(int i, int column);
}
