package conformance.harness;

import gpujit.Kernel;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The reference: a kernel run by the plain JVM, one work item after another. */
final class JvmRun {
    private final Inputs inputs;
    private final BitSet failed = new BitSet();
    private final Map<Integer, Throwable> lowestEscapes = new LinkedHashMap<>();

    JvmRun(Inputs inputs, int itemCount, Kernel kernel) {
        this.inputs = inputs;
        for (int item = 0; item < itemCount; item++) {
            try {
                kernel.run(item);
                failed.set(item, inputs.caughtBy(item) != null);
            } catch (Throwable escaped) {
                failed.set(item);
                if (lowestEscapes.size() < Deopts.LISTED) {
                    lowestEscapes.put(item, escaped);
                }
            }
        }
    }

    /** The frames of an exception from this run that belong to the kernel and what it called. */
    static List<StackTraceElement> kernelFrames(Throwable exception) {
        return Arrays.stream(exception.getStackTrace())
                .takeWhile(frame -> !frame.getClassName().equals(JvmRun.class.getName())
                        && !frame.getClassName().equals(Conformance.class.getName()))
                .toList();
    }

    /** By rising work item. */
    Collection<Throwable> escapes() {
        return lowestEscapes.values();
    }

    /** Whether the item threw, or noted an exception in {@link Inputs#caught}. */
    boolean failed(int item) {
        return failed.get(item);
    }

    /** Known for the lowest {@link Deopts#LISTED} items that failed. */
    Throwable firstFailure(int item) {
        return inputs.caughtBy(item) != null ? inputs.caughtBy(item) : lowestEscapes.get(item);
    }
}
