package gpujit;

import java.io.Serializable;

/**
 * The body of a loop whose iterations, its work items, may run in any order and at once.
 *
 * <p>It is {@link Serializable} only because that is how the JVM reveals a lambda's method and captured values.
 * Nothing is serialized, so a kernel may capture anything.
 */
@FunctionalInterface
public interface Kernel extends Serializable {
    /** Does the work of item {@code i}. */
    void run(int i);
}
