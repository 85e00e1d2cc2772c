package gpujit;

import gpujit.internal.Client;
import gpujit.internal.Settings;
import gpujit.internal.heap.KeptArray;
import gpujit.internal.kernel.Job;
import gpujit.internal.support.Preloader;
import gpujit.internal.wrapper.KeyedSum;
import gpujit.internal.wrapper.ListLoop;
import gpujit.internal.wrapper.Operators;
import gpujit.internal.wrapper.Reduction;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Runs loops of ordinary Java on a GPU or on vector lanes, and gives the answer that the JVM would give.
 *
 * <pre>{@code
 * try (Gpu gpu = Gpu.connect()) {
 *     gpu.forEach(n, i -> c[i] = a[i] + b[i]);
 * }
 * }</pre>
 *
 * <p>Any number of threads may share one instance.
 */
public final class Gpu implements AutoCloseable {
    private final Client client;

    private Gpu(Client client) {
        this.client = client;
    }

    /**
     * Connects to the daemon at {@code $GPUJIT_SOCKET}, else to the system's, else starts a private {@code gpujitd}
     * from {@code PATH}. {@code $GPUJIT_DEVICE} picks the device.
     *
     * @throws GpuException if there is no daemon to be had, or no such device
     */
    public static Gpu connect() {
        return builder().connect();
    }

    /** Returns a builder, whose choices come before the environment's. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Runs work items 0 to {@code count - 1}, each exactly once, in no set order.
     *
     * <p>If exceptions escape, all other items still finish. Then the lowest item's is thrown as it is, checked or
     * not, with the next few attached as suppressed.
     *
     * @throws IllegalArgumentException if {@code count} is negative
     * @throws GpuException if the call fails in the daemon or an interrupt cancels it; the heap is then as it was
     */
    public Report forEach(int count, Kernel kernel) {
        return client.run(new Job(Objects.requireNonNull(kernel, "kernel"), 1, size("count", count), 1));
    }

    /** Like {@link #forEach(int, Kernel)}, over a rectangle. Work item {@code y * width + x} gets x and y. */
    public Report forEach(int width, int height, Kernel2D kernel) {
        Objects.requireNonNull(kernel, "kernel");
        return client.run(new Job(kernel, 2, size("width", width), size("height", height)));
    }

    /**
     * Like {@link #forEach(int, Kernel)}, with a work item for each element that the list has now. Item i is element i.
     */
    public <T> Report forEach(List<T> list, ElementKernel<? super T> kernel) {
        return ListLoop.run(client, Objects.requireNonNull(list, "list"), Objects.requireNonNull(kernel, "kernel"));
    }

    /**
     * Combines the terms 0 to {@code count - 1} with an associative operator, and returns {@code identity} if there are
     * none.
     *
     * <p>The order depends on the index alone, so every run on every device gives the same bits. While more than 256
     * values are left, each run of 256 consecutive ones, and any shorter last run, is replaced by its fold from left to
     * right. The remaining ones are folded in the same way, starting from {@code identity}.
     *
     * <p>Term i is work item i, as {@link #forEach(int, Kernel)} describes. An exception of the operator is thrown only
     * if no term throws. {@link #lastReport} describes the whole reduction.
     */
    public long reduceLong(int count, long identity, LongTerm term, LongOperator operator) {
        return Reduction.ofLongs(client, size("count", count), identity, Objects.requireNonNull(term, "term"),
                Objects.requireNonNull(operator, "operator"));
    }

    /** Like {@link #reduceLong}. */
    public int reduceInt(int count, int identity, IntTerm term, IntOperator operator) {
        return Reduction.ofInts(client, size("count", count), identity, Objects.requireNonNull(term, "term"),
                Objects.requireNonNull(operator, "operator"));
    }

    /** Like {@link #reduceLong}. */
    public double reduceDouble(int count, double identity, DoubleTerm term, DoubleOperator operator) {
        return Reduction.ofDoubles(client, size("count", count), identity, Objects.requireNonNull(term, "term"),
                Objects.requireNonNull(operator, "operator"));
    }

    /** Returns the sum of the terms, which wraps as {@code +} does, or 0 if there are none. */
    public int sumInt(int count, IntTerm term) {
        return reduceInt(count, 0, term, Operators.INT_SUM);
    }

    /** Returns the least term, or {@link Integer#MAX_VALUE} if there are none. */
    public int minInt(int count, IntTerm term) {
        return reduceInt(count, Integer.MAX_VALUE, term, Operators.INT_MIN);
    }

