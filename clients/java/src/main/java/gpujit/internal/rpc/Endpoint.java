package gpujit.internal.rpc;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** Where the daemon is: at a given socket, else at the system's, else a private one. Not thread-safe. */
public final class Endpoint implements AutoCloseable {
    private static final Path SYSTEM_SOCKET = Path.of("/run/gpujit/gpujit.sock");
    private static final int DYING_SECONDS = 1;

    private final Path sharedSocket;
    private PrivateDaemon privateDaemon;

    /** Takes the socket that the user named, or null. */
    public Endpoint(Path named) {
        sharedSocket = named == null && Files.exists(SYSTEM_SOCKET) ? SYSTEM_SOCKET : named;
    }

    /**
     * Connects, and tries once more if that is cut off. A worker may have died as it waited for a client, and a private
     * daemon's socket closes a moment before its end is known.
     */
    public Worker connect(Function<Path, Worker> attempt) {
        try {
            return attempt.apply(socket());
        } catch (Unserved cutOff) {
            if (privateDaemon != null) {
                privateDaemon.awaitEnd(DYING_SECONDS);
            }
            return attempt.apply(socket());
        }
    }

    @Override
    public void close() {
        if (privateDaemon != null) {
            privateDaemon.close();
            privateDaemon = null;
        }
    }

    /** Returns the socket, first starting a private daemon if one is needed and none is alive. */
    private Path socket() {
        if (sharedSocket != null) {
            return sharedSocket;
        }
        if (privateDaemon == null || !privateDaemon.isAlive()) {
            close();
            privateDaemon = PrivateDaemon.start();
        }
        return privateDaemon.socket();
    }
}
