package gpujit.internal.wrapper;

import gpujit.DoubleOperator;
import gpujit.DoubleTerm;
import gpujit.IntOperator;
import gpujit.IntTerm;
import gpujit.Kernel;
import gpujit.Kernel2D;
import gpujit.LongOperator;
import gpujit.LongTerm;
import gpujit.internal.Client;
import gpujit.internal.passes.Passes;
import gpujit.internal.passes.Scratch;
import gpujit.internal.passes.UserFunction;
import gpujit.internal.support.Parallel;

/**
 * A reduction as ordinary kernels: one stores the terms, and another folds each run of 256 values from left to right,
 * again and again, until one run is left. That run's fold starts from the identity.
 *
 * <p>Storing a cheap term costs several times what computing it does. So first a kernel is tried that folds the terms
 * as it computes them, which will do if they have no side effects and none leaves the device.
 *
 * <p>Otherwise terms are taken in batches that are whole subtrees, so the size of a batch has no bearing on the result.
 * Values of every type travel as the bits of a {@code long}; the compiler inlines the conversions away.
 */
@SuppressWarnings("serial") // The lambdas read private constants, which are no secret.
public final class Reduction {
    private static final int RUN = 256;

    /** A batch leaves one value for this many terms, so that even the longest range leaves few. */
    private static final int SUBTREE = RUN * RUN;

    /** As many as the widest device runs at once. */
    private static final int LANES = 64;
    /** A processor reads a row of this width with one group of lanes, and so goes through memory in order. */
    private static final int CPU_LANES = 16;
    /** How many work items keep a device busy, even if their costs differ. */
    private static final int CPU_ITEMS = 128 * Parallel.THREADS;
    private static final int GPU_ITEMS = 1 << 16;
    private static final int MOST_ROWS = 16 * RUN;
    /** The JVM folds this many values with a ready-made operator in the time of a call to the daemon. */
    private static final int WORTH_FOLDING_HERE = 4096;

    private final Passes passes;
    private final int count;
    private final LongTerm term;
    private final Operator operator;

    /** An operator and its identity, on bits, and the function that the caller gave for it. */
    private record Operator(LongOperator onBits, long identity, Object source) {
    }

    private Reduction(Passes passes, int count, LongTerm term, Operator operator) {
        this.passes = passes;
        this.count = count;
        this.term = term;
        this.operator = operator;
    }

    /** Reduces {@code int} terms. */
    public static int ofInts(Client client, int count, int identity, IntTerm term, IntOperator operator) {
        return (int) run(client, count, new UserFunction(term, IntTerm.class, i -> i), i -> term.at(i),
                new Operator((left, right) -> operator.apply((int) left, (int) right), identity, operator));
    }

    /** Reduces {@code long} terms. */
    public static long ofLongs(Client client, int count, long identity, LongTerm term, LongOperator operator) {
        return run(client, count, new UserFunction(term, LongTerm.class, i -> i), term,
                new Operator(operator, identity, operator));
    }

    /** Reduces {@code double} terms. */
    public static double ofDoubles(Client client, int count, double identity, DoubleTerm term,
            DoubleOperator operator) {
        return Double.longBitsToDouble(run(client, count, new UserFunction(term, DoubleTerm.class, i -> i),
                i -> Double.doubleToRawLongBits(term.at(i)),
                new Operator(onBits(operator), Double.doubleToRawLongBits(identity), operator)));
    }

    static LongOperator onBits(DoubleOperator operator) {
        return (left, right) -> Double.doubleToRawLongBits(
                operator.apply(Double.longBitsToDouble(left), Double.longBitsToDouble(right)));
    }

    private static long run(Client client, int count, UserFunction function, LongTerm term, Operator operator) {
        try (Passes passes = new Passes(client, count, function)) {
            long result = new Reduction(passes, count, term, operator).reduce();
            passes.finish();
            return result;
        }
    }

    private long reduce() {
        if (count == 0) {
            store(new long[0], 0, 0);
            return operator.identity();
        }
        long[] values = Operators.isOrderFree(operator.source()) ? tryTermsAcross() : tryTermsInRuns();
        if (values == null) {
            values = reduceBatches();
        }
        while (values.length > RUN) {
            values = fold(values, values.length, false);
        }
        return fold(values, values.length, true)[0];
    }

