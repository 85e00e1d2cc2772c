package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Deopts.FAILURES_IF_ANY;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An index that is consecutive in most groups of lanes must still be right in those where it is not. */
class ConsecutiveIndexTest {
    private static final int MAX = Integer.MAX_VALUE;
    private static final int MIN = Integer.MIN_VALUE;

    @ParameterizedTest
    @CsvSource({"-2, 0, 1002", "3, 100, 700", "-300, -50, 500", "0, 700, 100", "2147483000, 5, 900",
        "-2147483648, 5, 900", "0, -2147483648, 2147483647"})
    void clampsToBothEnds(int offset, int low, int high) {
        check(FAILURES_IF_ANY, in -> {
            int[] values = in.ints(N);
            int[] out = in.ints(N);
            return i -> out[i] = values[Math.min(Math.max(i + offset, low), high)]
                    - 3 * values[Math.max(Math.min(i + offset, high), low)];
        });
    }

    @ParameterizedTest
    @CsvSource({"1, 1003", "999, 200", "-150, 200", "-1, -200", "2147483200, 500", "-2147483648, 333", "7, 3"})
    void wrapsByRemainder(int offset, int width) {
        check(FAILURES_IF_ANY, in -> {
            short[] values = in.shorts(2 * N);
            int[] out = in.ints(N);
            return i -> out[i] = values[N + (i + offset) % width] + values[((i + offset) / width & 15) + i];
        });
    }

    @ParameterizedTest
    @CsvSource({"1, 255", "-77, 511", "0, 381", "5, -129", "2147483200, 127"})
    void wrapsByMask(int offset, int mask) {
        check(FAILURES_IF_ANY, in -> {
            double[] values = in.doubles(N);
            double[] out = in.doubles(N);
            return i -> out[i] = values[(i + offset) & mask] - values[((i + offset) >>> 7 & 3) + (i - 1 & 255)];
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 64, 333, N, -1, MAX, MIN})
    void choosesASideAtAnEdge(int edge) {
        check(FAILURES_IF_ANY, in -> {
            long[] values = in.longs(2 * N);
            long[] out = in.longs(N);
            return i -> out[i] = values[i == edge ? N : i + 1] + 3 * values[i < edge ? i + N : i - 1 + N / 2]
                    + 5 * values[i > edge ? i - 1 : 0];
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, -5, 40, MAX - 500, MIN, MIN + 2})
    void neighboursAreCheckedAtTheirEnds(int shift) {
        check(FAILURES_IF_ANY, in -> {
            float[] values = in.floats(N);
            float[] weights = in.floats(shift == 40 ? 2 : 3);
            float[] out = in.floats(N);
            return i -> out[i] = weights[1] * values[i + shift] + weights[0] * values[i + shift - 3]
                    + weights[2] * values[i + shift + 20];
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, -2})
    void readsAndWritesAtAStride(int shift) {
        check(FAILURES_IF_ANY, in -> {
            byte[] colours = in.bytes(3 * N);
            double[] backward = in.doubles(2 * N);
            char[] out = in.chars(2 * N);
            return i -> out[2 * i + 1] = (char) (colours[3 * i + shift] + colours[3 * i + 2]
                    + (int) backward[2 * (N - 1 - i)]);
        });
    }
}
