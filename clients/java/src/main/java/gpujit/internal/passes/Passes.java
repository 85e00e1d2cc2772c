package gpujit.internal.passes;

import gpujit.GpuException;
import gpujit.Kernel;
import gpujit.Kernel2D;
import gpujit.Report;
import gpujit.internal.CallReport;
import gpujit.internal.Client;
import gpujit.internal.kernel.Job;
import gpujit.internal.rpc.Stopped;
import gpujit.internal.support.Escapes;
import gpujit.internal.support.Wrappers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Several kernels of gpujit's own that the user sees as one call, with one report and one exception.
 *
 * <p>Some run the user's work items, a batch at a time. The others combine what those gave.
 */
public final class Passes implements AutoCloseable {
    /** How many values a batch may store, unless it pays to have fewer batches. */
    private static final long USUAL_BATCH = 1 << 22;
    private static final long LARGEST_BATCH = Math.min(1 << 27, Runtime.getRuntime().maxMemory() / 8 / Long.BYTES);
    private static final int GROWTH = 8;

    private final Client client;
    private final int count;
    private final UserFunction function;
    private final CallReport report;
    private final Effects effects = new Effects();
    private final List<Throwable> fromItems = new ArrayList<>();
    private List<Throwable> fromCombining = List.of();
    private boolean copyingDominates;

    /** Runs and combines some consecutive work items. */
    @FunctionalInterface
    public interface Batch {
        /** Takes the first item's number, and how many there are. */
        void run(int first, int size);
    }

    /** Begins a call of {@code count} work items. */
    public Passes(Client client, int count, UserFunction function) {
        this.client = client;
        this.count = count;
        this.function = function;
        report = client.newReport(count);
    }

    /** Returns how many parts of {@code size} it takes to cover {@code whole}. */
    public static int divideUp(int whole, int size) {
        return (int) (((long) whole + size - 1) / size);
    }

    /** Returns room on the device, which is empty so far. */
    public Scratch scratch() {
        return effects.watch(new Scratch(client.kept(), client.scratchPool()));
    }

    /**
     * Cuts the work items into batches, of which all but the last are multiples of {@code step}, and gives each room
     * for its values in {@code scratch}. An empty range is one empty batch.
     *
     * <p>Every batch copies what the user's functions read. Where that costs more than running them, batches grow.
     */
    public void inBatches(Scratch scratch, long valuesPerItem, int step, Batch batch) {
        long values = Math.min(USUAL_BATCH, LARGEST_BATCH);
        int first = 0;
        do {
            int left = count - first;
            long wanted = Math.min(left, Math.max(1, values / valuesPerItem / step) * step);
            scratch.reserve(wanted * valuesPerItem, left * valuesPerItem);
            long room = scratch.array().length / valuesPerItem;
            int size = (int) (room >= left ? left : room / step * step);
            batch.run(first, size);
            first += size;
            if (copyingDominates) {
                values = Math.min(LARGEST_BATCH, GROWTH * size * valuesPerItem);
            }
        } while (first < count);
    }

    /**
     * Runs a kernel whose item 0 is the user's item {@code first}. Batches must come in rising order.
     *
     * @param others the classes of any further functions of the user's that the kernel calls
     */
    public void runItems(int first, int size, Kernel kernel, Class<?>... others) {
        List<Class<?>> wrapped = new ArrayList<>(List.of(others));
        wrapped.add(0, function.function().getClass());
        CallReport part = client.newReport(size);
        try {
            List<Throwable> escaped = attempt(new Job(kernel, 1, size, 1, wrapped, effects), part, true);
            effects.afterPass();
            fromItems.addAll(escaped.subList(0, Math.min(escaped.size(), Escapes.KEPT - fromItems.size())));
        } finally {
            report.addItems(part, deopt -> new UserDeopt(deopt, first, function));
        }
        copyingDominates = part.copyTime().compareTo(part.runTime()) > 0;
    }

    /** Returns whether the device is a processor's vector lanes, of which far fewer run at once than on a GPU. */
    public boolean isOnCpu() {
        return report.device().equals("cpu");
    }

    /**
     * Runs a kernel that stands for all the user's items, under the rules of {@link Trial}. It must capture
     * {@code results} first. Returns false if it has had no effect.
     */
    public boolean tryAllItems(int width, int height, Kernel2D kernel, Object results, Class<?> operator) {
        Trial trial = new Trial(function.function(), results);
        if (!trial.isPromising()) {
            return false;
        }
        CallReport part = client.newReport(count);
        try {
            client.attempt(new Job(kernel, 2, width, height, List.of(function.function().getClass(), operator), trial),
                    part);
        } catch (Trial.Abandoned abandoned) {
            if (part.fallbackReason() == null) {
                report.addCombining(part);
            }
            return false;
        }
        report.addItems(part, deopt -> deopt);
        return true;
    }

    /** Runs a kernel that combines values, unless something has thrown, which would leave some of them unknown. */
    public void combine(int size, Kernel kernel, Class<?> operator) {
        if (fromItems.isEmpty()) {
            combineRegardless(size, kernel, operator);
        }
    }

    /** As {@link #combine}, for a kernel that knows which work items threw. */
    public void combineRegardless(int size, Kernel kernel, Class<?>... wrapped) {
        if (fromCombining.isEmpty() && size > 0) {
            CallReport part = client.newReport(size);
            try {
                fromCombining = attempt(new Job(kernel, 1, size, 1, List.of(wrapped)), part, false);
            } finally {
                report.addCombining(part);
            }
        }
    }

    /** Throws what the lowest work item threw, or else what a combining step did. */
    public Report finish() {
        List<Throwable> escaped = fromItems.isEmpty() ? fromCombining : fromItems;
        for (Throwable thrown : escaped) {
            hideWrappers(thrown);
            if (thrown.getCause() != null) {
                hideWrappers(thrown.getCause());
            }
        }
        Escapes.throwIfAny(escaped);
        return report;
    }

    /** Makes the report this thread's latest, however the call ended. */
    @Override
    public void close() {
        client.noteReport(report);
        Trial.noteCall(function.function(), report.deoptCount() > 0);
    }

    /**
     * A pass that fails has had no effect, so the JVM can run it instead, and does if an earlier one may have had any.
     * But items that were stopped on purpose might never end there, and none can do without a lost array's contents.
     */
    private List<Throwable> attempt(Job job, CallReport part, boolean runsItems) {
        boolean mustFinish = effects.haveBegun();
        try {
            return client.attempt(job, part);
        } catch (GpuException failure) {
            if (!mustFinish) {
                throw failure;
            }
            boolean isStopped = failure instanceof Stopped || Thread.currentThread().isInterrupted();
            if (runsItems && isStopped || client.kept().hasLostResults()) {
                throw new GpuException(failure.getMessage() + "; any side effects of earlier items stay", failure);
            }
            return client.attemptOnJvm(job, part, failure.getMessage());
        }
    }

    private static void hideWrappers(Throwable thrown) {
        thrown.setStackTrace(Arrays.stream(thrown.getStackTrace())
                .filter(element -> !Wrappers.include(element.getClassName())).toArray(StackTraceElement[]::new));
    }
}
