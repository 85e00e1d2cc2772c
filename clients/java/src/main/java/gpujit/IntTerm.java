package gpujit;

import java.io.Serializable;

/** Gives an {@code int} for each work item of a reduction. It is serializable as a {@link Kernel} is. */
@FunctionalInterface
public interface IntTerm extends Serializable {
    /** Returns the value of item {@code i}. */
    int at(int i);
}
