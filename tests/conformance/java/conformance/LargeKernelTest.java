package conformance;

import static conformance.harness.Conformance.check;

import conformance.harness.Deopts;
import conformance.harness.Javac;
import conformance.harness.Setup;
import gpujit.Kernel;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kernels that outgrow the short forms of instructions: branch distances, frame offsets and record offsets. */
class LargeKernelTest {
    private static final int ITEMS = 150;
    private static final String SOURCE = """
            public class Large implements conformance.harness.Setup<gpujit.Kernel> {
                public gpujit.Kernel build(conformance.harness.Inputs in) {
                    long[] values = in.longs(1000);
                    long[] results = in.longs(%1$d);
                    int[] indexes = in.ints(%1$d, i -> i %% 7 == 3 ? -1 : i);
                    return i -> {
                        long sum = i;
                        %2$s
                        results[i] = sum;
                    };
                }
            }
            """;

    @TempDir
    private Path folder;

    @Test
    void aLoopOfHundredsOfKilobytes() throws ReflectiveOperationException {
        run("for (int round = 0; round < 1 + i % 2; round++) {"
                + lines(150, n -> "sum += values[i + " + n + "] / (sum >> 40 | 1);")
                + "sum += values[indexes[i]]; }");
    }

    @Test
    void sixHundredLongsLiveAtADeopt() throws ReflectiveOperationException {
        run(lines(600, n -> "long v" + n + " = sum = sum * 31 + " + n + ";")
                + "results[i] = 1; try { sum = values[indexes[i]]; } catch (RuntimeException e) { sum = 5; }"
                + lines(600, n -> "sum = sum * 33 ^ v" + n + ";"));
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n"));
    }

    private void run(String body) throws ReflectiveOperationException {
        ClassLoader loader = Javac.compile(Map.of("Large", SOURCE.formatted(ITEMS, body)), folder);
        Setup<?> setup = (Setup<?>) loader.loadClass("Large").getConstructor().newInstance();
        check(ITEMS, Deopts.where("bounds_check", i -> i % 7 == 3), in -> (Kernel) setup.build(in));
    }
}
