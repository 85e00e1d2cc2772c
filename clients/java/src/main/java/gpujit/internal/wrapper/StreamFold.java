package gpujit.internal.wrapper;

import gpujit.Kernel;
import gpujit.LongOperator;
import java.util.Arrays;
import java.util.OptionalLong;

/**
 * A stream's reduction as one kernel, whose work items each fold some elements, and leave the JVM little to finish.
 * Unlike a {@link Reduction} it is one call to the daemon, so its functions' side effects come all together or not at
 * all. Neighbouring items take neighbouring elements, so that they need no gathers.
 */
@SuppressWarnings("serial") // The lambdas use private members, which are no secret.
public final class StreamFold {
    private static final int LANES = 64;
    private static final int ITEMS_WANTED = 1 << 16;

    private final Stages stages;
    private final int count;
    private final int rows;
    /** Each item's result, as bits. */
    private final long[] values;
    /** How many elements each item folded, or in a compensated sum, the bits of what its result has too much. */
    private final long[] extras;

    /** Takes the number of elements before any filter, which is not 0. */
    public StreamFold(Stages stages, int count) {
        this.stages = stages;
        this.count = count;
        rows = (count - 1) / ITEMS_WANTED + 1;
        values = new long[((count - 1) / (rows * LANES) + 1) * LANES];
        extras = new long[values.length];
    }

    /** Returns the operator that adds integers. */
    public static LongOperator sum() {
        return (left, right) -> left + right;
    }

    /** Returns {@code Math.min}, on the bits of integers or of doubles. */
    public static LongOperator min(boolean isReal) {
        return isReal ? (left, right) -> Stages.bitsOf(Math.min(Stages.real(left), Stages.real(right)))
                : (left, right) -> Math.min(left, right);
    }

    /** Likewise for {@code Math.max}. */
    public static LongOperator max(boolean isReal) {
        return isReal ? (left, right) -> Stages.bitsOf(Math.max(Stages.real(left), Stages.real(right)))
                : (left, right) -> Math.max(left, right);
    }

    /** Returns how many work items the kernels have. */
    public int items() {
        return values.length;
    }

    /** Returns the kernel for an operator to which order is nothing. */
    public Kernel folding(LongOperator operator, long identity) {
        return item -> {
            int start = startOf(item);
            long value = identity;
            int folded = 0;
            for (int row = 0; row < rows; row++) {
                if (row * LANES < count - start) {
                    Stages.Element element = stages.at(start + row * LANES);
                    value = operator.apply(value, element.isKept() ? element.bits() : identity);
                    folded += element.isKept() ? 1 : 0;
                }
            }
            values[item] = value;
            extras[item] = folded;
        };
    }

    /** After {@link #folding}, returns how many elements passed the filters. */
    public long count() {
        return Arrays.stream(extras).sum();
    }

    /** After {@link #folding}, returns the result's bits, unless no element passed. */
    public OptionalLong result(LongOperator operator) {
        long result = values[0];
        for (int item = 1; item < values.length; item++) {
            result = operator.apply(result, values[item]);
        }
        return count() == 0 ? OptionalLong.empty() : OptionalLong.of(result);
    }

    /** Returns the kernel for Kahan's sum of doubles. An infinity makes that NaN, so there is a plain sum too. */
    public Kernel summing() {
        return item -> {
            int start = startOf(item);
            double sum = 0;
            double excess = 0;
            double plain = 0;
            for (int row = 0; row < rows; row++) {
                if (row * LANES < count - start) {
                    Stages.Element element = stages.at(start + row * LANES);
                    if (element.isKept()) {
                        double term = Stages.real(element.bits()) - excess;
                        double next = sum + term;
                        excess = next - sum - term;
                        sum = next;
                        plain += Stages.real(element.bits());
                    }
                }
            }
            boolean isInfinite = Double.isNaN(sum - excess) && Double.isInfinite(plain);
            values[item] = Stages.bitsOf(isInfinite ? plain : sum);
            extras[item] = Stages.bitsOf(isInfinite ? 0 : excess);
        };
    }

    /** After {@link #summing}, returns the sum. The JDK's own adds up the items' results, less their excess. */
    public double compensatedSum() {
        double[] terms = new double[2 * values.length];
        for (int item = 0; item < values.length; item++) {
            terms[2 * item] = Stages.real(values[item]);
            terms[2 * item + 1] = -Stages.real(extras[item]);
        }
        return Arrays.stream(terms).sum();
    }

    private int startOf(int item) {
        return item / LANES * (LANES * rows) + item % LANES;
    }
}
