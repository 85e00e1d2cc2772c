package gpujit.internal.finish;

import gpujit.internal.classes.ClassFiles;
import gpujit.internal.kernel.BoundKernel;
import gpujit.internal.kernel.Job;
import gpujit.internal.resume.Resumer;
import gpujit.internal.resume.Resumption;
import gpujit.internal.support.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Runs on the JVM whatever the device left of one call, on all cores, and keeps the lowest exceptions.
 *
 * <p>An item with no effect yet is normally a plain call of the kernel. But if it is likely to fail a check and its
 * exception might be one that the user sees, it is interpreted from its start, for the reason that
 * {@link HotExceptions} gives.
 */
public final class Finisher {
    /** Enough batches to even out items of uneven cost. */
    private static final int BATCHES_PER_THREAD = 32;

    private final Job job;
    private final BoundKernel kernel;
    /** Null if the kernel never reached the device. */
    private final RunContext run;
    private final Function<String, Class<?>> finder;
    private final Resumer resumer;
    private final boolean failureLikely;
    private final Failures failures = new Failures();
    /** The rest of each item that held a monitor, and has been run as far as leaving it. */
    private final Map<Long, Rest> holders = new ConcurrentHashMap<>();

    private interface Rest {
        void finish() throws Throwable;
    }

    private Finisher(Job job, BoundKernel kernel, RunContext run, Function<String, Class<?>> finder, Resumer resumer) {
        this.job = job;
        this.kernel = kernel;
        this.run = run;
        this.finder = finder;
        this.resumer = resumer;
        this.failureLikely = kernel != null && HotExceptions.areLikely(job, kernel.method());
    }

    /** Finishes the items that deoptimized, and returns what the lowest few threw. */
    public static List<Throwable> resume(DeoptRecords records) {
        RunContext run = records.context();
        Finisher finisher = new Finisher(run.job(), run.kernel(), run, run.layout().classes()::find,
                run.layout().resumer());
        if (records.mayHoldMonitors()) {
            share(records.batches(), finisher::leaveMonitors);
        }
        return finisher.finish(records.batches());
    }

    /** Runs every item, and returns what the lowest few threw. Takes null for a kernel whose method is unknown. */
    public static List<Throwable> runAll(Job job, BoundKernel kernel) {
        Class<?> owner = kernel == null ? job.kernel().getClass() : kernel.method().owner();
        ClassLoader loader = owner.getClassLoader();
        ClassLoader usersLoader = job.wrapped().isEmpty() ? loader : job.wrapped().get(0).getClassLoader();
        Site entry = kernel == null ? null : Site.ofFallback(Position.entryOf(kernel.method()));
        DeoptRecord record = new DeoptRecord(entry, new long[0], null);
        List<Batch> batches = new ArrayList<>();
        long size = batchItems(job.workItems());
        for (long next = 0; next < job.workItems(); next += size) {
            long first = next;
            batches.add(visitor -> visitor.visit(first, Math.min(size, job.workItems() - first), record));
        }
        return new Finisher(job, kernel, null, name -> ClassFiles.load(name, usersLoader), new Resumer(loader))
                .finish(batches);
    }

    static long batchItems(long items) {
        return Math.max(1, items / (Parallel.THREADS * BATCHES_PER_THREAD));
    }

    private static void share(List<Batch> batches, Batch.Visitor visitor) {
        if (batches.size() > 1 && isInitialisingClass()) {
            batches.forEach(batch -> batch.forEach(visitor));
        } else {
            Parallel.run(batches.size(), index -> batches.get(index).forEach(visitor));
        }
    }

    /** What a monitor guards may be half changed, so no other item may run until its holder has left it. */
    private void leaveMonitors(long first, long count, DeoptRecord record) {
        if (run.withCallers(record).stream().noneMatch(call -> call.site().holdsMonitor())) {
            return;
        }
        for (long item = first; item < first + count; item++) {
            try {
                Resumption resumption = prepare(item, record, record.site().stepsToFailure());
                resumption.leaveMonitors();
                holders.put(item, resumption::finish);
            } catch (Throwable thrown) {
                holders.put(item, () -> {
                    throw thrown;
                });
            }
        }
    }

    private List<Throwable> finish(List<Batch> batches) {
        share(batches, this::finishItems);
        List<Failures.Failure> lowest = failures.inOrder();
        if (kernel != null) {
            HotExceptions.noteOutcome(job, kernel.method(), lowest.stream().map(Failures.Failure::thrown));
        }
        return lowest.stream().map(this::asSeen).toList();
    }

    private void finishItems(long first, long count, DeoptRecord record) {
        Site site = record.site();
        boolean midway = site != null && !site.afresh();
        boolean mayFail = site != null && (failureLikely || site.isFailedCheck());
        for (long item = first; item < first + count; item++) {
            try {
                if (midway && holders.containsKey(item)) {
                    holders.remove(item).finish();
                } else if ((midway || mayFail) && failures.wouldKeep(item)) {
                    prepare(item, record, site.stepsToFailure()).finish();
                } else if (midway) {
                    prepare(item, record, List.of()).finishUnseen();
                } else {
                    job.run(item);
                }
            } catch (Throwable thrown) {
                failures.add(item, thrown, record);
            }
        }
    }

    private Resumption prepare(long item, DeoptRecord record, List<Resumer.Step> stepsToFailure) {
        ItemState state = run == null ? ItemState.atEntry(kernel, job, item) : ItemState.of(record, run, item);
        return resumer.prepare(state.frames(), state.pending(), stepsToFailure);
    }

    private List<Position> trace(DeoptRecord record) {
        return run != null ? run.trace(record) : record.site() != null ? record.site().trace() : List.of();
    }

    private Throwable asSeen(Failures.Failure failure) {
        Throwable clothed = HotExceptions.clothe(failure.thrown(), () -> trace(failure.record()), finder);
        return ClassFiles.owedInPlaceOf(clothed, finder);
    }

    /** Any other thread that used the class would wait for this one, which would be waiting for it. */
    private static boolean isInitialisingClass() {
        return StackWalker.getInstance().walk(frames -> frames.anyMatch(f -> f.getMethodName().equals("<clinit>")));
    }
}
