package gpujit.internal.finish;

import gpujit.internal.kernel.BoundKernel;
import gpujit.internal.kernel.ClassFiles;
import gpujit.internal.kernel.Job;
import gpujit.internal.resume.Resumer;
import gpujit.internal.support.Parallel;
import java.util.ArrayList;
import java.util.List;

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
    private static final long[] NO_VALUES = {};

    private final Job job;
    private final BoundKernel kernel;
    private final ClassLoader loader;
    private final Resumer resumer;
    private final boolean failureLikely;
    private final Failures failures = new Failures();

    /** Takes null for a kernel whose method is unknown. */
    public Finisher(Job job, BoundKernel kernel) {
        this.job = job;
        this.kernel = kernel;
        Class<?> owner = kernel == null ? job.kernel().getClass() : kernel.method().owner();
        this.loader = owner.getClassLoader();
        this.resumer = kernel == null ? null : Resumers.of(owner);
        this.failureLikely = kernel != null && HotExceptions.areLikely(kernel.method());
    }

    static long batchItems(long items) {
        return Math.max(1, items / (Parallel.THREADS * BATCHES_PER_THREAD));
    }

    /** Finishes the items that deoptimized, and returns what the lowest few threw. */
    public List<Throwable> resume(DeoptRecords records) {
        return finish(records.batches());
    }

    /** Runs every item, and returns what the lowest few threw. */
    public List<Throwable> runAll() {
        Site entry = kernel == null ? null : Site.entryOf(kernel);
        List<Batch> batches = new ArrayList<>();
        long size = batchItems(job.workItems());
        for (long next = 0; next < job.workItems(); next += size) {
            long first = next;
            batches.add(visitor -> visitor.visit(first, Math.min(size, job.workItems() - first), entry, NO_VALUES));
        }
        return finish(batches);
    }

    private List<Throwable> finish(List<Batch> batches) {
        if (batches.size() > 1 && isInitialisingClass()) {
            batches.forEach(batch -> batch.forEach(this::finishItems));
        } else {
            Parallel.run(batches.size(), index -> batches.get(index).forEach(this::finishItems));
        }
        List<Failures.Failure> lowest = failures.inOrder();
        if (kernel != null) {
            HotExceptions.noteOutcome(kernel.method(), lowest.stream().map(Failures.Failure::thrown));
        }
        return lowest.stream().map(this::asSeen).toList();
    }

    private void finishItems(long first, long count, Site site, long[] values) {
        boolean midway = site != null && !site.afresh();
        boolean mayFail = site != null && (failureLikely || site.isFailedCheck());
        for (long item = first; item < first + count; item++) {
            try {
                if ((midway || mayFail) && failures.wouldKeep(item)) {
                    resumer.resumeToward(site.frames(job.x(item), job.y(item), values), site.stepsToFailure());
                } else if (midway) {
                    resumer.resumeUnseen(site.frames(job.x(item), job.y(item), values));
                } else {
                    job.run(item);
                }
            } catch (Throwable thrown) {
                failures.add(item, thrown, site);
            }
        }
    }

    private Throwable asSeen(Failures.Failure failure) {
        return ClassFiles.owedInPlaceOf(HotExceptions.clothe(failure.thrown(), failure.site(), loader), loader);
    }

    /** Any other thread that used the class would wait for this one, which would be waiting for it. */
    private static boolean isInitialisingClass() {
        return StackWalker.getInstance().walk(frames -> frames.anyMatch(f -> f.getMethodName().equals("<clinit>")));
    }
}
