package gpujit.internal.rpc;

import gpujit.GpuException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** The daemon's process that serves this client. Once it has gone, every request fails with the reason why. */
public final class Worker implements AutoCloseable {
    private static final int PROTOCOL_VERSION = 1;
    /** Long enough for a busy daemon to start a worker and open a GPU. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Path socket;
    private final Connection connection;
    private final Reply greeting;
    private final String device;
    private final int inlineBytes;
    private String whyGone;

    private Worker(Path socket, Connection connection, Reply greeting) {
        this.socket = socket;
        this.connection = connection;
        this.greeting = greeting;
        this.device = greeting.get("device").asText();
        this.inlineBytes = greeting.get("inline_bytes").asInt();
    }

    /** Connects. A null device is the daemon's default, and 0 registers are all of them. */
    public static Worker connect(Path socket, String device, int maxRegisters) {
        Map<String, Object> params = new HashMap<>(Map.of("version", PROTOCOL_VERSION));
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
            throw new GpuException("cannot connect to gpujitd at " + socket + ": " + cause.getMessage(), cause);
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
        if (whyGone == null) {
            whyGone = "the Gpu was closed";
        }
        connection.close(new IOException(whyGone));
    }

    private Response exchange(String method, Map<String, ?> params, boolean cancellable) {
        try {
            return connection.exchange(method, params, cancellable);
        } catch (IOException cause) {
            throw new GpuException(explainLoss(cause), cause);
        }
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
