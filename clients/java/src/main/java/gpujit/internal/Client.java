package gpujit.internal;

import gpujit.Report;
import gpujit.internal.heap.KeptArrays;
import gpujit.internal.heap.SnapshotPool;
import gpujit.internal.kernel.Job;
import gpujit.internal.passes.ScratchPool;
import gpujit.internal.rpc.Endpoint;
import gpujit.internal.rpc.Worker;
import gpujit.internal.support.Escapes;
import java.util.List;

/** What stands behind a {@code Gpu}: the state that its calls share. It replaces a worker that has gone. */
public final class Client implements AutoCloseable {
    static final String JVM = "jvm";

    private final Settings settings;
    private final Endpoint endpoint;
    private final SnapshotPool snapshots = new SnapshotPool();
    private final ScratchPool scratchPool = new ScratchPool();
    private final KeptArrays kept;
    private final LastReports lastReports = new LastReports();
    private volatile Session session;
    private volatile boolean closed;

    /** Connects, unless the device is the JVM. */
    public Client(Settings settings) {
        this.settings = settings;
        this.endpoint = new Endpoint(settings.socket());
        this.kept = hasDevice() ? new KeptArrays(() -> session().segments(), snapshots) : KeptArrays.withoutDevice();
        try {
            if (hasDevice()) {
                reconnect();
            }
        } catch (RuntimeException failure) {
            endpoint.close();
            throw failure;
        }
    }

    /** Runs every work item. */
    public Report run(Job job) {
        CallReport report = newReport(job.workItems());
        try {
            Escapes.throwIfAny(attempt(job, report));
            return report;
        } finally {
            noteReport(report);
        }
    }

    /** Runs every work item, and returns what the lowest few threw. Throws only if the call itself fails. */
    public List<Throwable> attempt(Job job, CallReport report) {
        return new Call(this, job, report).perform();
    }

    /** As {@link #attempt}, without the device, for a reason that the report will give. */
    public List<Throwable> attemptOnJvm(Job job, CallReport report, String reason) {
        return new Call(this, job, report).performOnJvm(reason);
    }

    /** Returns an empty report for a call that is about to begin. */
    public CallReport newReport(long workItems) {
        requireOpen();
        return new CallReport(workItems, hasDevice() ? session.worker().device() : JVM);
    }

    /** Makes a report this thread's latest. */
    public void noteReport(Report report) {
        lastReports.set(report);
    }

    /** Returns the idle scratch arrays. */
    public ScratchPool scratchPool() {
        return scratchPool;
    }

    /** Returns the report of this thread's latest call, or null. */
    public Report lastReport() {
        return lastReports.get();
    }

    /** Returns the kept arrays. */
    public KeptArrays kept() {
        return kept;
    }

    /** Returns the current worker's process id. */
    public long workerProcessId() {
        return session().worker().processId();
    }

    /** Throws once this is closed. */
    public void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the Gpu is closed");
        }
    }

    @Override
    public void close() {
        try {
            kept.releaseAll();
        } finally {
            disconnect();
        }
    }

    boolean hasDevice() {
        return !JVM.equals(settings.device());
    }

    Settings settings() {
        return settings;
    }

    SnapshotPool snapshots() {
        return snapshots;
    }

    Session session() {
        Session current = session;
        return current.worker().isGone() ? reconnect() : current;
    }

    private synchronized Session reconnect() {
        requireOpen();
        if (session == null) {
            session = new Session(
                    endpoint.connect(socket -> Worker.connect(socket, settings.device(), settings.maxRegisters())));
        } else if (session.worker().isGone()) {
            // Not the worker: the calls that it failed may still be asking why it ended.
            session.segments().close();
            Worker gone = session.worker();
            session = new Session(
                    endpoint.connect(socket -> gone.replace(socket, settings.device(), settings.maxRegisters())));
        }
        return session;
    }

    private synchronized void disconnect() {
        closed = true;
        lastReports.close();
        if (session != null) {
            session.close();
        }
        endpoint.close();
    }
}
