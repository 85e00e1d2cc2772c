package qualify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** Checks each GPU of a host in turn, within a time that they share, and prints a table. */
public final class Qualify {
    private static final int WRONG_USAGE = 2;
    /** For the script's work before this, and for the daemon to end. */
    private static final Duration RESERVE = Duration.ofSeconds(15);
    private static final long SHARED_MEMORY_GIB = 4;
    private static final String ROW = "%-9s%-11s%-13s%s%n";

    private final Options options;
    private final Instant deadline;
    private final Suite suite;
    private final Path logs;
    private final List<Outcome> outcomes = new ArrayList<>();
    private final StringBuilder table = new StringBuilder(ROW.formatted("DEVICE", "SELF-TEST", "BENCHMARKS", "SUITE"));

    private Qualify(Options options) throws IOException {
        this.options = options;
        this.deadline = Instant.now().plus(Duration.ofMinutes(options.minutes)).minus(RESERVE);
        this.suite = new Suite(options);
        this.logs = options.logs == null ? Files.createTempDirectory(Programs.SCRATCH.getParent(), "gpujit-logs.")
                : Files.createDirectories(options.logs);
    }

    /** See {@link Options#USAGE}. */
    public static void main(String[] arguments) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(
                new Thread(() -> ProcessHandle.current().children().forEach(Programs::kill)));
        try {
            Options options = new Options(arguments);
            if (options.help) {
                System.out.print(Options.USAGE);
                return;
            }
            System.exit(new Qualify(options).run().exitStatus);
        } catch (IllegalArgumentException wrong) {
            System.err.println("qualify: " + wrong.getMessage() + "\nTry qualify --help.");
            System.exit(WRONG_USAGE);
        } catch (IOException | ExecutionException failure) {
            // The file system's exceptions have only a path for a message.
            boolean isOurs = failure.getClass() == IOException.class;
            System.err.println("qualify: " + (isOurs ? failure.getMessage() : failure));
            System.exit(Outcome.Verdict.FAILED.exitStatus);
        }
    }

    private Outcome.Verdict run() throws IOException, InterruptedException, ExecutionException {
        Instant start = Instant.now();
        Daemon daemon = new Daemon(options.sanitize, logs);
        List<String> devices = listDevices(daemon);
        if (Path.of("/dev/shm").toFile().getUsableSpace() < SHARED_MEMORY_GIB << 30) {
            System.out.printf("/dev/shm has under %d GiB free, so the largest cases may fail.%n", SHARED_MEMORY_GIB);
        }
        Map<String, String> selfTests = daemon.selfTest(deadline);
        for (int at = 0; at < devices.size(); at++) {
            check(devices.get(at), selfTests.get(devices.get(at)), share(deadline, devices.size() - at));
        }

        boolean endedWell = daemon.stop();
        if (options.sanitize) {
            note("compute-sanitizer", endedWell && daemon.sanitizerFoundNothing());
        } else if (!endedWell) {
            note("The daemon", false);
        }
        Outcome.Verdict verdict = Collections.max(outcomes.stream().map(Outcome::verdict).toList());
        table.append("%n%s in %d s. The logs are in %s%n".formatted(verdict,
                Duration.between(start, Instant.now()).toSeconds(), logs));
        System.out.print("\n" + table);
        Files.writeString(logs.resolve("summary.log"), table);
        return verdict;
    }

    private List<String> listDevices(Daemon daemon) throws IOException, InterruptedException {
        String listing = daemon.ask("devices", deadline);
        System.out.print(listing);
        List<String> devices = listing.lines().skip(1).map(row -> row.split(" ")[0]).filter(options::wants).toList();
        if (devices.isEmpty()) {
            daemon.stop();
            throw new IOException(options.device != null ? "this host has no device " + options.device
                    : "found no AMD or NVIDIA GPU on this host. To check its processor, use --device cpu");
        }
        return devices;
    }

    private void check(String device, String selfTest, Instant end)
            throws IOException, InterruptedException, ExecutionException {
        System.out.printf("%n== %s: the self-test %s%n", device, selfTest.replaceFirst(" +", ": "));
        if (!selfTest.equals("passed")) {
            addRow(device, Outcome.FAILED, Outcome.NOT_RUN, Outcome.NOT_RUN);
            return;
        }
        Path folder = Files.createDirectories(logs.resolve(device.replace(':', '-')));
        // The benchmarks need the host to themselves. The suite gets all the time that they leave.
        Outcome benchmarks = options.benchmarks ? runBenchmarks(device, folder, share(end, options.suite ? 3 : 1))
                : Outcome.NOT_RUN;
        if (options.suite) {
            System.out.printf("%nRunning the suite, for at most %d s.%n",
                    Duration.between(Instant.now(), end).toSeconds());
        }
        addRow(device, Outcome.PASSED, benchmarks, options.suite ? suite.run(device, folder, end) : Outcome.NOT_RUN);
    }

    private Outcome runBenchmarks(String device, Path folder, Instant end) throws IOException, InterruptedException {
        Path log = folder.resolve("benchmarks.log");
        List<String> arguments = Stream.concat(Stream.of("-Dbench.cuda=" + Programs.BUNDLE.resolve("bin"), "Bench"),
                options.workloads.stream()).toList();
        Outcome outcome = Programs.run(Programs.java(device, arguments), log, end);
        System.out.println(Programs.read(log).stripTrailing());
        if (outcome.equals(Outcome.OUT_OF_TIME)) {
            System.out.println("Left out for want of time: the rest of the benchmarks");
        }
        return outcome;
    }

    private void addRow(String device, Outcome selfTest, Outcome benchmarks, Outcome cases) {
        outcomes.addAll(List.of(selfTest, benchmarks, cases));
        table.append(ROW.formatted(device, selfTest.text(), benchmarks.text(), cases.text()));
    }

    private void note(String subject, boolean passed) {
        Outcome outcome = passed ? Outcome.PASSED : Outcome.FAILED;
        outcomes.add(outcome);
        table.append(subject + " " + outcome.text() + "\n");
    }

    /** The end of the first of some equal shares of the time from now. */
    private static Instant share(Instant end, int shares) {
        Instant now = Instant.now();
        return now.plus(Duration.between(now, end).dividedBy(shares));
    }
}
