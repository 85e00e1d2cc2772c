package conformance.harness;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Deopts.FAILURES;
import static conformance.harness.Deopts.NONE;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import gpujit.Kernel;
import java.util.Iterator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Plants each kind of difference between the device and the JVM, and sees the harness catch it. */
class HarnessTest {
    private static <T> Iterator<T> deviceThenJvm(T onDevice, T onJvm) {
        return Stream.concat(Device.forCase(Mode.PLAIN).stream().map(device -> onDevice), Stream.of(onJvm)).iterator();
    }

    private static void assertCaught(String complaint, Executable check) {
        String message = assertThrows(AssertionError.class, check).getMessage();
        assertTrue(message.contains(complaint), message);
    }

    private static Setup<Kernel> storingLast(Iterator<Integer> floatBits) {
        return in -> {
            float[] out = in.floats(N);
            int bits = floatBits.next();
            return i -> out[i] = i == N - 1 ? Float.intBitsToFloat(bits) : i;
        };
    }

    private static Setup<Kernel> readingFrom(Iterator<Integer> offsets) {
        return in -> {
            int[] values = in.ints(N);
            int[] out = in.ints(N);
            int offset = offsets.next();
            return i -> out[i] = values[i < N - 2 ? i : i + offset];
        };
    }

    @Test
    void aSignOfZero() {
        assertCaught("element " + (N - 1), () -> check(storingLast(deviceThenJvm(0x80000000, 0))));
    }

    @Test
    void butNotThePayloadOfNaN() {
        check(storingLast(deviceThenJvm(0x7FC00001, 0xFFC00000)));
    }

    @Test
    void anExceptionOnOneSide() {
        assertCaught("on the JVM only", () -> check(FAILURES, readingFrom(deviceThenJvm(0, 2))));
        assertCaught("not on the JVM", () -> check(readingFrom(deviceThenJvm(2, 0))));
    }

    @Test
    void aMessage() {
        assertCaught("but was", () -> check(FAILURES, readingFrom(deviceThenJvm(2, 3))));
    }

    @Test
    void aMissingSuppressedException() {
        assertCaught("Suppressed 0", () -> check(FAILURES, readingFrom(deviceThenJvm(1, 2))));
    }

    @Test
    void aSourceLine() {
        assumeTrue(new Throwable().getStackTrace()[0].getLineNumber() > 0, "compiled without line numbers");
        Iterator<Boolean> sides = deviceThenJvm(true, false);
        assertCaught("HarnessTest.java:", () -> check(1, FAILURES, in -> {
            int[] empty = in.ints(0);
            boolean first = sides.next();
            return i -> {
                if (first) {
                    empty[i] = 1;
                }
                empty[i] = 1;
            };
        }));
    }

    @Test
    void aCaughtException() {
        Iterator<Integer> indexes = deviceThenJvm(1, 2);
        assertCaught("Caught by item 0", () -> check(1, FAILURES, in -> {
            Throwable[] caught = in.caught();
            int[] empty = in.ints(0);
            int index = indexes.next();
            return i -> {
                try {
                    empty[index] = 1;
                } catch (RuntimeException e) {
                    caught[i] = e;
                }
            };
        }));
    }

    @Test
    void helpFromTheJvm() {
        assertCaught("Finished on device", () -> check(NONE, readingFrom(deviceThenJvm(2, 2))));
    }

    @Test
    void theWrongItemsOrReason() {
        assertCaught("Deopts", () -> check(Deopts.where("bounds_check", i -> i < 2), readingFrom(deviceThenJvm(2, 2))));
        assertCaught("Deopts", () -> check(Deopts.where("call", i -> i >= N - 2), readingFrom(deviceThenJvm(2, 2))));
    }

    @Test
    void aCaseThatNeverFails() {
        assertCaught("has none", () -> check(FAILURES, readingFrom(deviceThenJvm(0, 0))));
    }

    @Test
    void aCaseThatNeverSpills() {
        assumeTrue(Mode.canForceSpills(Device.forCase(Mode.SPILLED).get(0).connection().forEach(1, i -> { })));
        assertCaught("should spill", () -> check(Mode.SPILLED, N, NONE, in -> i -> { }));
    }
}
