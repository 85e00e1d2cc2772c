package gpujit.internal.rpc;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where the daemon is: at a given socket, else at the system's, else a private one. Not thread-safe. */
public final class Endpoint implements AutoCloseable {
    private static final Path SYSTEM_SOCKET = Path.of("/run/gpujit/gpujit.sock");

    private final Path sharedSocket;
    private PrivateDaemon privateDaemon;

    /** Takes the socket that the user named, or null. */
    public Endpoint(Path named) {
        sharedSocket = named == null && Files.exists(SYSTEM_SOCKET) ? SYSTEM_SOCKET : named;
    }

    /** Returns the socket, first starting a private daemon if one is needed and none is alive. */
    public Path socket() {
        if (sharedSocket != null) {
            return sharedSocket;
        }
        if (privateDaemon == null || !privateDaemon.isAlive()) {
            close();
            privateDaemon = PrivateDaemon.start();
        }
        return privateDaemon.socket();
    }

    @Override
    public void close() {
        if (privateDaemon != null) {
            privateDaemon.close();
            privateDaemon = null;
        }
    }
}
