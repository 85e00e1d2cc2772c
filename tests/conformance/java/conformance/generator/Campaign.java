package conformance.generator;

import conformance.harness.Scenario;
import conformance.harness.Trial;
import gpujit.Gpu;
import gpujit.Report;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Compares many generated kernels with the JVM, on several devices and under each stress in turn. */
public final class Campaign {
    /** This many consecutive seeds share a stress and a connection. */
    private static final int TURN = 25;
    /** And this many a call of javac. */
    private static final int BATCH = 4 * TURN;
    private static final double LEAST_SHARE = 0.95;

    private final CampaignOptions options;
    private final Daemons daemons;
    private final List<String> switches = Daemons.switches();
    private final Map<String, Tally> tallies = new LinkedHashMap<>();

    /** The work items are those that throw nothing, in kernels whose guards were left alone. */
    private static final class Tally {
        private long kernels;
        private long mismatches;
        private long workItems;
        private long finishedOnDevice;

        double share() {
            return workItems == 0 ? 1 : (double) finishedOnDevice / workItems;
        }
    }

    private Campaign(CampaignOptions options, Daemons daemons) {
        this.options = options;
        this.daemons = daemons;
        options.counts.keySet().forEach(device -> tallies.put(device, new Tally()));
    }

    /** Exits with 1 after a mismatch, or if too few work items finished on a device. */
    public static void main(String[] arguments) throws IOException {
        CampaignOptions options = CampaignOptions.parseOrExit(arguments);
        Path scratch = Files.createTempDirectory("gpujit-campaign");
        boolean passed;
        try (Daemons daemons = new Daemons(scratch)) {
            Campaign campaign = new Campaign(options, daemons);
            campaign.run(scratch.resolve("classes"));
            passed = campaign.report();
        } finally {
            delete(scratch);
        }
        System.exit(passed ? 0 : 1);
    }

    private void run(Path classes) throws IOException {
        Instant deadline = Instant.now().plus(options.time);
        long count = options.largestCount();
        for (long done = 0; done < count && Instant.now().isBefore(deadline)
                && !tallies.values().stream().allMatch(this::hasSeenEnough); done += BATCH) {
            long first = options.seed + done;
            List<Specimen> specimens =
                    LongStream.range(first, first + Math.min(BATCH, count - done)).mapToObj(Specimen::of).toList();
            Files.createDirectory(classes);
            List<Scenario> scenarios = Specimen.load(specimens, classes);
            for (int start = 0; start < specimens.size(); start += TURN) {
                int end = Math.min(start + TURN, specimens.size());
                runTurn(specimens.subList(start, end), scenarios.subList(start, end), classes);
            }
            delete(classes);
            if ((done + BATCH) % (10 * BATCH) == 0) {
                System.out.printf("%,d kernels, %d mismatches%n", done + BATCH, mismatches());
            }
        }
    }

    private void runTurn(List<Specimen> specimens, List<Scenario> scenarios, Path classes) throws IOException {
        long first = specimens.get(0).seed();
        List<Trial> trials = scenarios.stream().map(Trial::new).toList();
        for (String device : options.counts.keySet()) {
            Tally tally = tallies.get(device);
            long wanted = options.counts.get(device);
            long count = Math.min(specimens.size(), wanted - tally.kernels);
            // A device with a smaller count keeps pace by sitting out turns, and then has each stress in its own time.
            boolean isDue = tally.kernels < (double) wanted / options.largestCount() * (first - options.seed + TURN);
            if (isDue && count > 0 && !hasSeenEnough(tally)) {
                Stress stress = options.override(Stress.atTurn((options.seed + tally.kernels) / TURN, switches));
                try (Gpu gpu = daemons.connect(device, stress)) {
                    for (int place = 0; place < count && !hasSeenEnough(tally); place++) {
                        Throwable failure = failureOf(trials.get(place), gpu, stress, tally);
                        if (failure != null) {
                            System.out.printf("MISMATCH with --seed %d %s %s=1%n", first + place, stress, device);
                            tell(specimens.get(place), failure, gpu, stress, classes);
                        }
                    }
                }
            }
        }
    }

    private boolean hasSeenEnough(Tally tally) {
        return tally.mismatches >= options.mostMismatches;
    }

    private long mismatches() {
        return tallies.values().stream().mapToLong(tally -> tally.mismatches).sum();
    }

    /** Null if the device agrees with the JVM. A crash or a hang of the worker is an exception too. */
    private static Throwable failureOf(Trial trial, Gpu gpu, Stress stress, Tally tally) {
        tally.kernels++;
        try {
            if (stress.forcesDeopts()) {
                trial.checkResults(gpu);
            } else {
                tally.finishedOnDevice += trial.check(gpu).stream().mapToLong(Report::finishedOnDevice).sum();
                tally.workItems += trial.itemsWithoutFailure();
            }
            return null;
        } catch (AssertionError | RuntimeException failure) {
            tally.mismatches++;
            return failure;
        }
    }

    private void tell(Specimen specimen, Throwable failure, Gpu gpu, Stress stress, Path classes) throws IOException {
        System.out.println("  " + summary(failure));
        Specimen smallest = !options.shrinks ? specimen : Shrinker.shrink(specimen,
                attempt -> failureOf(new Trial(attempt.load(classes)), gpu, stress, new Tally()) != null);
        Path file = Files.createDirectories(options.failures).resolve(specimen.fileName());
        Files.writeString(file, smallest.text());
        System.out.printf("  %s has %d lines, of %d%n", file, smallest.text().lines().count(),
                specimen.text().lines().count());
    }

    private static String summary(Throwable failure) {
        String whole = failure instanceof AssertionError ? failure.getMessage() : failure.toString();
        return String.join("\n  ", whole.lines().limit(4).toList());
    }

    private boolean report() {
        System.out.printf("%nFrom seed %d:%n%-8s %9s %11s %12s %10s%n", options.seed, "device", "kernels", "mismatches",
                "work items", "on device");
        tallies.forEach((device, tally) -> System.out.printf("%-8s %,9d %,11d %,12d %9.2f%%%n", device, tally.kernels,
                tally.mismatches, tally.workItems, 100 * tally.share()));
        System.out.println("Work items are those that throw nothing, in kernels whose guards were not forced to fail.");
        // A few kernels are no sample.
        List<String> lazy = tallies.keySet().stream()
                .filter(device -> tallies.get(device).kernels >= 2 * BATCH && tallies.get(device).share() < LEAST_SHARE)
                .toList();
        lazy.forEach(device -> System.out.printf("FAILED: under %.0f%% finished on %s%n", 100 * LEAST_SHARE, device));
        return mismatches() == 0 && lazy.isEmpty();
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
    }
}
