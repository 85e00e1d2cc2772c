package conformance.generator;

import static conformance.harness.Scenario.checkCalls;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import conformance.harness.Part;
import conformance.harness.Scenario;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Checks {@code -Dconformance.count} generated kernels, whose seeds rise from {@code -Dconformance.seed}. */
@Tag(Part.TAG)
class GeneratedKernelTest {
    private static final long FIRST_SEED = Long.getLong("conformance.seed", 1);
    private static final int COUNT = Integer.getInteger("conformance.count", 250);
    private static final int BATCH = 250;

    @TestFactory
    Stream<DynamicTest> generatedKernels(@TempDir Path folder) {
        long end = FIRST_SEED + COUNT;
        return LongStream.iterate(FIRST_SEED, start -> start < end, start -> start + BATCH).boxed()
                .flatMap(start -> batch(start, Math.min(start + BATCH, end), folder));
    }

    private static Stream<DynamicTest> batch(long start, long end, Path folder) {
        List<Specimen> specimens = LongStream.range(start, end).filter(Part::includes).mapToObj(Specimen::of).toList();
        List<Scenario> scenarios = Specimen.load(specimens, folder);
        return IntStream.range(0, specimens.size()).mapToObj(place -> dynamicTest(specimens.get(place).name(),
                () -> run(specimens.get(place), scenarios.get(place))));
    }

    private static void run(Specimen specimen, Scenario scenario) {
        try {
            checkCalls(scenario);
        } catch (AssertionError | RuntimeException failure) {
            System.out.println(specimen.text());
            throw new AssertionError(specimen.name() + ", which is printed in the output, and which "
                    + "tests/fuzz/kernels.sh --seed " + specimen.seed() + " can shrink: " + failure.getMessage(),
                    failure);
        }
    }
}
