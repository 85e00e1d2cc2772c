package gpujit.internal;

import gpujit.GpuException;
import gpujit.internal.finish.DeoptRecords;
import gpujit.internal.finish.Finisher;
import gpujit.internal.heap.KeptArrays;
import gpujit.internal.kernel.BoundKernel;
import gpujit.internal.kernel.CompiledKernel;
import gpujit.internal.kernel.Declined;
import gpujit.internal.kernel.Job;
import gpujit.internal.kernel.KernelClass;
import gpujit.internal.rpc.Reply;
import gpujit.internal.rpc.Response;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private List<Throwable> escaped = List.of();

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
                compileAndRun();
            }
        } catch (Declined declined) {
            whyJvm = whyJvm == null ? declined.getMessage() : whyJvm;
        } finally {
            if (whyJvm != null) {
                report.fellBack(whyJvm);
            }
        }
        if (whyJvm != null) {
            runOnJvm();
        }
        return escaped;
    }

    private void compileAndRun() throws Declined {
        for (int attempt = 0; attempt < MOST_COMPILATIONS; attempt++) {
            Session session = client.session();
            CompiledKernel code = session.kernels().compile(kernel);
            report.compiled(code.statistics());
            if (runOnDevice(session, code)) {
                return;
            }
            session.kernels().forget(kernel);
        }
        throw new GpuException("gpujitd keeps dropping the code of " + kernel.method() + " before it can run");
    }

    /** Returns false, having done nothing, if the worker no longer has the code. */
    private boolean runOnDevice(Session session, CompiledKernel code) {
        try (KeptArrays.Lease lease = client.kept().lease(kernel.arguments())) {
            DeoptRecords records = launch(session, code, lease);
            if (records != null && records.count() > 0) {
                finish(lease, () -> new Finisher(job, kernel).resume(records));
            }
            return records != null;
        }
    }

    private DeoptRecords launch(Session session, CompiledKernel code, KeptArrays.Lease lease) {
        long start = System.nanoTime();
        try (var arguments = new Arguments(kernel, code.access(), lease, session.segments(), client.snapshots())) {
            long[] words = arguments.send();
            report.addCopyTime(System.nanoTime() - start);
            requireNotInterrupted();
            DeoptRecords records = run(session, code, lease, arguments, words);
            if (records != null) {
                writeBack(arguments, lease, records);
            }
            return records;
        }
    }

    private DeoptRecords run(Session session, CompiledKernel code, KeptArrays.Lease lease, Arguments arguments,
            long[] words) {
        try {
            Response response = session.worker().run(params(code, words, arguments.image().inlineBytes()));
            if (response.failedWith("unknown_kernel")) {
                return null;
            }
            Reply result = response.orThrow();
            report.addRunTime(TimeUnit.MICROSECONDS.toNanos(result.get("run_us").asLong()));
            if (!result.get("image").isNil()) {
                arguments.image().receiveInline(result.get("image").asBuffer());
            }
            return new DeoptRecords(session.worker(), result, job, kernel, arguments.objects(words));
        } catch (RuntimeException | Error failure) {
            lease.lose("a call failed: " + failure.getMessage());
            throw failure;
        }
    }

    private Map<String, Object> params(CompiledKernel code, long[] words, byte[] inlineImage) {
        Map<String, Object> params = new HashMap<>();
        params.put("kernel", code.number());
        params.put("width", job.width());
        params.put("height", job.height());
        params.put("arguments", words);
        if (inlineImage != null) {
            params.put("image", inlineImage);
        }
        Duration timeout = client.settings().timeout();
        if (timeout != null) {
            params.put("timeout_ms", Math.max(1, TimeUnit.MILLISECONDS.convert(timeout)));
        }
        return params;
    }

    private void writeBack(Arguments arguments, KeptArrays.Lease lease, DeoptRecords records) {
        long start = System.nanoTime();
        if (records.count() == 0) {
            arguments.noteFinished(job.workItems());
        } else {
            lease.moveToJvm();
        }
        arguments.image().writeBack(records::forEachFinished);
        report.addCopyTime(System.nanoTime() - start);
        report.ranOnDevice(records.count(), records.lowest());
        records.forEachSite(report::leftAt);
    }

    private void runOnJvm() {
        try (KeptArrays.Lease lease = client.kept().lease(kernel == null ? new Object[0] : kernel.arguments())) {
            long start = System.nanoTime();
            lease.moveToJvm();
            report.addCopyTime(System.nanoTime() - start);
            finish(lease, () -> new Finisher(job, kernel).runAll());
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
