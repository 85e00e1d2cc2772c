package gpujit.internal.wrapper;

import gpujit.Kernel;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/** The kernels of the stream operations that have a work item for each element. */
@SuppressWarnings("serial") // The lambdas use private members, which are no secret.
public final class StreamLoops {
    private StreamLoops() {
    }

    /** For a range that starts at 0. This has the least to compile. */
    public static Kernel forEach(IntConsumer action) {
        return index -> action.accept(index);
    }

    /** The last stage is the action. */
    public static Kernel forEach(Stages stages) {
        return index -> stages.at(index);
    }

    /** For the elements of a list. */
    public static Kernel forEach(Object[] elements, Consumer<Object> action) {
        return index -> action.accept(elements[index]);
    }

    /** Sets each element of an array of objects. */
    public static Kernel fill(Object[] array, IntFunction<?> generator) {
        return index -> array[index] = generator.apply(index);
    }

    /** Sets each element of an {@code int[]}, a {@code long[]} or a {@code double[]}. */
    public static Kernel fill(Object array, Stages stages) {
        if (array instanceof int[] ints) {
            return index -> ints[index] = (int) stages.at(index).bits();
        } else if (array instanceof long[] longs) {
            return index -> longs[index] = stages.at(index).bits();
        }
        double[] doubles = (double[]) array;
        return index -> doubles[index] = Stages.real(stages.at(index).bits());
    }

    /** Stores the bits of each element, and whether it passed the filters. */
    public static Kernel sift(long[] bits, boolean[] isKept, Stages stages) {
        return index -> {
            Stages.Element element = stages.at(index);
            bits[index] = element.bits();
            isKept[index] = element.isKept();
        };
    }
}
