package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.assertWhollyOnDevice;
import static conformance.harness.Conformance.onEachDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gpujit.Deopt;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Loops with a work item for each element of a list. */
class ListTest {
    private static class Counters {
        private byte tiny;
        private short small;
        private int whole;
        private long wide;

        Counters(int seed) {
            int near = seed / 2;
            boolean high = seed % 2 == 0;
            tiny = (byte) (high ? Byte.MAX_VALUE - near : Byte.MIN_VALUE + near);
            small = (short) (high ? Short.MAX_VALUE - near : Short.MIN_VALUE + near);
            whole = high ? Integer.MAX_VALUE - near : Integer.MIN_VALUE + near;
            wide = high ? Long.MAX_VALUE - near : Long.MIN_VALUE + near;
        }

        void shift() {
            tiny >>>= 3;
            small <<= 5;
            whole >>= tiny;
            wide >>>= small;
        }

        void divide() {
            small++;
            whole /= tiny & 15;
        }

        @Override
        public String toString() {
            return tiny + " " + small + " " + whole + " " + wide;
        }
    }

    private static final class Reversed extends Counters {
        Reversed(int seed) {
            super(seed);
        }

        @Override
        void shift() {
            super.shift();
            ((Counters) this).wide = Long.reverse(((Counters) this).wide);
        }
    }

    private static List<Counters> counters(boolean mixed) {
        return IntStream.range(0, N).mapToObj(i -> mixed && i % 3 == 0 ? new Reversed(i) : new Counters(i)).toList();
    }

    @Test
    void eachObjectShiftsItsOwnFields() {
        assertShifts(false);
    }

    @Test
    void aMethodReferenceSelectsEachElementsMethod() {
        assertShifts(true);
    }

    private static void assertShifts(boolean mixed) {
        List<Counters> expected = counters(mixed);
        expected.forEach(Counters::shift);
        onEachDevice(gpu -> {
            List<Counters> actual = new LinkedList<>(counters(mixed));
            assertWhollyOnDevice(N, gpu.forEach(actual, Counters::shift));
            assertEquals(expected.toString(), actual.toString());
        });
    }

    @Test
    void boxesAreUnboxedForALambdaThatCaptures() {
        List<Integer> indexes = IntStream.range(0, N).map(i -> N - 1 - i).boxed().toList();
        onEachDevice(gpu -> {
            long[] squares = new long[N];
            assertWhollyOnDevice(N, gpu.forEach(indexes, index -> squares[index] = (long) index * index));
            assertArrayEquals(IntStream.range(0, N).mapToLong(i -> (long) i * i).toArray(), squares);
        });
    }

    @Test
    void elementsMayBeArrays() {
        onEachDevice(gpu -> {
            List<int[]> rows = IntStream.range(0, N).mapToObj(i -> new int[1 + i % 5]).toList();
            assertWhollyOnDevice(N, gpu.forEach(rows, row -> row[row.length - 1] = row.length));
            rows.forEach(row -> assertEquals(row.length, IntStream.of(row).sum()));
        });
    }

    @Test
    void failuresResumeInTheElementsMethod() {
        List<Counters> expected = counters(false);
        List<Long> failing = new ArrayList<>();
        for (int i = 0; i < N; i++) {
            try {
                expected.get(i).divide();
            } catch (ArithmeticException zero) {
                failing.add((long) i);
            }
        }
        onEachDevice(gpu -> {
            List<Counters> actual = counters(false);
            Throwable thrown = assertThrows(ArithmeticException.class, () -> gpu.forEach(actual, Counters::divide));
            assertEquals("divide", thrown.getStackTrace()[0].getMethodName());
            assertEquals(expected.toString(), actual.toString());
            List<Deopt> deopts = gpu.lastReport().deopts();
            assertEquals(failing, deopts.stream().map(Deopt::workItem).toList());
            assertEquals(List.of(thrown.getStackTrace()[0].toString()),
                    deopts.get(0).trace().stream().map(Object::toString).toList());
            assertEquals(List.of("divide"), deopts.get(0).frames().stream().map(Deopt.Frame::methodName).toList());
        });
    }

    @Test
    void aNullElementFailsAlone() {
        List<Counters> expected = new ArrayList<>(counters(false));
        expected.forEach(Counters::shift);
        expected.set(17, null);
        onEachDevice(gpu -> {
            List<Counters> actual = new ArrayList<>(counters(false));
            actual.set(17, null);
            assertThrows(NullPointerException.class, () -> gpu.forEach(actual, Counters::shift));
            assertEquals(N - 1, gpu.lastReport().finishedOnDevice());
            assertEquals(expected.toString(), actual.toString());
        });
    }
}
