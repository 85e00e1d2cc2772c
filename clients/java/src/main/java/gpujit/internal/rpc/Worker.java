package gpujit.internal.rpc;

import gpujit.GpuException;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** The daemon's process that serves this client. Once it has gone, every request fails with the reason why. */
public final class Worker implements AutoCloseable {
    private static final int PROTOCOL_VERSION = 1;
    /** Long enough for a busy daemon to start a worker and open a GPU. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** For a daemon to come back after it was drained. systemd's socket needs none, since it holds callers. */
    private static final Duration RESTART_PATIENCE = Duration.ofSeconds(10);
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(50);

    /** A call's deopt records wait in the JVM's heap, so they must leave most of it free. */
    private static final long RECORD_BYTES = Math.min(1L << 30, Runtime.getRuntime().maxMemory() / 8);

    private final Path socket;
    private final Connection connection;
    private final Reply greeting;
    private final String device;
    private final int inlineBytes;
    private String whyGone;
    private boolean closed;
    private volatile long drainedAt;
    private volatile boolean drained;

    private Worker(Path socket, Connection connection, Reply greeting) {
        this.socket = socket;
        this.connection = connection;
        this.greeting = greeting;
        this.device = greeting.get("device").asText();
        this.inlineBytes = greeting.get("inline_bytes").asInt();
    }

    /** Connects. A null device is the daemon's default, and 0 registers are all of them. */
    public static Worker connect(Path socket, String device, int maxRegisters) {
        Map<String, Object> params = new HashMap<>(Map.of("version", PROTOCOL_VERSION, "record_bytes", RECORD_BYTES));
        if (device != null) {
            params.put("device", device);
        }
        if (maxRegisters > 0) {
            params.put("max_registers", maxRegisters);
        }
        try {
            Connection connection = new Connection(socket);
            try {
                return new Worker(socket, connection, connection.greet("hello", params, PATIENCE).orThrow());
            } catch (GpuException refused) {
                connection.close(new IOException(refused));
                throw refused;
            }
        } catch (IOException cause) {
            String message = "cannot connect to gpujitd at " + socket + ": " + cause.getMessage();
            boolean isCutOff = cause instanceof EOFException || cause instanceof SocketException
                    || cause instanceof Connection.Unsent;
            throw isCutOff ? new Unserved(message, cause) : new GpuException(message, cause);
        }
    }

    /** Connects in the place of this worker. If it was drained, the daemon gets a little time to come back. */
    public Worker replace(Path newSocket, String wantedDevice, int maxRegisters) {
        while (true) {
            try {
                return connect(newSocket, wantedDevice, maxRegisters);
            } catch (GpuException absent) {
                if (!drained || System.nanoTime() - drainedAt > RESTART_PATIENCE.toNanos()
                        || Thread.currentThread().isInterrupted()) {
                    throw absent;
                }
                LockSupport.parkNanos(RETRY_INTERVAL.toNanos());
            }
        }
    }

    /** Returns the device's full name. */
    public String device() {
        return device;
    }

    /** Returns the most that an inline image may hold. */
    public int inlineBytes() {
        return inlineBytes;
    }

    /** Returns the worker's process id. */
    public long processId() {
        return greeting.get("worker_pid").asLong();
    }

    /** Returns whether the connection is known to have ended. */
    public boolean isGone() {
        return connection.isClosed();
    }

    /** Returns a request's result, or throws its error. */
    public Reply call(String method, Map<String, ?> params) {
        return request(method, params).orThrow();
    }

    /** Returns a request's response, which may be an error. An interrupt is kept for later. */
    public Response request(String method, Map<String, ?> params) {
        return exchange(method, params, false);
    }

    /** Makes a {@code run} request, which an interrupt cancels. */
    public Response run(Map<String, ?> params) {
        return exchange("run", params, true);
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (whyGone == null) {
            whyGone = "the Gpu was closed";
        }
        connection.close(new IOException(whyGone));
    }

    private Response exchange(String method, Map<String, ?> params, boolean cancellable) {
        try {
            Response response = connection.exchange(method, params, cancellable);
            if (response.failedWith(Connection.DRAINING)) {
                // No other worker is to be had until the calls that this one is finishing have ended.
                connection.awaitEnd();
                throw unservedForDrain(response.explanation(), null);
            }
            return response;
        } catch (Connection.Farewell farewell) {
            throw farewell.isDraining() ? unservedForDrain(farewell.getMessage(), farewell)
                    : new GpuException(farewell.getMessage(), farewell);
        } catch (IOException cause) {
            throw loss(cause);
        }
    }

    private synchronized GpuException unservedForDrain(String message, IOException cause) {
        if (!drained) {
            drainedAt = System.nanoTime();
            drained = true;
        }
        return closed ? new GpuException(whyGone, cause) : new Unserved(message, cause);
    }

    private synchronized GpuException loss(IOException cause) {
        String why = explainLoss(cause);
        return cause instanceof Connection.Unsent && !closed ? new Unserved(why, cause) : new GpuException(why, cause);
    }

    /** All the threads whose requests were cut off share one inquiry. */
    private synchronized String explainLoss(IOException cause) {
        if (whyGone == null) {
            try {
                whyGone = "gpujitd's worker ended: " + askExitReason();
            } catch (GpuException | IOException unanswered) {
                whyGone = "lost gpujitd (" + cause.getMessage() + ") and could not ask why: " + unanswered.getMessage();
            }
        }
        return whyGone;
    }

    private String askExitReason() throws IOException {
        Connection inquiry = new Connection(socket);
        try {
            Map<String, Long> params = Map.of("client", greeting.get("client").asLong());
            return inquiry.greet("exit_reason", params, PATIENCE).orThrow().get("reason").asText();
        } finally {
            inquiry.close(new IOException("the inquiry is over"));
        }
    }
}
