package gpujit.internal.agent;

import gpujit.internal.Client;
import gpujit.internal.Settings;
import gpujit.internal.support.Declined;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The agent's connection, made when a stream first seems worth it. A thread of its own does that, so a daemon that is
 * slow to answer holds up one stream, for a moment.
 */
final class Daemon {
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(Agent.isEager() ? 60 : 2);
    private static final long RETRY_INTERVAL = TimeUnit.SECONDS.toNanos(10);

    private static FutureTask<Client> connection;
    private static long begun;
    private static boolean hasFailed;

    private Daemon() {
    }

    /** Returns the client, which replaces its own worker from then on, or declines if there is none for now. */
    static Client client() throws Declined {
        FutureTask<Client> attempt;
        long deadline;
        synchronized (Daemon.class) {
            if (connection == null || hasFailed && System.nanoTime() - begun > RETRY_INTERVAL) {
                connect();
            }
            attempt = connection;
            deadline = begun + PATIENCE;
        }
        try {
            return attempt.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException failure) {
            synchronized (Daemon.class) {
                hasFailed |= attempt == connection;
            }
            throw new Declined(String.valueOf(failure.getCause().getMessage()));
        } catch (TimeoutException slow) {
            throw new Declined("gpujitd had not yet answered");
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new Declined(Offload.INTERRUPTED);
        }
    }

    private static void connect() {
        connection = new FutureTask<>(() -> new Client(new Settings(null, null, null, 0).withEnvironment()));
        begun = System.nanoTime();
        hasFailed = false;
        // It inherits nothing of the program's: no thread-locals, whose childValue would run, and no class loader.
        Thread thread = new Thread(null, connection, "gpujit-connect", 0, false);
        thread.setContextClassLoader(Daemon.class.getClassLoader());
        thread.setDaemon(true);
        thread.start();
    }
}
