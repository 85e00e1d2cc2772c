package conformance.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import conformance.harness.Conformance;
import conformance.harness.Mode;
import conformance.harness.Scenario;
import conformance.harness.Trial;
import gpujit.Gpu;
import gpujit.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.Type;

/** Generated kernels under the stress modes, which a {@link Campaign} does at length. It starts its own daemons. */
class StressTest {
    private static final int KERNELS = 11;

    @TempDir
    private static Path folder;
    private static String device;
    private static List<Scenario> scenarios;

    @BeforeAll
    static void prepare() {
        Assumptions.assumeTrue(System.getenv("GPUJIT_SOCKET") == null, "the daemon is not the suite's own");
        device = Conformance.connection(Mode.PLAIN).forEach(1, i -> { }).device();
        scenarios = Specimen.load(LongStream.range(0, 6 * KERNELS).mapToObj(Specimen::of).toList(), folder);
    }

    @TestFactory
    Stream<DynamicTest> resultsAreTheSameUnderEachMix() {
        return Stress.MIXES.stream().map(modes -> dynamicTest(modes, () -> {
            int first = Stress.MIXES.indexOf(modes) * KERNELS % scenarios.size();
            check(new Stress(modes, 0), scenarios.subList(first, first + KERNELS));
        }));
    }

    @TestFactory
    Stream<DynamicTest> eachSwitchChangesSomeCodeAndNoResult() {
        Assumptions.assumeTrue(device.equals("cpu"), "once is enough");
        Map<String, String> usual = new HashMap<>();
        return Daemons.switches().stream().map(modes -> dynamicTest(modes, () -> {
            Scenario changed = scenarios.stream().filter(scenario -> Stream.of("x86-avx2", "sm_80").anyMatch(
                    target -> !usual.computeIfAbsent(scenario + target, key -> listing(scenario, target, ""))
                            .equals(listing(scenario, target, modes))))
                    .findFirst().orElseThrow(() -> new AssertionError("No kernel's code depends on it"));
            check(new Stress(modes, 0), List.of(changed));
        }));
    }

    private static void check(Stress stress, List<Scenario> some) {
        long forced = 0;
        try (Daemons daemons = new Daemons(folder); Gpu gpu = daemons.connect(device, stress)) {
            for (Scenario scenario : some) {
                Trial trial = new Trial(scenario);
                List<Report> reports = stress.forcesDeopts() ? trial.checkResults(gpu) : trial.check(gpu);
                forced += trial.itemsWithoutFailure() - reports.stream().mapToLong(Report::finishedOnDevice).sum();
            }
        }
        assertTrue(forced > 5L * some.size() || !stress.forcesDeopts(), "Too few work items were made to leave");
    }

    /** The code of a scenario's lambda, or nothing if it is not from source. */
    private static String listing(Scenario scenario, String target, String modes) {
        Class<?> type = scenario.getClass();
        return Stream.of(type.getDeclaredMethods()).filter(method -> method.getName().startsWith("lambda$play"))
                .findFirst().map(method -> gpuctl(modes, "compile", "--class-path",
                        placeOf(type) + ":" + placeOf(Things.class), "--target", target, "--emit", "asm",
                        type.getName() + "." + method.getName() + Type.getMethodDescriptor(method))).orElse("");
    }

    private static Path placeOf(Class<?> type) {
        return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    private static String gpuctl(String modes, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of("gpuctl"), Stream.of(arguments)).toList());
        builder.environment().putAll(Map.of("GPUJIT_STRESS", modes, "GPUJIT_CHECK", "0"));
        try {
            Process process = builder.redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertEquals(0, process.onExit().join().exitValue(), output);
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
