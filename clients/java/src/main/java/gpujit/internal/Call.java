package gpujit.internal;

import gpujit.GpuException;
import gpujit.internal.finish.DeoptRecords;
import gpujit.internal.finish.Finisher;
import gpujit.internal.finish.RunContext;
import gpujit.internal.heap.KeptArrays;
import gpujit.internal.kernel.BoundKernel;
import gpujit.internal.kernel.CompiledKernel;
import gpujit.internal.kernel.Invocation;
import gpujit.internal.kernel.Job;
import gpujit.internal.kernel.KernelClass;
import gpujit.internal.rpc.Reply;
import gpujit.internal.rpc.Response;
import gpujit.internal.rpc.Unserved;
import gpujit.internal.support.Declined;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * One {@code forEach}: compile, copy in, run, write back, and finish on the JVM what the device could not.
 * Everything that can fail in the daemon comes before the first write to the JVM's heap.
 */
final class Call {
    /** A worker may drop code just after compiling it, but not again and again. */
    private static final int MOST_COMPILATIONS = 4;

    private final Client client;
    private final Job job;
    private final CallReport report;
    /** Stays null if the kernel's method cannot be found. */
    private BoundKernel kernel;
    private CompiledKernel.Statistics compilations = CompiledKernel.Statistics.NONE;
    private boolean hasResults;
    private List<Throwable> escaped = List.of();

    /** How a run ended. All but the first leave everything as it was. */
    private enum Outcome {
        DONE, CODE_DROPPED, NEEDS_SNAPSHOTS
    }

    Call(Client client, Job job, CallReport report) {
        this.client = client;
        this.job = job;
        this.report = report;
    }

    /** Returns what the lowest few work items threw. */
    List<Throwable> perform() {
        String whyJvm = client.hasDevice() ? null : "the device jvm was asked for";
        try {
            requireNotInterrupted();
            kernel = KernelClass.bind(job.kernel(), job.dimensions());
            if (whyJvm == null && job.workItems() > 0) {
                compileAndRunDespiteRestart();
            }
        } catch (Declined declined) {
            whyJvm = whyJvm == null ? declined.getMessage() : whyJvm;
        } finally {
            if (whyJvm != null) {
                report.fellBack(whyJvm);
            }
        }
        if (whyJvm != null) {
            job.veto().beforeFallback(whyJvm);
            runOnJvm();
        }
        return escaped;
    }

    /** Takes no notice of an interrupt. */
    List<Throwable> performOnJvm(String why) {
        try {
            kernel = KernelClass.bind(job.kernel(), job.dimensions());
        } catch (Declined unknown) {
            // The JVM can call a kernel whose method it does not know.
        }
        report.fellBack(why);
        runOnJvm();
        return escaped;
    }

    private void compileAndRunDespiteRestart() throws Declined {
        try {
            compileAndRun();
        } catch (Unserved unserved) {
            if (hasResults) {
                throw unserved;
            }
            compileAndRun();
        }
    }

    private void compileAndRun() throws Declined {
        for (int attempt = 0; attempt < MOST_COMPILATIONS; attempt++) {
            Session session = client.session();
            Invocation invocation = noted(session.kernels().select(kernel, job.wrapped()));
            Reach reach = reachOf(invocation);
            Set<Class<?>> met = new HashSet<>();
            while (!reach.isComplete()) {
                met.addAll(reach.walk().classes());
                invocation = noted(session.kernels().widen(invocation, Set.copyOf(met)));
                reach = reachOf(invocation);
            }
            job.veto().beforeCopy(invocation.code(), reach.outside());
            Outcome outcome = runOnDevice(session, invocation, reach);
            if (outcome == Outcome.NEEDS_SNAPSHOTS) {
                outcome = runOnDevice(session, invocation, reach);
            }
            if (outcome == Outcome.DONE) {
                return;
            }
            invocation.forget();
        }
        throw new GpuException("gpujitd keeps dropping the code of " + kernel.method() + " before it can run");
    }

    private Invocation noted(Invocation invocation) {
        compilations = invocation.code().statistics().after(compilations);
        report.compiled(compilations);
        return invocation;
    }

