package gpujit;

import java.io.Serializable;

/** Gives a {@code long} for each work item of a reduction. It is serializable as a {@link Kernel} is. */
@FunctionalInterface
public interface LongTerm extends Serializable {
    /** Returns the value of item {@code i}. */
    long at(int i);
}
