package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Conformance.connection;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import conformance.harness.Deopts;
import conformance.harness.Inputs;
import conformance.harness.Mode;
import gpujit.Kernel;
import gpujit.Report;
import java.lang.reflect.Proxy;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** No valid kernel is refused: what the device cannot do, the JVM does, with no effect repeated. */
class UnsupportedCodeTest {
    private static final Deopts EVERY_THIRD = Deopts.where("unsupported", i -> i % 3 == 0);
    private static final int[] SQUARES = {0, 1, 4, 9, 16};

    private final int bias = Integer.parseInt("41");

    private record Point(int x, long y) {
    }

    private static class Counter {
        protected final int[] visits;

        Counter(Inputs in) {
            visits = in.ints(N);
        }

        void visit(int i) {
            visits[i]++;
        }

        private void visitPrivately(int i) {
            visits[i] += 1000 / (i - 40);
        }
    }

    private static final class DoubleCounter extends Counter {
        DoubleCounter(Inputs in) {
            super(in);
        }

        @Override
        void visit(int i) {
            super.visit(i);
            visits[i] *= 2;
        }
    }

    @Test
    void allocation() {
        check(EVERY_THIRD, in -> {
            long[] out = in.longs(N);
            return i -> {
                out[i]++;
                switch (i % 9) {
                    case 0 -> out[i] += new Point(i, out[i]).y();
                    case 3 -> out[i] += new String[i].length;
                    case 6 -> out[i] += new int[2][i % 4 - 1].length;
                    default -> out[i] *= 3;
                }
            };
        });
    }

    @Test
    void staticFields() {
        check(EVERY_THIRD, in -> {
            int[] out = in.ints(N);
            return i -> out[i] = ++out[i] + (i % 3 == 0 ? SQUARES[i % 5] : 0);
        });
    }

    @Test
    void anInstanceLambdaWithAPrivateFieldAndMethod() {
        check(EVERY_THIRD, in -> {
            int[] out = in.ints(N);
            return i -> out[i] = ++out[i] + (i % 3 == 0 ? bias + biased(i) : 0);
        });
    }

    @Test
    void arraysOfReferences() {
        check(EVERY_THIRD, in -> {
            int[] direct = in.ints(N);
            int[][] rows = {direct, in.ints(N)};
            Object[] names = in.track(new String[N]);
            return i -> {
                direct[i]++;
                if (i % 3 == 0) {
                    rows[i % 2][i] += direct[i];
                    names[i] = i % 100 == 0 ? rows : "item " + i;
                }
            };
        });
    }

    @Test
    void monitors() {
        check(EVERY_THIRD, in -> {
            int[] out = in.ints(N);
            long[] total = in.longs(1);
            return i -> {
                out[i]++;
                if (i % 3 == 0) {
                    synchronized (total) {
                        total[0] += out[i] / (i % 100);
                    }
                }
            };
        });
    }

    @Test
    void constantsAndTypeTestsOfClasses() {
        check(EVERY_THIRD, in -> {
            int[] out = in.ints(N);
            Object text = "text";
            return i -> {
                out[i]++;
                switch (i % 12) {
                    case 0 -> out[i] += text == "text" ? 1 : 2;
                    case 3 -> out[i] += String.class.getName().length();
                    case 6 -> out[i] += text instanceof CharSequence ? 3 : 4;
                    case 9 -> out[i] += ((Number) text).intValue();
                    default -> out[i] *= 3;
                }
            };
        });
    }

    @Test
    void aReferenceToAPrivateMethod() {
        check(Deopts.all("unsupported"), in -> new Counter(in)::visitPrivately);
    }

    @Test
    void aReferenceToAnOverriddenMethod() {
        check(Deopts.all("call"), in -> {
            Counter counter = new DoubleCounter(in);
            return counter::visit;
        });
    }

    @Test
    void aReferenceToAStaticMethod() {
        check(Deopts.where("zero_divisor", i -> i == 77), in -> UnsupportedCodeTest::divideByDistance);
    }

    @Test
    void aKernelThatIsAClass() {
        check(EVERY_THIRD, in -> new Kernel() {
            private final int[] out = in.ints(N);

            @Override
            public void run(int i) {
                if (i % 3 == 0) {
                    out[i]++;
                }
            }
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

    private int biased(int value) {
        return value * bias;
    }

    private static int divideByDistance(int i) {
        return 1000 / (i - 77);
    }
}
