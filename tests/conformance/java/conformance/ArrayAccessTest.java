package conformance;

import static conformance.harness.Conformance.check;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import conformance.harness.Javac;
import conformance.harness.Primitive;
import conformance.harness.Setup;
import gpujit.Kernel;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Loads and stores of every element type, in every pattern of addresses and active lanes. */
class ArrayAccessTest {
    /** {@code source} and {@code target} are long enough for any pattern, and {@code exact} has no room to spare. */
    private static final String TEMPLATE = """
            public final class %1$s implements conformance.harness.Setup<gpujit.Kernel> {
                static final int N = conformance.harness.Conformance.N;
                public gpujit.Kernel build(conformance.harness.Inputs in) {
                    %2$s[] source = in.%2$ss(4 * N), target = in.%2$ss(4 * N), exact = in.%2$ss(N);
                    %2$s value = source[5];
                    int[] order = in.permutation(N);
                    boolean[] chosen = in.booleans(N);
                    int three = 3;
                    return i -> { %3$s };
                }
            }
            """;

    private record Access(String name, String body) {
    }

    private static final List<Access> ANY_TYPE = List.of(
            new Access("UnitStride", "target[i] = source[i];"),
            new Access("Unaligned", "target[i + 1] = source[i + three];"),
            new Access("ToTheLastElement", "target[i] = exact[i]; exact[i] = source[i];"),
            new Access("ConstantStrides", "target[2 * i + 1] = source[3 * i + 2];"),
            new Access("CapturedStride", "target[three * i] = source[three * i + 1];"),
            new Access("Interleaved", "for (int k = 0; k < 3; k++) { target[3 * i + k] = source[4 * i + 2 - k]; }"),
            new Access("ReversedLoad", "target[i] = exact[N - 1 - i];"),
            new Access("ReversedStore", "exact[exact.length - 1 - i] = source[i];"),
            new Access("Gathered", "target[i] = exact[order[i]];"),
            new Access("Scattered", "exact[order[i]] = source[i];"),
            new Access("Repeated", "target[i] = source[i / 4]; exact[i] = source[i % 5];"),
            new Access("UniformLoad", "target[i] = source[three]; target[N + i] = exact[N - 1];"),
            new Access("CapturedValue", "exact[i] = value;"),
            new Access("UniformStoreByAll", "target[three] = value;"),
            new Access("UniformStoreByOne", "if (i == 501) { target[three] = source[i]; }"),
            new Access("UniformStoreByNone", "if (order[i] < 0) { target[three] = value; }"),
            new Access("Divergent", "if (chosen[i]) { exact[i] = source[i]; }"),
            new Access("DivergentNeighbours", "if (i % 2 == 0) { target[i] = source[i]; } else { exact[i] = value; }"),
            new Access("DivergentStrided", "if (chosen[i]) { target[2 * i] = source[3 * i]; }"),
            new Access("DivergentReversed", "if (chosen[i]) { target[N - 1 - i] = exact[N - 1 - i]; }"),
            new Access("DivergentScattered", "if (chosen[i]) { exact[order[i]] = source[order[i]]; }"),
            new Access("InactiveLanesOutOfRange", "if (i >= 5) { target[i - 5] = exact[i - 5]; }"
                    + " if (i < N - 70) { target[N + i] = exact[i + 70]; }"),
            new Access("InactiveLanesFarAway", "int at = chosen[i] ? i : Integer.MIN_VALUE + order[i] * 999_983;"
                    + " if (at >= 0) { target[at] = source[at]; }"),
            new Access("StoreThenLoad", "exact[i] = source[i]; target[i] = exact[i];"),
            new Access("DivergentStoreThenLoad", "target[i] = exact[i]; if (chosen[i]) { exact[i] = value; }"
                    + " target[N + i] = exact[i];"),
            new Access("StoreThatMayOverlap", "target[2 * i] = value; target[2 * i + (order[i] & 1)] = source[i];"
                    + " exact[i] = target[2 * i];"),
            new Access("ArrayPerItem", "(chosen[i] ? target : exact)[i] = source[i];"
                    + " target[N + i] = (i % 3 == 0 ? source : exact)[i];"));

    private static final List<Access> NUMBERS = List.of(
            new Access("Updated", "target[i] += source[i]; exact[i]++; target[N + i] = --exact[i];"),
            new Access("Widened", "chosen[i] = source[i] < 0 ^ source[order[i]] > 200 ^ source[three] * 2L > i;"));

    private static final List<Access> INTEGERS = List.of(new Access("Shifted",
            "target[i] <<= order[i] - 500; target[N + i] >>= order[i] - 500; exact[i] >>>= order[i] - 500L;"));

    @TestFactory
    Stream<DynamicTest> accesses(@TempDir Path folder) {
        Map<String, String> sources = new LinkedHashMap<>();
        for (Primitive type : Primitive.values()) {
            accessesOf(type).forEach(access -> {
                String name = type + access.name();
                sources.put(name, TEMPLATE.formatted(name, type, access.body()));
            });
        }
        ClassLoader loader = Javac.compile(sources, folder);
        return sources.keySet().stream().map(name -> dynamicTest(name, () -> run(loader.loadClass(name))));
    }

    private static Stream<Access> accessesOf(Primitive type) {
        return switch (type) {
            case BOOLEAN -> ANY_TYPE.stream();
            case FLOAT, DOUBLE -> Stream.of(ANY_TYPE, NUMBERS).flatMap(List::stream);
            default -> Stream.of(ANY_TYPE, NUMBERS, INTEGERS).flatMap(List::stream);
        };
    }

    private static void run(Class<?> compiled) throws ReflectiveOperationException {
        Setup<?> setup = (Setup<?>) compiled.getConstructor().newInstance();
        try {
            check(in -> (Kernel) setup.build(in));
        } catch (AssertionError | RuntimeException failure) {
            // Maven's summary shows a dynamic test's message, and not its name.
            throw new AssertionError(compiled.getName() + ": " + failure.getMessage(), failure);
        }
    }
}