    private Reach reachOf(Invocation invocation) throws Declined {
        long start = System.nanoTime();
        Reach reach = Reach.of(invocation, client.kept());
        report.addCopyTime(System.nanoTime() - start);
        return reach;
    }

    private Outcome runOnDevice(Session session, Invocation invocation, Reach reach) {
        long start = System.nanoTime();
        try (KeptArrays.Lease lease = client.kept().lease(reach.outside().toArray());
                Arguments arguments =
                        new Arguments(job, invocation, reach, lease, session.segments(), client.snapshots())) {
            Map<String, Object> params = arguments.send();
            report.addCopyTime(System.nanoTime() - start);
            requireNotInterrupted();
            DeoptRecords records = run(session, invocation, lease, arguments, params);
            if (records == null) {
                return Outcome.CODE_DROPPED;
            }
            if (records.anyStoppedMidway()) {
                invocation.appetite().noteStopMidway();
                if (arguments.reliesOnWholeItems()) {
                    return Outcome.NEEDS_SNAPSHOTS;
                }
            }
            job.veto().beforeWriteBack(records);
            writeBack(arguments, lease, records);
            if (records.count() > 0) {
                finish(lease, () -> Finisher.resume(records));
            }
            return Outcome.DONE;
        }
    }

    private DeoptRecords run(Session session, Invocation invocation, KeptArrays.Lease lease, Arguments arguments,
            Map<String, Object> params) {
        try {
            Response response = session.worker().run(complete(params, invocation));
            if (response.failedWith("unknown_kernel")) {
                return null;
            }
            Reply result = response.orThrow();
            report.addRunTime(TimeUnit.MICROSECONDS.toNanos(result.get("run_us").asLong()));
            long start = System.nanoTime();
            RunContext context = arguments.receive(result);
            report.addCopyTime(System.nanoTime() - start);
            DeoptRecords records = new DeoptRecords(session.worker(), result, context);
            long overflows = records.count() == 0 ? 0 : records.count("stack_overflow");
            if (overflows > 0) {
                invocation.appetite().noteStackOverflow(result.get("stack_bytes").asLong(), overflows);
            }
            return records;
        } catch (RuntimeException | Error failure) {
            lease.lose("a call failed: " + failure.getMessage());
            throw failure;
        }
    }

    private Map<String, Object> complete(Map<String, Object> params, Invocation invocation) {
        params.put("kernel", invocation.code().number());
        params.put("width", job.width());
        params.put("height", job.height());
        long stackBytes = invocation.appetite().stackBytes();
        if (stackBytes > 0) {
            params.put("stack_bytes", stackBytes);
        }
        Duration timeout = client.settings().timeout();
        if (timeout != null) {
            params.put("timeout_ms", Math.max(1, TimeUnit.MILLISECONDS.convert(timeout)));
        }
        return params;
    }

    private void writeBack(Arguments arguments, KeptArrays.Lease lease, DeoptRecords records) {
        long start = System.nanoTime();
        hasResults = true;
        if (records.count() == 0) {
            arguments.noteFinished();
        } else {
            lease.moveToJvm();
        }
        arguments.writeBack(records);
        report.addCopyTime(System.nanoTime() - start);
        report.ranOnDevice(records.count(), records.lowest());
        if (records.count() > 0) {
            records.forEachSite(report::leftAt);
        }
    }

    private void runOnJvm() {
        try (KeptArrays.Lease lease = client.kept().lease(kernel == null ? new Object[0] : kernel.arguments())) {
            long start = System.nanoTime();
            lease.moveToJvm();
            report.addCopyTime(System.nanoTime() - start);
            finish(lease, () -> Finisher.runAll(job, kernel));
        }
    }

    private void finish(KeptArrays.Lease lease, Supplier<List<Throwable>> items) {
        long start = System.nanoTime();
        escaped = items.get();
        long finished = System.nanoTime();
        lease.close();
        report.addRunTime(finished - start);
        report.addCopyTime(System.nanoTime() - finished);
    }

    private static void requireNotInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new GpuException("the call was cancelled by an interrupt before any work item ran");
        }
    }
}
