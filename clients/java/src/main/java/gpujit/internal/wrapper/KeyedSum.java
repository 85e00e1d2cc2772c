package gpujit.internal.wrapper;

import gpujit.DoubleRow;
import gpujit.DoubleTerm;
import gpujit.IntRow;
import gpujit.IntTerm;
import gpujit.Kernel;
import gpujit.LongOperator;
import gpujit.LongRow;
import gpujit.LongTerm;
import gpujit.Report;
import gpujit.internal.Client;
import gpujit.internal.passes.Passes;
import gpujit.internal.passes.Scratch;
import gpujit.internal.passes.UserFunction;
import java.util.Arrays;
import java.util.function.Function;

/**
 * A keyed sum as ordinary kernels, in an order that no schedule can change. One stores each item's key and terms. The
 * next adds up each run of consecutive items into bins of the run's own, and a third adds the runs' bins in order.
 *
 * <p>A <em>cell</em> is one column of one key. Values travel as the bits of a {@code long}, as in {@link Reduction}.
 */
@SuppressWarnings("serial") // The lambdas read private constants, which are no secret.
public final class KeyedSum {
    private static final int SHORTEST_RUN = 1024;

    /** A run has at least this many items for each key, so that its bins cost less than its terms. */
    private static final int ITEMS_PER_KEY = 4;

    /** The key that is left for an item that threw. */
    private static final int NO_KEY = -1;

    /** The bits of -0.0, which leaves any {@code double} that it is added to as it was. Positive zero would not. */
    private static final long NEGATIVE_ZERO = Long.MIN_VALUE;

    private final Client client;
    private final int count;
    private final IntTerm key;
    private final int width;

    /** How to add up one type, and the kernel that adds the cells' totals to the user's array. */
    private record Addition(LongOperator operator, long zero, Function<long[], Kernel> delivery) {
    }

    /** Takes a width that is positive. */
    public KeyedSum(Client client, int count, IntTerm key, int width) {
        this.client = client;
        this.count = count;
        this.key = key;
        this.width = width;
    }

    /** Adds up one {@code int} term for each item. */
    public Report addTerms(IntTerm term, int[] sums) {
        return run(sums.length, (i, column) -> term.at(i), term.getClass(), additionTo(sums));
    }

    /** Adds up a row of {@code int} terms for each item. */
    public Report addRows(IntRow row, int[] sums) {
        return run(sums.length, (i, column) -> row.at(i, column), row.getClass(), additionTo(sums));
    }

    /** Adds up one {@code long} term for each item. */
    public Report addTerms(LongTerm term, long[] sums) {
        return run(sums.length, (i, column) -> term.at(i), term.getClass(), additionTo(sums));
    }

    /** Adds up a row of {@code long} terms for each item. */
    public Report addRows(LongRow row, long[] sums) {
        return run(sums.length, row, row.getClass(), additionTo(sums));
    }

    /** Adds up one {@code double} term for each item. */
    public Report addTerms(DoubleTerm term, double[] sums) {
        return run(sums.length, (i, column) -> Double.doubleToRawLongBits(term.at(i)), term.getClass(),
                additionTo(sums));
    }

    /** Adds up a row of {@code double} terms for each item. */
    public Report addRows(DoubleRow row, double[] sums) {
        return run(sums.length, (i, column) -> Double.doubleToRawLongBits(row.at(i, column)), row.getClass(),
                additionTo(sums));
    }

    private static Addition additionTo(int[] sums) {
        return new Addition(Operators.LONG_SUM, 0, totals -> cell -> {
            if (totals[cell] != 0) {
                sums[cell] += (int) totals[cell];
            }
        });
    }

    private static Addition additionTo(long[] sums) {
        return new Addition(Operators.LONG_SUM, 0, totals -> cell -> {
            if (totals[cell] != 0) {
                sums[cell] += totals[cell];
            }
        });
    }

    private static Addition additionTo(double[] sums) {
        return new Addition(Reduction.onBits(Operators.DOUBLE_SUM), NEGATIVE_ZERO, totals -> cell -> {
            if (totals[cell] != NEGATIVE_ZERO) {
                sums[cell] += Double.longBitsToDouble(totals[cell]);
            }
        });
    }

    private Report run(int cells, LongRow row, Class<?> source, Addition addition) {
        if (cells % width != 0) {
            throw new IllegalArgumentException(
                    "the length of sums must be a multiple of the width " + width + ", but is " + cells);
        }
        byte[] keyRange = new byte[cells / width];
        int run = (int) Math.min(Integer.MAX_VALUE, Math.max(SHORTEST_RUN, (long) ITEMS_PER_KEY * keyRange.length));
        long[] totals = new long[cells];
        Arrays.fill(totals, addition.zero());
        try (Passes passes = new Passes(client, count, new UserFunction(key, IntTerm.class, i -> i))) {
            try (Scratch rows = passes.scratch(); Scratch bins = passes.scratch()) {
                passes.inBatches(rows, width + 1L, run, (first, size) -> {
                    int runs = Passes.divideUp(size, run);
                    bins.reserve((long) runs * cells);
                    passes.runItems(first, size, store(rows.array(), first, size, keyRange, row), source);
                    passes.combineRegardless(runs * cells, clear(bins.array(), addition.zero()));
                    passes.combineRegardless(runs * width, addRuns(rows.array(), size, run, bins.array(), cells,
                            addition.operator()));
                    passes.combineRegardless(cells, addBins(bins.array(), runs, totals, addition.operator()));
                });
            }
            passes.combineRegardless(cells, addition.delivery().apply(totals));
            return passes.finish();
        }
    }

    /** Fills {@code rows} with all the keys, and then with the terms, column after column. */
    private Kernel store(long[] rows, int first, int size, byte[] keyRange, LongRow row) {
        IntTerm keys = key;
        int columns = width;
        return i -> {
            try {
                int chosen = keys.at(first + i);
                // Every element is zero. The load is there to throw what an array of sums would.
                long checked = chosen + keyRange[chosen];
                // No store comes before the first term, so that until then a deopt needs no frames.
                for (int column = 0; column < columns; column++) {
                    rows[(column + 1) * size + i] = row.at(first + i, column);
                }
                rows[i] = checked;
            } catch (Throwable thrown) {
                rows[i] = NO_KEY;
                throw thrown;
            }
        };
    }

    private static Kernel clear(long[] bins, long zero) {
        return bin -> bins[bin] = zero;
    }

    /** Has a work item for each column of each run. */
    private Kernel addRuns(long[] rows, int size, int run, long[] bins, int cells, LongOperator operator) {
        int columns = width;
        return item -> {
            int column = item % columns;
            int start = item / columns * run;
            int end = start + Math.min(run, size - start);
            int firstBin = item / columns * cells + column;
            for (int i = start; i < end; i++) {
                int chosen = (int) rows[i];
                if (chosen != NO_KEY) {
                    int bin = firstBin + chosen * columns;
                    bins[bin] = operator.apply(bins[bin], rows[(column + 1) * size + i]);
                }
            }
        };
    }

    private static Kernel addBins(long[] bins, int runs, long[] totals, LongOperator operator) {
        return cell -> {
            long total = totals[cell];
            for (int run = 0; run < runs; run++) {
                total = operator.apply(total, bins[run * totals.length + cell]);
            }
            totals[cell] = total;
        };
    }
}