    /** Returns the greatest term, or {@link Integer#MIN_VALUE} if there are none. */
    public int maxInt(int count, IntTerm term) {
        return reduceInt(count, Integer.MIN_VALUE, term, Operators.INT_MAX);
    }

    /** Returns the sum of the terms, which wraps as {@code +} does, or 0 if there are none. */
    public long sumLong(int count, LongTerm term) {
        return reduceLong(count, 0, term, Operators.LONG_SUM);
    }

    /** Returns the least term, or {@link Long#MAX_VALUE} if there are none. */
    public long minLong(int count, LongTerm term) {
        return reduceLong(count, Long.MAX_VALUE, term, Operators.LONG_MIN);
    }

    /** Returns the greatest term, or {@link Long#MIN_VALUE} if there are none. */
    public long maxLong(int count, LongTerm term) {
        return reduceLong(count, Long.MIN_VALUE, term, Operators.LONG_MAX);
    }

    /** Returns the sum of the terms in the order of {@link #reduceLong}, or 0 if there are none. */
    public double sumDouble(int count, DoubleTerm term) {
        return reduceDouble(count, 0, term, Operators.DOUBLE_SUM);
    }

    /** Returns the least term by {@link Math#min(double, double)}, or +infinity if there are none. */
    public double minDouble(int count, DoubleTerm term) {
        return reduceDouble(count, Double.POSITIVE_INFINITY, term, Operators.DOUBLE_MIN);
    }

    /** Returns the greatest term by {@link Math#max(double, double)}, or -infinity if there are none. */
    public double maxDouble(int count, DoubleTerm term) {
        return reduceDouble(count, Double.NEGATIVE_INFINITY, term, Operators.DOUBLE_MAX);
    }

    /**
     * Does {@code sums[key.at(i)] += term.at(i)} for each work item, with no races: a histogram, say.
     *
     * <p>Every run on every device gives the same bits. The items are cut into runs of 1,024, or of four times the
     * number of keys if that is more. For each key, a run's terms are added in order, then the runs' sums are added in
     * order, and that total is added to {@code sums}.
     *
     * <p>An item that throws adds nothing, and the others are added all the same. A key that is out of range throws
     * {@link ArrayIndexOutOfBoundsException}.
     */
    public Report sumDoubleByKey(int count, IntTerm key, DoubleTerm term, double[] sums) {
        return keyedSum(count, key, 1)
                .addTerms(Objects.requireNonNull(term, "term"), Objects.requireNonNull(sums, "sums"));
    }

    /**
     * A keyed sum with {@code width} terms for each work item, whose key is computed once. For each column it does
     * {@code sums[key * width + column] += row.at(i, column)}. A step of k-means has a column for each coordinate, and
     * one of ones for the count.
     *
     * @throws IllegalArgumentException if {@code width} is not positive, or does not divide the length of {@code sums}
     */
    public Report sumDoubleByKey(int count, IntTerm key, int width, DoubleRow row, double[] sums) {
        return keyedSum(count, key, width)
                .addRows(Objects.requireNonNull(row, "row"), Objects.requireNonNull(sums, "sums"));
    }

    /** Like {@link #sumDoubleByKey(int, IntTerm, DoubleTerm, double[])}. */
    public Report sumIntByKey(int count, IntTerm key, IntTerm term, int[] sums) {
        return keyedSum(count, key, 1)
                .addTerms(Objects.requireNonNull(term, "term"), Objects.requireNonNull(sums, "sums"));
    }

    /** Like {@link #sumDoubleByKey(int, IntTerm, int, DoubleRow, double[])}. */
    public Report sumIntByKey(int count, IntTerm key, int width, IntRow row, int[] sums) {
        return keyedSum(count, key, width)
                .addRows(Objects.requireNonNull(row, "row"), Objects.requireNonNull(sums, "sums"));
    }

    /** Like {@link #sumDoubleByKey(int, IntTerm, DoubleTerm, double[])}. */
    public Report sumLongByKey(int count, IntTerm key, LongTerm term, long[] sums) {
        return keyedSum(count, key, 1)
                .addTerms(Objects.requireNonNull(term, "term"), Objects.requireNonNull(sums, "sums"));
    }

    /** Like {@link #sumDoubleByKey(int, IntTerm, int, DoubleRow, double[])}. */
    public Report sumLongByKey(int count, IntTerm key, int width, LongRow row, long[] sums) {
        return keyedSum(count, key, width)
                .addRows(Objects.requireNonNull(row, "row"), Objects.requireNonNull(sums, "sums"));
    }

