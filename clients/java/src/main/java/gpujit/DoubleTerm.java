package gpujit;

import java.io.Serializable;

/** Gives a {@code double} for each work item of a reduction. It is serializable as a {@link Kernel} is. */
@FunctionalInterface
public interface DoubleTerm extends Serializable {
    /** Returns the value of item {@code i}. */
    double at(int i);
}