    private int enoughItems() {
        return passes.isOnCpu() ? CPU_ITEMS : GPU_ITEMS;
    }

    /** Returns the level of the tree above the terms, or null. */
    private long[] tryTermsInRuns() {
        long[] folded = new long[count / RUN < enoughItems() ? 0 : Passes.divideUp(count, RUN)];
        return folded.length == 0 ? null
                : tried(folded.length, 1, inRuns(folded, term, operator.onBits(), count), folded);
    }

    /** Returns values that have every term in one of them, or null. */
    private long[] tryTermsAcross() {
        int lanes = passes.isOnCpu() ? CPU_LANES : LANES;
        int rows = Math.max(1, Math.min(MOST_ROWS, count / enoughItems()));
        int tiles = Passes.divideUp(count, lanes * rows);
        long[] folded = new long[tiles * lanes];
        return tried(lanes, tiles, across(folded, term, operator.onBits(), operator.identity(), count, lanes, rows),
                folded);
    }

    private long[] tried(int width, int height, Kernel2D kernel, long[] folded) {
        return passes.tryAllItems(width, height, kernel, folded, operator.source().getClass()) ? folded : null;
    }

    private static Kernel2D inRuns(long[] folded, LongTerm term, LongOperator combiner, int count) {
        return (run, none) -> folded[run] = foldRun(term, combiner, run * RUN, Math.min(RUN, count - run * RUN));
    }

    private static long foldRun(LongTerm term, LongOperator combiner, int start, int length) {
        long value = 0;
        for (int next = 0; next < length; next++) {
            long more = term.at(start + next);
            value = next == 0 ? more : combiner.apply(value, more);
        }
        return value;
    }

    /** The terms are cut into tiles of so many rows, and a work item folds one column of a tile. */
    private static Kernel2D across(long[] folded, LongTerm term, LongOperator combiner, long identity, int count,
            int lanes, int rows) {
        return (lane, tile) -> folded[tile * lanes + lane] = foldColumn(term, combiner, identity,
                tile * lanes * rows + lane, Math.min(lanes * rows, count - tile * lanes * rows), lane, lanes);
    }

    private static long foldColumn(LongTerm term, LongOperator combiner, long identity, int first, int tileSize,
            int lane, int lanes) {
        long value = identity;
        for (int row = 0; row < tileSize; row += lanes) {
            if (row + lane < tileSize) {
                value = combiner.apply(value, term.at(first + row));
            }
        }
        return value;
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
                long[] stored = store(terms.array(), first, size);
                long[] folded = termsPerValue == RUN ? fold(stored, size, false) : foldTwice(stored, size);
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

    private long[] fold(long[] values, int size, boolean isRoot) {
        LongOperator combiner = operator.onBits();
        long identity = operator.identity();
        long[] folded = new long[Passes.divideUp(size, RUN)];
        Kernel kernel = run -> {
            int start = run * RUN;
            int length = Math.min(RUN, size - start);
            long value = isRoot ? identity : values[start];
            for (int next = isRoot ? 0 : 1; next < length; next++) {
                value = combiner.apply(value, values[start + next]);
            }
            folded[run] = value;
        };
        if (size <= WORTH_FOLDING_HERE && Operators.isReadyMade(operator.source())) {
            for (int run = 0; run < folded.length; run++) {
                kernel.run(run);
            }
        } else {
            passes.combine(folded.length, kernel, operator.source().getClass());
        }
        return folded;
    }

    private long[] foldTwice(long[] values, int size) {
        long[] folded = Operators.isOrderFree(operator.source()) ? foldAcross(values, size) : fold(values, size, false);
        return fold(folded, folded.length, false);
    }

    /** Where order cannot matter, neighbouring lanes take neighbouring values, so that they need no gathers. */
    private long[] foldAcross(long[] values, int size) {
        LongOperator combiner = operator.onBits();
        long identity = operator.identity();
        long[] folded = new long[Passes.divideUp(size, LANES * RUN) * LANES];
        passes.combine(folded.length, item -> {
            int start = item / LANES * (LANES * RUN) + item % LANES;
            long value = identity;
            for (int row = 0; row < RUN; row++) {
                if (start + row * LANES < size) {
                    value = combiner.apply(value, values[start + row * LANES]);
                }
            }
            folded[item] = value;
        }, operator.source().getClass());
        return folded;
    }
}
