package qualify;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Starts the bundle's programs, where the script {@code qualify} has said that they are. */
final class Programs {
    static final Path BUNDLE = Path.of(System.getProperty("qualify.bundle"));
    /** Only this user can enter it, and the script removes it. */
    static final Path SCRATCH = Path.of(System.getProperty("java.io.tmpdir"));
    static final Path SOCKET = SCRATCH.resolve("socket");

    private Programs() {
    }

    /** Runs one of {@code bin}, under a command of the host's unless {@code wrapper} is empty. */
    static ProcessBuilder ours(List<String> wrapper, String name, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(wrapper));
        builder.command().addAll(List.of("env", "LD_LIBRARY_PATH=" + System.getProperty("qualify.libraries"),
                BUNDLE.resolve("bin").resolve(name).toString(), "--socket", SOCKET.toString()));
        builder.command().addAll(List.of(arguments));
        // The host's programs could not run with our glibc.
        builder.environment().put("LD_LIBRARY_PATH", System.getProperty("qualify.hostLibraries"));
        return builder;
    }

    /** A JVM whose kernels go to this device. */
    static ProcessBuilder java(String device, List<String> arguments) {
        ProcessBuilder builder = new ProcessBuilder(BUNDLE.resolve("java/bin/java").toString(), "-cp",
                System.getProperty("java.class.path"), "-Djava.io.tmpdir=" + SCRATCH);
        builder.command().addAll(arguments);
        builder.environment().put("GPUJIT_SOCKET", SOCKET.toString());
        builder.environment().put("GPUJIT_DEVICE", device);
        return builder;
    }

    /** Always leaves a log. At the deadline it kills the program, with those that it has started. */
    static Outcome run(ProcessBuilder program, Path log, Instant deadline) throws IOException, InterruptedException {
        if (Instant.now().isAfter(deadline)) {
            Files.writeString(log, "There was no time to start this.\n");
            return Outcome.OUT_OF_TIME;
        }
        Process process = program.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        if (!process.waitFor(Duration.between(Instant.now(), deadline).toMillis(), TimeUnit.MILLISECONDS)) {
            kill(process.toHandle());
            return Outcome.OUT_OF_TIME;
        }
        return process.exitValue() == 0 ? Outcome.PASSED : Outcome.FAILED;
    }

    static void kill(ProcessHandle process) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    /** A log may have been cut off in the middle of a character, which Files.readString refuses. */
    static String read(Path log) throws IOException {
        return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    }
}
