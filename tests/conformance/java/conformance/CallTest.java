package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Conformance.connection;
import static conformance.harness.Deopts.FAILURES;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import conformance.harness.Deopts;
import conformance.harness.Mode;
import gpujit.Gpu;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Static calls, of our own methods and the JDK's. */
class CallTest {
    private interface Scaling {
        static float halve(float value) {
            return value / 2;
        }
    }

    private static class Base {
        static int inherited(int value) {
            return value * 3;
        }
    }

    private static final class Derived extends Base {
    }

    private static final class BrokenAndCaught {
        static final int LIMIT = Integer.parseInt("broken");

        static int identity(int value) {
            return value;
        }
    }

    private static final class BrokenAndUncaught {
        static final int LIMIT = Integer.parseInt("broken");

        static int identity(int value) {
            return value;
        }
    }

    @Test
    void staticMethodsOfOtherClasses() {
        check(in -> {
            float[] out = in.floats(N);
            return i -> out[i] = Scaling.halve(Derived.inherited(i));
        });
    }

    @Test
    void parametersAndResultsOfEveryType() {
        check(in -> {
            long[] values = in.longs(N);
            double[] out = in.doubles(N);
            return i -> out[i] = blend(isOdd(i), low(values[i]), (char) i, (short) -i, i, values[i], i / 3f, 0.25);
        });
    }

    @Test
    void oneHelperWithUniformAndVaryingArguments() {
        check(in -> {
            int[] out = in.ints(N);
            int captured = 360;
            return i -> out[i] = divisor(captured, 84) + 1000 * divisor(i, captured) + divisor(divisor(i, 64), i + 6);
        });
    }

    @Test
    void exactArithmeticThatOverflows() {
        check(FAILURES, in -> {
            long[] left = in.longs(N);
            int[] right = in.ints(N);
            Throwable[] caught = in.caught();
            return i -> {
                try {
                    left[i] = exactly(i % 8, left[i], right[i]++);
                } catch (ArithmeticException e) {
                    caught[i] = e;
                }
            };
        });
    }

    @Test
    void flooredDivisionByZero() {
        check(FAILURES, in -> {
            int[] out = in.ints(N);
            return i -> out[i] = Math.floorMod(out[i]++, i % 9 - 4);
        });
    }

    @Test
    void aClassWhoseInitializerFails() {
        check(Deopts.where("call", i -> i % 100 == 9), in -> {
            int[] out = in.ints(N);
            return i -> {
                out[i]++;
                try {
                    out[i] += i % 100 == 9 ? BrokenAndCaught.identity(i) : 5;
                } catch (LinkageError e) {
                    out[i] = -out[i];
                }
            };
        });
    }

    /** An initializer fails once for a whole JVM, so this cannot be run a second time to compare. */
    @Test
    void theItemThatUsesABrokenClassGetsTheError() {
        Gpu gpu = connection(Mode.PLAIN);
        int[] out = new int[N];
        assertThrows(LinkageError.class,
                () -> gpu.forEach(N, i -> out[i] = i == 9 ? BrokenAndUncaught.identity(i) : 1));
        assertArrayEquals(IntStream.range(0, N).map(i -> i == 9 ? 0 : 1).toArray(), out);
        assertEquals(N - 1, gpu.lastReport().finishedOnDevice());
    }

    private static boolean isOdd(int value) {
        return (value & 1) == 1;
    }

    private static byte low(long value) {
        return (byte) value;
    }

    private static double blend(boolean z, byte b, char c, short s, int i, long l, float f, double d) {
        l >>= 40;
        return z ? b + c * 2 + s * 3 + f : i + l * d;
    }

    private static int divisor(int a, int b) {
        while (b != 0) {
            int rest = a % b;
            a = b;
            b = rest;
        }
        return a;
    }

    private static long exactly(int operation, long left, int right) {
        return switch (operation) {
            case 0 -> Math.addExact((int) left, right);
            case 1 -> Math.subtractExact((int) left, right);
            case 2 -> Math.multiplyExact((int) left, right);
            case 3 -> Math.addExact(left, (long) right << 32);
            case 4 -> Math.subtractExact(left, (long) right << 32);
            case 5 -> Math.multiplyExact(left, (long) right);
            case 6 -> Math.negateExact(right);
            default -> Math.toIntExact(left);
        };
    }
}
