package gpujit.internal.heap;

import gpujit.GpuException;
import gpujit.internal.rpc.Reply;
import gpujit.internal.rpc.Response;
import gpujit.internal.rpc.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * One worker's segments. Idle ones are kept for reuse, because the first touch of a page costs many copies of it, but
 * not for ever: a thread frees those that have lain unused for a while. It lives only while there are some to free.
 */
public final class SegmentPool implements AutoCloseable {
    private static final long SMALLEST_BYTES = 64 * 1024;
    /** The latest segment stays even if it is larger, or a loop of large calls would never reuse one. */
    private static final long IDLE_BYTES = 512L << 20;
    private static final int IDLE_SEGMENTS = 32;
    /** A small array must not take, and perhaps keep, the segment that the next large call will want. */
    private static final int MOST_WASTE = 4;
    /** This much may stay however long it is idle. */
    private static final long LASTING_BYTES = 4 << 20;
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(2);
    /** A program that comes back for what was freed pauses between its calls, and gets this many times as long. */
    private static final int PATIENCE_GROWTH = 4;

    private final Worker worker;
    /** The least recently used come first. */
    private final Deque<Segment> idle = new ArrayDeque<>();
    private long idleBytes;
    private long patienceNanos;
    private boolean hasReaper;
    private boolean hasReaped;

    /** Starts empty. */
    public SegmentPool(Worker worker) {
        this(worker, FIRST_PATIENCE);
    }

    SegmentPool(Worker worker, Duration patience) {
        this.worker = worker;
        this.patienceNanos = patience.toNanos();
    }

    synchronized long idleBytes() {
        return idleBytes;
    }

    Worker worker() {
        return worker;
    }

    /** Returns a segment of at least this size, with arbitrary contents. */
    public Segment take(long bytes) {
        Segment segment = takeIdle(bytes);
        return segment != null ? segment : create(roundUp(bytes));
    }

    /** Takes back a segment that the worker is no longer using. Never fails. */
    public void give(Segment segment) {
        synchronized (this) {
            segment.becomeIdle();
            idle.addLast(segment);
            idleBytes += segment.bytes();
        }
        if (worker.isGone()) {
            close();
        } else {
            evict(IDLE_SEGMENTS, Math.max(IDLE_BYTES, segment.bytes()));
            startReaperIfNeeded();
        }
    }

    /** Frees the idle segments. */
    @Override
    public void close() {
        evict(0, 0);
        synchronized (this) {
            notifyAll();
        }
    }

    private synchronized Segment takeIdle(long bytes) {
        long largest = MOST_WASTE * roundUp(bytes);
        Segment best = null;
        for (Segment segment : idle) {
            if (segment.bytes() >= bytes && segment.bytes() <= largest) {
                best = segment;
                largest = segment.bytes();
            }
        }
        if (best != null) {
            idle.removeLastOccurrence(best);
            idleBytes -= best.bytes();
        } else if (hasReaped) {
            hasReaped = false;
            patienceNanos *= PATIENCE_GROWTH;
        }
        return best;
    }

    /** Adds up to an eighth, so that calls of about one size share a segment. */
    private static long roundUp(long bytes) {
        long step = Math.max(SMALLEST_BYTES, Long.highestOneBit(bytes) / 8);
        return (bytes + step - 1) / step * step;
    }

    private Segment create(long bytes) {
        Response response = worker.request("segment.create", Map.of("bytes", bytes));
        if (response.failed()) {
            // The idle segments count towards whatever limit this met.
            evict(0, 0);
            response = worker.request("segment.create", Map.of("bytes", bytes));
        }
        Reply created = response.orThrow();
        long number = created.get("segment").asLong();
        Path path = Path.of(created.get("path").asText());
        Segment segment;
        try {
            segment = new Segment(number, path, created.get("offset").asLong(), created.get("bytes").asLong());
        } catch (IOException cause) {
            release(number);
            throw new GpuException("cannot map the memory that gpujitd shares at " + path + ": " + cause, cause);
        }
        try {
            worker.call("segment.opened", Map.of("segment", number));
        } catch (GpuException failure) {
            segment.discard();
            throw failure;
        }
        return segment;
    }

    private void evict(int segmentsToKeep, long bytesToKeep) {
        List<Segment> evicted = new ArrayList<>();
        synchronized (this) {
            while (idle.size() > segmentsToKeep || idleBytes > bytesToKeep) {
                idleBytes -= idle.getFirst().bytes();
                evicted.add(idle.removeFirst());
            }
        }
        for (Segment segment : evicted) {
            release(segment.number());
            segment.discard();
        }
    }

    private synchronized void startReaperIfNeeded() {
        if (!hasReaper && idleBytes > LASTING_BYTES) {
            try {
                Thread reaper = new Thread(null, this::reap, "gpujit-idle-memory", 0, false);
                reaper.setDaemon(true);
                reaper.start();
                hasReaper = true;
            } catch (OutOfMemoryError noThread) {
                // The call that is tidying up here has its results. The next one will try again.
            }
        }
    }

    private void reap() {
        for (Segment stale = awaitStale(); stale != null; stale = awaitStale()) {
            release(stale.number());
            stale.discard();
        }
    }

    /** Returns null, and the reaper must then end, once there is too little to free. */
    private synchronized Segment awaitStale() {
        try {
            while (idleBytes > LASTING_BYTES) {
                long left = idle.getFirst().idleSince() + patienceNanos - System.nanoTime();
                if (left <= 0) {
                    hasReaped = true;
                    idleBytes -= idle.getFirst().bytes();
                    return idle.removeFirst();
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException unwanted) {
            // The next segment to be given back starts another.
        }
        hasReaper = false;
        return null;
    }

    private void release(long number) {
        try {
            if (!worker.isGone()) {
                worker.request("segment.release", Map.of("segment", number));
            }
        } catch (GpuException gone) {
            // The segment went with its worker. The call that is tidying up here has its results, and must not fail.
        }
    }
}
