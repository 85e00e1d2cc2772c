package qualify;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A private gpujitd, which ends with this JVM. */
final class Daemon {
    private static final int SECONDS_TO_END = 5;

    private final Path logs;
    private final Path sanitizerLog;
    private final Process process;

    Daemon(boolean sanitize, Path logs) throws IOException {
        this.logs = logs;
        this.sanitizerLog = logs.resolve("sanitizer.log");
        Path log = logs.resolve("daemon.log");
        ProcessBuilder builder = sanitize ? Programs.ours(sanitizer(), "gpujitd-unconfined", "--exit-with-stdin")
                : Programs.ours(List.of(), "gpujitd", "--exit-with-stdin");
        builder.environment().put("GPUJIT_CHECK", "1");
        // Kernels that the driver remembers would make a second run unlike the first, and fill the user's home.
        builder.environment().put("CUDA_CACHE_DISABLE", "1");
        process = builder.redirectError(log.toFile()).start();
        if (process.inputReader().lines().noneMatch("ready"::equals)) {
            throw new IOException("the daemon did not start: " + Programs.read(log).strip());
        }
    }

    /** NVIDIA's licence does not let the bundle carry it. Some cases make the driver's calls fail on purpose. */
    private List<String> sanitizer() throws IOException {
        String folders = System.getenv().getOrDefault("PATH", "") + File.pathSeparator + "/usr/local/cuda/bin";
        Path program = Stream.of(folders.split(File.pathSeparator)).map(folder -> Path.of(folder, "compute-sanitizer"))
                .filter(Files::isExecutable).findFirst()
                .orElseThrow(() -> new IOException("there is no compute-sanitizer on PATH or in /usr/local/cuda/bin"));
        return List.of(program.toString(), "--tool", "memcheck", "--target-processes", "all", "--report-api-errors",
                "no", "--error-exitcode", "1", "--log-file", sanitizerLog.toString());
    }

    /** Returns the table that gpuctl prints. */
    String ask(String command, Instant deadline) throws IOException, InterruptedException {
        Path log = logs.resolve(command + ".log");
        Programs.run(Programs.ours(List.of(), "gpuctl", command), log, deadline);
        String table = Programs.read(log);
        if (!table.startsWith("DEVICE")) {
            throw new IOException("gpuctl " + command + " gave no table: " + table.strip());
        }
        return table;
    }

    /** Returns "passed", or else what is wrong, for each device. */
    Map<String, String> selfTest(Instant deadline) throws IOException, InterruptedException {
        return ask("selftest", deadline).lines().skip(1).map(row -> row.strip().split(" +", 2))
                .collect(Collectors.toMap(cells -> cells[0], cells -> cells[1].replaceAll("^passed\\b.*", "passed")));
    }

    /** Returns whether it lasted until now, and then ended well. */
    boolean stop() throws IOException, InterruptedException {
        boolean lasted = process.isAlive();
        process.getOutputStream().close();
        if (!process.waitFor(SECONDS_TO_END, TimeUnit.SECONDS)) {
            Programs.kill(process.toHandle());
            return false;
        }
        return lasted && process.exitValue() == 0;
    }

    boolean sanitizerFoundNothing() throws IOException {
        List<String> summaries = Programs.read(sanitizerLog).lines().filter(line -> line.contains("ERROR SUMMARY:"))
                .toList();
        return !summaries.isEmpty() && summaries.stream().allMatch(line -> line.endsWith(": 0 errors"));
    }
}
