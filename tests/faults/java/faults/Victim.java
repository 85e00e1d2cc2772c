package faults;

import faults.Work.Outcome;
import gpujit.Gpu;
import gpujit.GpuException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** A client that carries on through whatever befalls the daemon, and remembers each setback. */
final class Victim implements AutoCloseable {
    private final Daemon daemon;
    private final List<String> setbacks = new ArrayList<>();
    private Gpu gpu;

    Victim(Daemon daemon) {
        this.daemon = daemon;
    }

    /** Starts the daemon and connects if need be, and does the work, if any. Returns whether all went well. */
    boolean attempt(Work work) throws Exception {
        if (!daemon.revive()) {
            setbacks.add("the daemon did not start: " + daemon.log().strip());
            return false;
        }
        try {
            gpu = gpu == null ? daemon.connect() : gpu;
        } catch (GpuException failure) {
            setbacks.add(failure.getMessage());
            return false;
        }
        Outcome outcome = work == null ? new Outcome(null, null) : work.check(gpu);
        if (!outcome.isClean()) {
            setbacks.add(outcome.toString());
        }
        if (outcome.fallback() != null) {
            disconnect(); // A client remembers that a kernel was declined.
        }
        return outcome.isClean();
    }

    /** Requires that the work goes well before there have been more setbacks than faults to blame them on. */
    void recover(Work work, LongSupplier faults) throws Exception {
        boolean hasRecovered;
        do {
            hasRecovered = attempt(work);
            Checks.require(setbacks.size() <= faults.getAsLong(),
                    () -> "more setbacks than the " + faults.getAsLong() + " faults: " + setbacks);
        } while (!hasRecovered);
    }

    List<String> setbacks() {
        return setbacks;
    }

    @Override
    public void close() {
        disconnect();
    }

    void disconnect() {
        if (gpu != null) {
            gpu.close();
            gpu = null;
        }
    }
}
