package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Conformance.connection;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import conformance.harness.Deopts;
import conformance.harness.Mode;
import gpujit.Kernel;
import gpujit.Report;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** No valid kernel is refused: what the device cannot do, the JVM does, with no effect repeated. */
class UnsupportedCodeTest {
    private static native int unlinked(int value);

    @Test
    void callsIntoTheRestOfTheJdk() {
        check(Deopts.where("call", i -> i % 6 != 5), in -> {
            int[] out = in.ints(N);
            Map<Integer, String> names = new TreeMap<>(Map.of(1, "one"));
            Object text = "text";
            return i -> {
                out[i]++;
                switch (i % 6) {
                    case 0 -> out[i] += names.getOrDefault(i % 4, "other").length();
                    case 1 -> out[i] += ("item " + i).length();
                    case 2 -> out[i] += System.identityHashCode(text);
                    case 3 -> out[i] += String.class.getName().length();
                    case 4 -> out[i] += IntStream.range(0, i).map(k -> k * out[i]).sum();
                    default -> out[i] *= 3;
                }
            };
        });
    }

    @Test
    void newObjectsOfTheRestOfTheJdk() {
        check(Deopts.where("unsupported", i -> i % 3 != 2), in -> {
            int[] out = in.ints(N);
            return i -> {
                out[i]++;
                switch (i % 3) {
                    case 0 -> out[i] += new StringBuilder().append(out[i]).length();
                    case 1 -> out[i] += new Random(out[i]).nextInt();
                    default -> out[i] *= 3;
                }
            };
        });
    }

    @Test
    void aNativeMethod() {
        check(Deopts.where("call", i -> i % 100 == 0), in -> {
            int[] out = in.ints(N);
            return i -> {
                out[i]++;
                try {
                    out[i] += i % 100 == 0 ? unlinked(i) : 5;
                } catch (UnsatisfiedLinkError e) {
                    out[i] = -out[i];
                }
            };
        });
    }

    @Test
    void aKernelWithNoClassFileRunsOnTheJvmAndSaysWhy() {
        int[] visits = new int[N];
        Kernel proxy = (Kernel) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Kernel.class},
                (self, method, arguments) -> visits[(Integer) arguments[0]]++);
        Report report = connection(Mode.PLAIN).forEach(N, proxy);
        assertArrayEquals(IntStream.range(0, N).map(i -> 1).toArray(), visits);
        assertEquals("jvm", report.device());
        assertFalse(report.fallbackReason().isBlank());
        assertEquals(0, report.finishedOnDevice());
    }
}