    /**
     * Keeps arrays of primitives on the device until the result is closed, so that calls need not copy them.
     *
     * @throws IllegalArgumentException if one is not an array of primitives
     * @throws IllegalStateException if one is kept already
     */
    public Resident keep(Object first, Object... more) {
        client.requireOpen();
        List<Object> arrays = new ArrayList<>();
        arrays.add(Objects.requireNonNull(first, "an array to keep is null"));
        for (Object array : Objects.requireNonNull(more, "an array to keep is null")) {
            arrays.add(Objects.requireNonNull(array, "an array to keep is null"));
        }
        return new Resident(client, client.kept().keep(arrays));
    }

    /** Returns the report of this thread's latest call, even one that threw, or null if it has made none. */
    public Report lastReport() {
        return client.lastReport();
    }

    /** Fetches any arrays that are still kept, and disconnects. Calls in progress on other threads fail. */
    @Override
    public void close() {
        client.close();
    }

    /** For tests that end the worker. */
    long workerProcessId() {
        return client.workerProcessId();
    }

    private KeyedSum keyedSum(int count, IntTerm key, int width) {
        if (width <= 0) {
            throw new IllegalArgumentException("width must be positive, but is " + width);
        }
        return new KeyedSum(client, size("count", count), Objects.requireNonNull(key, "key"), width);
    }

    private static int size(String name, int value) {
        if (value < 0) {
            throw new IllegalArgumentException(name + " must not be negative, but is " + value);
        }
        return value;
    }

    /** Chooses how to connect. */
    public static final class Builder {
        private Path socket;
        private String device;
        private Duration timeout;
        private int maxRegisters;

        private Builder() {
        }

        /** Uses the daemon that listens here, in place of {@code $GPUJIT_SOCKET}. */
        public Builder socket(Path path) {
            socket = Objects.requireNonNull(path, "path");
            return this;
        }

        /**
         * Picks {@code cpu}, {@code hsa}, {@code hsa:1}, {@code cuda} or the like, in place of {@code $GPUJIT_DEVICE}.
         * {@code jvm} runs everything on the JVM, and needs no daemon. The default is the first GPU, else {@code cpu}.
         */
        public Builder device(String name) {
            device = Objects.requireNonNull(name, "name");
            return this;
        }

        /** Fails any call that runs on the device for longer than this. Work on the JVM is not limited. */
        public Builder timeout(Duration limit) {
            if (limit.isNegative() || limit.isZero()) {
                throw new IllegalArgumentException("the timeout must be positive, but is " + limit);
            }
            timeout = limit;
            return this;
        }

        /**
         * Caps each register file to force spilling, in place of {@code $GPUJIT_MAX_REGISTERS}. A cap below what a
         * target needs means that target's minimum.
         */
        public Builder maxRegisters(int count) {
            if (count <= 0) {
                throw new IllegalArgumentException("the register cap must be positive, but is " + count);
            }
            maxRegisters = count;
            return this;
        }

        /** Connects, as {@link Gpu#connect} does. */
        public Gpu connect() {
            Preloader.start();
            return new Gpu(new Client(new Settings(socket, device, timeout, maxRegisters).withEnvironment()));
        }
    }

    /**
     * Arrays that stay on the device between calls. The device's copy is the truth.
     *
     * <p>A kernel's exception leaves them valid. A call that fails or is cancelled loses those that it captured: the
     * JVM keeps what it last fetched, and any further use throws {@link GpuException}.
     */
    public static final class Resident implements AutoCloseable {
        private final Client client;
        private final List<KeptArray> arrays;
        private volatile boolean closed;

        private Resident(Client client, List<KeptArray> arrays) {
            this.client = client;
            this.arrays = arrays;
        }

        /** Brings to the JVM the elements of one array that work items have written. */
        public void fetch(Object array) {
            client.kept().fetch(find(array));
        }

        /** Takes the JVM's contents of one array to the device. */
        public void send(Object array) {
            client.kept().send(find(array));
        }

        /**
         * Fetches the arrays and stops keeping them.
         *
         * @throws GpuException if results were lost and no earlier exception has said so
         */
        @Override
        public void close() {
            closed = true;
            client.kept().release(arrays);
        }

        private KeptArray find(Object array) {
            client.requireOpen();
            if (closed) {
                throw new IllegalStateException("the Resident is closed");
            }
            return arrays.stream().filter(kept -> kept.array() == array).findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("this Resident does not keep that array"));
        }
    }
}
