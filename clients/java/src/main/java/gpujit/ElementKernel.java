package gpujit;

import java.io.Serializable;

/**
 * A {@link Kernel} whose work items are the elements of a list.
 *
 * @param <T> the type of the elements
 */
@FunctionalInterface
public interface ElementKernel<T> extends Serializable {
    /** Does the work of one element. */
    void run(T element);
}
