package conformance.generator;

import static conformance.harness.Conformance.check;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import conformance.harness.Deopts;
import conformance.harness.Javac;
import conformance.harness.Part;
import conformance.harness.Setup;
import gpujit.Kernel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Checks {@code -Dconformance.count} random kernels, whose seeds rise from {@code -Dconformance.seed}. */
@Tag(Part.TAG)
class GeneratedKernelTest {
    private static final long FIRST_SEED = Long.getLong("conformance.seed", 1);
    private static final int COUNT = Integer.getInteger("conformance.count", 200);
    private static final int BATCH = 200;

    @TestFactory
    Stream<DynamicTest> generatedKernels(@TempDir Path folder) {
        long end = FIRST_SEED + COUNT;
        return LongStream.iterate(FIRST_SEED, start -> start < end, start -> start + BATCH).boxed()
                .flatMap(start -> batch(start, Math.min(start + BATCH, end), folder));
    }

    @Test
    void aSeedFixesItsKernel() {
        assertEquals(KernelGenerator.source(7), KernelGenerator.source(7));
        assertNotEquals(KernelGenerator.source(7).lines().count(), KernelGenerator.source(8).lines().count());
    }

    private static Stream<DynamicTest> batch(long start, long end, Path folder) {
        List<Long> seeds = LongStream.range(start, end).filter(Part::includes).boxed().toList();
        ClassLoader loader = Javac.compile(
                seeds.stream().collect(Collectors.toMap(KernelGenerator::className, KernelGenerator::source)), folder);
        return seeds.stream().map(seed -> dynamicTest("seed " + seed, () -> run(seed, loader)));
    }

    private static void run(long seed, ClassLoader loader) throws ReflectiveOperationException {
        Setup<?> setup = (Setup<?>) loader.loadClass(KernelGenerator.className(seed)).getConstructor().newInstance();
        try {
            check(Program.ITEMS, Deopts.FAILURES_IF_ANY, in -> (Kernel) setup.build(in));
        } catch (AssertionError | RuntimeException failure) {
            String source = KernelGenerator.source(seed);
            System.out.println(source);
            throw new AssertionError("-Dconformance.seed=" + seed + " -Dconformance.count=1 (" + source.lines().count()
                    + " lines, printed in the output): " + failure.getMessage(), failure);
        }
    }
}
