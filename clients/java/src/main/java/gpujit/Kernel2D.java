package gpujit;

import java.io.Serializable;

/** A {@link Kernel} over a rectangle. */
@FunctionalInterface
public interface Kernel2D extends Serializable {
    /** Does the work of item {@code y * width + x}. */
    void run(int x, int y);
}
