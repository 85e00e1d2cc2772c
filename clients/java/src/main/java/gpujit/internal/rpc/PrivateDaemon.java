package gpujit.internal.rpc;

import gpujit.GpuException;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A {@code gpujitd} from {@code PATH}, in a folder of its own. It ends with its standard input, so with this JVM. */
public final class PrivateDaemon implements AutoCloseable {
    private static final String READY = "ready";
    private static final int START_SECONDS = 60;
    private static final int STOP_SECONDS = 5;

    private final Path folder;
    private final Process process;
    private final Thread cleanUpAtExit = new Thread(this::deleteFolder, "gpujit-clean-up");

    private PrivateDaemon(Path folder) {
        this.folder = folder;
        try {
            process = new ProcessBuilder("gpujitd", "--socket", socket().toString(), "--exit-with-stdin")
                    .redirectErrorStream(true).start();
        } catch (IOException cause) {
            deleteFolder();
            throw new GpuException("no gpujitd is running and none could be started. Put gpujitd on PATH, or set "
                    + "GPUJIT_SOCKET to a running one's socket. " + cause.getMessage(), cause);
        }
    }

    /** Returns once the daemon is listening. */
    public static PrivateDaemon start() {
        PrivateDaemon daemon;
        try {
            daemon = new PrivateDaemon(Files.createTempDirectory("gpujit-"));
        } catch (IOException cause) {
            throw new GpuException("cannot create a folder for gpujitd's socket: " + cause, cause);
        }
        whileNotExiting(() -> Runtime.getRuntime().addShutdownHook(daemon.cleanUpAtExit));
        String outcome = daemon.awaitStart();
        if (!outcome.equals(READY)) {
            daemon.close();
            throw new GpuException("gpujitd did not start: " + outcome);
        }
        return daemon;
    }

    /** Returns where the daemon listens. */
    public Path socket() {
        return folder.resolve("gpujit.sock");
    }

    /** Returns whether the daemon is still running. */
    public boolean isAlive() {
        return process.isAlive();
    }

    /** Ends the daemon and removes its folder. */
    @Override
    public void close() {
        try {
            process.getOutputStream().close();
            awaitEnd(STOP_SECONDS);
        } catch (IOException brokenPipe) {
            // The daemon has ended already.
        }
        process.destroy();
        deleteFolder();
        whileNotExiting(() -> Runtime.getRuntime().removeShutdownHook(cleanUpAtExit));
    }

    void awaitEnd(int seconds) {
        try {
            process.waitFor(seconds, TimeUnit.SECONDS);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns {@link #READY}, or else what went wrong. */
    private String awaitStart() {
        CompletableFuture<String> outcome = new CompletableFuture<>();
        Thread listener = new Thread(() -> listen(outcome), "gpujitd-output");
        listener.setDaemon(true);
        listener.start();
        String silent = "it was not ready after " + START_SECONDS + " seconds";
        return outcome.completeOnTimeout(silent, START_SECONDS, TimeUnit.SECONDS).join();
    }

    /** Reads to the end, because a full pipe would stall the daemon. */
    private void listen(CompletableFuture<String> outcome) {
        StringJoiner complaint = new StringJoiner("\n").setEmptyValue("it ended without a word");
        try (BufferedReader output = process.inputReader()) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.equals(READY)) {
                    outcome.complete(READY);
                } else if (!outcome.isDone()) {
                    complaint.add(line);
                }
            }
        } catch (IOException cause) {
            complaint.add(cause.toString());
        }
        outcome.complete(complaint.toString());
    }

    /** The daemon may be removing its own files at the same time, so a failure to delete one means nothing. */
    private void deleteFolder() {
        File[] files = folder.toFile().listFiles();
        for (File file : files == null ? new File[0] : files) {
            file.delete();
        }
        folder.toFile().delete();
    }

    private static void whileNotExiting(Runnable changeHooks) {
        try {
            changeHooks.run();
        } catch (IllegalStateException exiting) {
            // An application's own shutdown hook is using gpujit, and it is too late to add or remove ours.
        }
    }
}
