package conformance.generator;

import static conformance.harness.Scenario.checkCalls;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import conformance.generator.Things.Body;
import conformance.generator.Things.Item;
import conformance.harness.Deopts;
import conformance.harness.Javac;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Checks {@code -Dconformance.objectCount} random kernels, whose seeds rise from {@code -Dconformance.seed}. */
class GeneratedObjectKernelTest {
    private static final long FIRST_SEED = Long.getLong("conformance.seed", 1);
    private static final int COUNT = Integer.getInteger("conformance.objectCount", 20);
    private static final int ITEMS = 75;

    @TestFactory
    Stream<DynamicTest> generatedKernels(@TempDir Path folder) {
        List<Long> seeds = LongStream.range(FIRST_SEED, FIRST_SEED + COUNT).boxed().toList();
        ClassLoader loader = Javac.compile(seeds.stream()
                .collect(Collectors.toMap(ObjectKernelGenerator::className, ObjectKernelGenerator::source)), folder);
        return seeds.stream().map(seed -> dynamicTest("seed " + seed, () -> run(seed, loader)));
    }

    private static void run(long seed, ClassLoader loader) throws ReflectiveOperationException {
        Body body = (Body) loader.loadClass(ObjectKernelGenerator.className(seed)).getConstructor().newInstance();
        try {
            checkCalls((in, calls) -> {
                Item[] items = IntStream.range(0, ITEMS).mapToObj(Item::new).toArray(Item[]::new);
                calls.forEach(ITEMS, Deopts.where("call", i -> items[i].left), body.over(items));
            });
        } catch (AssertionError | RuntimeException failure) {
            System.out.println(ObjectKernelGenerator.source(seed));
            throw new AssertionError("-Dconformance.seed=" + seed + " -Dconformance.objectCount=1 (printed in the "
                    + "output): " + failure.getMessage(), failure);
        }
    }
}
