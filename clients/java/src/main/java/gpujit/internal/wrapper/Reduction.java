package gpujit.internal.wrapper;

import gpujit.DoubleOperator;
import gpujit.DoubleTerm;
import gpujit.IntOperator;
import gpujit.IntTerm;
import gpujit.LongOperator;
import gpujit.LongTerm;
import gpujit.internal.Client;
import gpujit.internal.passes.Passes;
import gpujit.internal.passes.Scratch;
import gpujit.internal.passes.UserFunction;

/**
 * A reduction as ordinary kernels: one stores the terms, and another folds each run of 256 values from left to right,
 * again and again, until one run is left. That run's fold starts from the identity.
 *
 * <p>Terms are taken in batches that are whole subtrees, so the size of a batch has no bearing on the result. Values
 * of every type travel as the bits of a {@code long}; the compiler inlines the conversions away.
 */
@SuppressWarnings("serial") // The lambdas read private constants, which are no secret.
public final class Reduction {
    private static final int RUN = 256;

    /** A batch leaves one value for this many terms, so that even the longest range leaves few. */
    private static final int SUBTREE = RUN * RUN;

    private final Passes passes;
    private final int count;
    private final LongTerm term;
    private final LongOperator operator;

    private Reduction(Passes passes, int count, LongTerm term, LongOperator operator) {
        this.passes = passes;
        this.count = count;
        this.term = term;
        this.operator = operator;
    }

    /** Reduces {@code int} terms. */
    public static int ofInts(Client client, int count, int identity, IntTerm term, IntOperator operator) {
        return (int) run(client, count, identity, new UserFunction(term, IntTerm.class, i -> i), i -> term.at(i),
                (left, right) -> operator.apply((int) left, (int) right));
    }

    /** Reduces {@code long} terms. */
    public static long ofLongs(Client client, int count, long identity, LongTerm term, LongOperator operator) {
        return run(client, count, identity, new UserFunction(term, LongTerm.class, i -> i), term, operator);
    }

    /** Reduces {@code double} terms. */
    public static double ofDoubles(Client client, int count, double identity, DoubleTerm term,
            DoubleOperator operator) {
        return Double.longBitsToDouble(run(client, count, Double.doubleToRawLongBits(identity),
                new UserFunction(term, DoubleTerm.class, i -> i), i -> Double.doubleToRawLongBits(term.at(i)),
                onBits(operator)));
    }

    static LongOperator onBits(DoubleOperator operator) {
        return (left, right) -> Double.doubleToRawLongBits(
                operator.apply(Double.longBitsToDouble(left), Double.longBitsToDouble(right)));
    }

    private static long run(Client client, int count, long identity, UserFunction function, LongTerm term,
            LongOperator operator) {
        try (Passes passes = new Passes(client, count, function)) {
            long result = new Reduction(passes, count, term, operator).reduce(identity);
            passes.finish();
            return result;
        }
    }

    private long reduce(long identity) {
        if (count == 0) {
            store(new long[0], 0, 0);
            return identity;
        }
        long[] values = reduceBatches();
        while (values.length > RUN) {
            values = fold(values, values.length, false, 0);
        }
        return fold(values, values.length, true, identity)[0];
    }

    /** Returns the terms if they are one run, and else the level of the tree that is one or two above them. */
    private long[] reduceBatches() {
        if (count <= RUN) {
            return store(new long[count], 0, count);
        }
        int termsPerValue = count <= SUBTREE ? RUN : SUBTREE;
        long[] values = new long[Passes.divideUp(count, termsPerValue)];
        try (Scratch terms = passes.scratch()) {
            passes.inBatches(terms, 1, SUBTREE, (first, size) -> {
                long[] folded = fold(store(terms.array(), first, size), size, false, 0);
                if (termsPerValue == SUBTREE) {
                    folded = fold(folded, folded.length, false, 0);
                }
                System.arraycopy(folded, 0, values, first / termsPerValue, folded.length);
            });
        }
        return values;
    }

    private long[] store(long[] terms, int first, int size) {
        LongTerm source = term;
        passes.runItems(first, size, i -> terms[i] = source.at(first + i));
        return terms;
    }

    private long[] fold(long[] values, int size, boolean isRoot, long identity) {
        LongOperator combiner = operator;
        long[] folded = new long[Passes.divideUp(size, RUN)];
        passes.combine(folded.length, run -> {
            int start = run * RUN;
            int length = Math.min(RUN, size - start);
            long value = isRoot ? identity : values[start];
            for (int next = isRoot ? 0 : 1; next < length; next++) {
                value = combiner.apply(value, values[start + next]);
            }
            folded[run] = value;
        });
        return folded;
    }
}
