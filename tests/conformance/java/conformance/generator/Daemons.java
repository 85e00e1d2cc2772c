package conformance.generator;

import gpujit.Gpu;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A {@code gpujitd} for each set of stress modes, with the compiler's checks on. */
final class Daemons implements AutoCloseable {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(Long.getLong("conformance.timeoutSeconds", 120));

    private record Daemon(Process process, Path socket) {
    }

    private final Path folder;
    private final Map<List<String>, Daemon> running = new HashMap<>();

    Daemons(Path folder) {
        this.folder = folder;
    }

    /** The modes that each switch off one pass. */
    static List<String> switches() {
        try {
            return new ProcessBuilder("gpujitd", "--help").start().inputReader().lines().map(String::strip)
                    .filter(line -> line.startsWith("no_")).map(line -> line.split(" ")[0]).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The device's name may end in {@code @PROGRAM}, for another daemon than the one on {@code PATH}. */
    Gpu connect(String device, Stress stress) {
        String[] words = device.split("@", 2);
        String program = words.length > 1 ? words[1] : "gpujitd";
        Daemon daemon =
                running.computeIfAbsent(List.of(program, stress.modes()), key -> start(program, stress.modes()));
        Gpu.Builder builder = Gpu.builder().device(words[0]).timeout(TIME_LIMIT).socket(daemon.socket());
        return (stress.registers() > 0 ? builder.maxRegisters(stress.registers()) : builder).connect();
    }

    private Daemon start(String program, String modes) {
        Path socket = folder.resolve(running.size() + ".sock");
        ProcessBuilder builder = new ProcessBuilder(program, "--socket", socket.toString(), "--exit-with-stdin");
        builder.environment().putAll(Map.of("GPUJIT_CHECK", "1", "GPUJIT_STRESS", modes));
        try {
            Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
            if (!"ready".equals(process.inputReader().readLine())) {
                throw new IllegalStateException(program + " did not start");
            }
            return new Daemon(process, socket);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        for (Daemon daemon : running.values()) {
            try {
                daemon.process().getOutputStream().close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        running.values().forEach(daemon -> daemon.process().onExit().join());
    }
}
