package gpujit.internal.rpc;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/**
 * msgpack-RPC for any number of threads at once.
 *
 * <p>There is no reading thread, so a lone caller pays for no hand-off. One waiting caller reads, and wakes the others
 * as their responses come. When its own has come, it wakes one of the rest to take over.
 *
 * <p>No request is ever abandoned, because until its response the worker may still use the caller's shared memory. An
 * interrupt can only ask the daemon to answer sooner.
 */
final class Connection {
    static final String DRAINING = "draining";

    private static final int REQUEST = 0;
    private static final int RESPONSE = 1;
    private static final int NOTIFICATION = 2;

    private final MessageSocket socket;
    private final AtomicInteger nextId = new AtomicInteger();
    private final Map<Long, Waiter> waiters = new ConcurrentHashMap<>();
    private final AtomicBoolean reading = new AtomicBoolean();
    private final AtomicReference<IOException> failure = new AtomicReference<>();

    private static final class Waiter {
        private final Thread thread = Thread.currentThread();
        private volatile Response response;
    }

    /** The peer's own reason for ending the connection. */
    static final class Farewell extends IOException {
        private static final long serialVersionUID = 1;
        private final boolean draining;

        private Farewell(Response last) {
            super(last.explanation());
            draining = last.failedWith(DRAINING);
        }

        /** If so, the peer has answered every request that it acted on. */
        boolean isDraining() {
            return draining;
        }
    }

    /** The connection had ended before a request could be sent. The cause is how. */
    static final class Unsent extends IOException {
        private static final long serialVersionUID = 1;

        private Unsent(IOException ending) {
            super(ending.getMessage(), ending);
        }
    }

    Connection(Path path) throws IOException {
        socket = MessageSocket.open(path);
    }

    /** Makes the connection's only request so far, and gives up on a peer that stays silent. */
    Response greet(String method, Map<String, ?> params, Duration patience) throws IOException {
        return exchange(method, params, false, patience);
    }

    /** Waits for the response, interrupted or not. If {@code cancellable}, an interrupt sends {@code cancel}. */
    Response exchange(String method, Map<String, ?> params, boolean cancellable) throws IOException {
        return exchange(method, params, cancellable, Duration.ZERO);
    }

    private Response exchange(String method, Map<String, ?> params, boolean cancellable, Duration patience)
            throws IOException {
        long id = nextId.getAndIncrement() & Integer.MAX_VALUE;
        Waiter waiter = new Waiter();
        waiters.put(id, waiter);
        boolean interrupted = false;
        boolean sent = true;
        try {
            sent = send(List.of(REQUEST, id, method, List.of(params)));
            while (waiter.response == null) {
                if (Thread.interrupted() && !interrupted) {
                    interrupted = true;
                    if (cancellable) {
                        send(List.of(NOTIFICATION, "cancel", List.of(Map.of("request", id))));
                    }
                }
                readOrWait(waiter, patience);
            }
            return waiter.response;
        } catch (IOException cause) {
            close(cause);
            throw sent || failure.get() instanceof Farewell ? failure.get() : new Unsent(failure.get());
        } finally {
            waiters.remove(id);
            offerReading();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns once the connection has ended, or this thread is interrupted. */
    void awaitEnd() {
        long id = nextId.getAndIncrement() & Integer.MAX_VALUE;
        Waiter waiter = new Waiter();
        waiters.put(id, waiter);
        try {
            while (!waiter.thread.isInterrupted()) {
                readOrWait(waiter, Duration.ZERO);
            }
        } catch (IOException cause) {
            close(cause);
        } finally {
            waiters.remove(id);
            offerReading();
        }
    }

    boolean isClosed() {
        return failure.get() != null;
    }

    /** Fails every request in progress, and every later one, with the first cause given. */
    void close(IOException cause) {
        if (failure.compareAndSet(null, cause)) {
            try {
                socket.close();
            } catch (IOException alsoFailed) {
                cause.addSuppressed(alsoFailed);
            }
            waiters.values().forEach(waiter -> LockSupport.unpark(waiter.thread));
        }
    }

    /** A failure leaves the connection to be read to its end, since other answers and a reason may have come. */
    private boolean send(Object message) {
        try {
            socket.send(message);
            return true;
        } catch (IOException hungUp) {
            socket.endOutput();
            return false;
        }
    }

    /** May return early, as {@link LockSupport#park} may. */
    private void readOrWait(Waiter waiter, Duration patience) throws IOException {
        if (isClosed()) {
            throw failure.get();
        }
        if (!reading.compareAndSet(false, true)) {
            LockSupport.park(this);
            return;
        }
        try {
            // The last reader may have delivered this response just before it stopped.
            while (waiter.response == null && !waiter.thread.isInterrupted()) {
                if (socket.awaitMessage(patience.toMillis())) {
                    deliver(socket.receive());
                } else if (!patience.isZero() && !waiter.thread.isInterrupted()) {
                    throw new IOException("no answer came in " + patience.toSeconds() + " seconds");
                }
            }
        } catch (RuntimeException | Error thrown) {
            // The stream may have stopped within a message, say for want of memory, and cannot be taken up again.
            throw new IOException("a response could not be read: " + thrown, thrown);
        } finally {
            reading.set(false);
        }
    }

    private void offerReading() {
        if (!reading.get()) {
            for (Waiter waiter : waiters.values()) {
                if (waiter.response == null) {
                    LockSupport.unpark(waiter.thread);
                    return;
                }
            }
        }
    }

    private void deliver(Reply message) throws IOException {
        if (message.length() != 4 || message.get(0).asInt() != RESPONSE) {
            throw new IOException("the peer does not speak msgpack-RPC");
        }
        Response response = new Response(message.get(2), message.get(3));
        Waiter waiter = waiters.get(message.get(1).asLong());
        if (waiter == null) {
            throw response.failed() ? new Farewell(response) : new IOException("a response matched no request");
        }
        waiter.response = response;
        if (waiter.thread != Thread.currentThread()) {
            LockSupport.unpark(waiter.thread);
        }
    }
}
