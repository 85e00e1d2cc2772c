package gpujit.internal.kernel;

import gpujit.Kernel;
import gpujit.Kernel2D;
import java.util.List;

/**
 * What a user has asked for: a {@link Kernel} over a row, or in two dimensions a {@link Kernel2D} over a rectangle.
 *
 * @param wrapped if the kernel is one of gpujit's own, the classes of the user's functions that it calls
 */
public record Job(Object kernel, int dimensions, int width, int height, List<Class<?>> wrapped, Veto veto) {
    /** Takes a job that is to be finished come what may. */
    public Job(Object kernel, int dimensions, int width, int height, List<Class<?>> wrapped) {
        this(kernel, dimensions, width, height, wrapped, Veto.NONE);
    }

    /** Takes a kernel that is the user's own. */
    public Job(Object kernel, int dimensions, int width, int height) {
        this(kernel, dimensions, width, height, List.of());
    }

    /** Returns the size of the range. */
    public long workItems() {
        return (long) width * height;
    }

    /** Returns a work item's first coordinate. */
    public int x(long item) {
        return (int) (dimensions == 1 ? item : item % width);
    }

    /** Returns a work item's second coordinate. */
    public int y(long item) {
        return dimensions == 1 ? 0 : (int) (item / width);
    }

    /** Runs one work item on this thread, as plain Java. */
    public void run(long item) {
        if (dimensions == 1) {
            ((Kernel) kernel).run((int) item);
        } else {
            ((Kernel2D) kernel).run(x(item), y(item));
        }
    }
}
