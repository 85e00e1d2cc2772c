import gpujit.Gpu;
import gpujit.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** Checks and times each contender on one workload, and prints each {@link Result} as it comes. */
public final class Trial {
    private final String name;
    private final Workload workload;
    private final long expectedSum;
    private final List<Object> expected;

    private Trial(String name) {
        this.name = name;
        this.workload = Workload.ALL.get(name).apply(new Random(1));
        this.expectedSum = workload.loop().onStream();
        this.expected = workload.takeOutputs();
    }

    /** Takes the workload's name. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Trial trial = new Trial(arguments[0]);
        // The stream goes first, so that the JVM compiles it before gpujit has touched any profile.
        trial.timeStream();
        trial.timeGpujit();
        String peers = System.getProperty("bench.peers");
        if (peers != null && Workload.STANDARD.contains(trial.name)) {
            trial.timePeers(Path.of(peers));
        }
    }

    static void requireOnDevice(Report report) {
        helpFromJvm(report).ifPresent(help -> {
            throw new AssertionError(help);
        });
    }

    private void timeStream() {
        print(Result.timed(Contender.STREAM, Timing.of(workload.loop()::onStream), ""));
        workload.check(expected, name + " on the stream");
    }

    private void timeGpujit() {
        try (Gpu gpu = Gpu.connect()) {
            call(gpu);
            workload.check(expected, name + " at its first call");

            Result copies = time(Contender.COPIES, gpu);
            workload.check(expected, name + " with copies");
            print(copies);

            Gpu.Resident resident = workload.keepOn(gpu);
            Result kept = time(Contender.KEPT, gpu);
            resident.close();
            workload.check(expected, name + " with arrays kept");
            print(kept);
        }
    }

    /** Time that the JVM spent is not the device's speed. */
    private Result time(Contender contender, Gpu gpu) {
        Timing timing = Timing.of(() -> call(gpu));
        return helpFromJvm(gpu.lastReport()).map(help -> Result.untimed(contender, help))
                .orElse(Result.timed(contender, timing, ""));
    }

    private void call(Gpu gpu) {
        if (workload.loop().on(gpu) != expectedSum) {
            throw new AssertionError("The sum of " + name + " differs from the JVM's");
        }
    }

    private static Optional<String> helpFromJvm(Report report) {
        if (report.fallbackReason() != null) {
            return Optional.of("ran on the JVM: " + report.fallbackReason());
        }
        return report.deopts().stream().findFirst()
                .map(first -> report.deoptCount() + " items finished on the JVM: " + first.reason());
    }

    private void timePeers(Path peers) throws IOException, InterruptedException {
        try (PeerFiles files = new PeerFiles(workload)) {
            for (Contender contender : Contender.values()) {
                if (contender.folder != null && Files.isDirectory(peers.resolve(contender.folder))) {
                    print(timePeer(contender, peers.resolve(contender.folder), files));
                }
            }
        }
    }

    /** A peer has a program for each of its variants, and gets the best of those that give the right result. */
    private Result timePeer(Contender peer, Path folder, PeerFiles files) throws IOException, InterruptedException {
        List<Result> variants = new ArrayList<>();
        try (Stream<Path> programs = Files.list(folder)) {
            for (Path program : programs.sorted().toList()) {
                variants.add(timeProgram(peer, program, files));
            }
        }
        Result best = variants.stream().min(Comparator.comparingDouble(
                variant -> variant.timing().map(Timing::median).orElse(Double.POSITIVE_INFINITY))).orElseThrow();
        return variants.size() == 1 && best.timing().isPresent() ? new Result(peer, best.timing(), "") : best;
    }

    private Result timeProgram(Contender peer, Path program, PeerFiles files) throws InterruptedException {
        try {
            int items = ((Loop.Each) workload.loop()).items();
            PeerFiles.Runs runs = files.run(List.of(program.toString()), name, items, Timing.RUNS).get(0);
            workload.check(expected, name + " by " + program);
            return Result.timed(peer, Timing.of(runs.millis(), Timing.WARM_UP_RUNS), runs.variant());
        } catch (AssertionError | IOException failure) {
            System.err.println(failure.getMessage());
            return Result.untimed(peer, failure instanceof AssertionError ? "wrong result" : "could not run it");
        }
    }

    private static void print(Result result) {
        System.out.println(result.line());
    }
}
