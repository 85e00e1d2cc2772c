package qualify;

import conformance.harness.Part;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the conformance suite, with a JVM for each class, or for each part of a large one. */
final class Suite {
    /** These check the harness and the library's sources, or start daemons of their own. */
    private static final String LEFT_OUT = ".*\\.(Accuracy|Harness|Scenario|Stress)Test";
    private static final int PARTS = 12;

    private record Job(String className, int part, int parts) {
        String simpleName() {
            return className.substring(className.lastIndexOf('.') + 1);
        }

        @Override
        public String toString() {
            return parts == 1 ? simpleName() : simpleName() + "-" + part;
        }
    }

    private record Result(Job job, Outcome.Verdict verdict, long passes, long failures) {
    }

    private final Options options;
    private final List<Job> jobs;

    /** Throws IllegalArgumentException if the options name a class that the suite lacks. */
    Suite(Options options) {
        this.options = options;
        TestPlan plan = LauncherFactory.create().discover(LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectPackage("conformance"))
                .filters(ClassNameFilter.excludeClassNamePatterns(LEFT_OUT)).build());
        // Every class gets a turn before any gets a second, in case the time runs out.
        List<Job> all = plan.getRoots().stream().flatMap(engine -> plan.getChildren(engine).stream())
                .flatMap(Suite::jobsOf).sorted(Comparator.comparing(Job::part).thenComparing(Job::className)).toList();
        List<String> names = all.stream().map(Job::simpleName).distinct().sorted().toList();
        for (String name : options.classes) {
            if (!names.contains(name)) {
                throw new IllegalArgumentException("there is no class " + name + ". Choose from " + names);
            }
        }
        jobs = all.stream().filter(job -> options.classes.isEmpty() || options.classes.contains(job.simpleName()))
                .toList();
    }

    private static Stream<Job> jobsOf(TestIdentifier type) {
        int parts = type.getTags().contains(TestTag.create(Part.TAG)) ? PARTS : 1;
        return IntStream.rangeClosed(1, parts).mapToObj(part -> new Job(type.getLegacyReportingName(), part, parts));
    }

    Outcome run(String device, Path logs, Instant deadline) throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newFixedThreadPool(options.jobs);
        List<Result> results = new ArrayList<>();
        for (Future<Result> result : threads.invokeAll(
                jobs.stream().<Callable<Result>>map(job -> () -> run(job, device, logs, deadline)).toList())) {
            results.add(result.get());
        }
        threads.shutdown();

        String text = results.stream().mapToLong(Result::passes).sum() + " passed";
        long failures = results.stream().mapToLong(Result::failures).sum();
        if (failures > 0) {
            text += ", " + failures + " FAILED";
        }
        List<String> unfinished = results.stream().filter(result -> result.verdict() == Outcome.Verdict.INCOMPLETE)
                .map(result -> result.job().toString()).toList();
        if (!unfinished.isEmpty()) {
            System.out.println("Left out for want of time, wholly or in part: " + String.join(" ", unfinished));
            text += ", out of time";
        }
        return new Outcome(failures > 0 ? Outcome.Verdict.FAILED
                : unfinished.isEmpty() ? Outcome.Verdict.PASSED : Outcome.Verdict.INCOMPLETE, text);
    }

    private Result run(Job job, String device, Path logs, Instant deadline) throws IOException, InterruptedException {
        Path log = logs.resolve(job + ".log");
        // The reasons for the first flags are with Maven's, in clients/java/pom.xml.
        Outcome outcome = Programs.run(Programs.java(device, List.of("-XX:-OmitStackTraceInFastThrow", "-Xmx6g",
                "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-ea",
                "-Dconformance.part=" + job.part() + "/" + job.parts(),
                "-Dconformance.scaleDown=" + options.scaleDown,
                "-Dconformance.library=" + Programs.BUNDLE.resolve("library"),
                "-Dconformance.scratch=" + Programs.SCRATCH, Cases.class.getName(), job.className())), log, deadline);
        List<String> lines = Programs.read(log).lines().toList();
        long passes = lines.stream().filter(line -> line.startsWith(Cases.PASSED)).count();
        // A JVM that crashed has named no case.
        long failures = Math.max(lines.stream().filter(line -> line.startsWith(Cases.FAILED)).count(),
                outcome.equals(Outcome.FAILED) ? 1 : 0);
        if (failures > 0) {
            System.out.println(failures + " FAILED: see " + log);
        }
        return new Result(job, outcome.verdict(), passes, failures);
    }
}
