package conformance.harness;

import gpujit.Kernel;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/** The reference: a kernel run by the plain JVM, one work item after another. */
final class JvmRun {
    private static final Set<String> CALLERS =
            Set.of(JvmRun.class.getName(), Conformance.class.getName(), Calls.class.getName());

    private final int itemCount;
    private final IntFunction<Throwable> caught;
    private final BitSet failed = new BitSet();
    private final Map<Integer, Throwable> lowestEscapes = new LinkedHashMap<>();

    JvmRun(Inputs inputs, int itemCount, Kernel kernel) {
        this.itemCount = itemCount;
        caught = inputs.latestCaught();
        for (int item = 0; item < itemCount; item++) {
            try {
                kernel.run(item);
                failed.set(item, caught.apply(item) != null);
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
        return Arrays.stream(exception.getStackTrace()).takeWhile(frame -> !CALLERS.contains(frame.getClassName()))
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

    int itemsWithoutFailure() {
        return itemCount - failed.cardinality();
    }

    /** Known for the lowest {@link Deopts#LISTED} items that failed. */
    Throwable firstFailure(int item) {
        return caught.apply(item) != null ? caught.apply(item) : lowestEscapes.get(item);
    }
}
