package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Deopts.FAILURES;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A target may unroll a small loop, run it in strips, or run the copies of its body in step. */
class UnrolledLoopTest {
    @ParameterizedTest
    @ValueSource(ints = {0, Integer.MIN_VALUE, Integer.MAX_VALUE - 23})
    void everyRemainderAtEachEndOfInt(int start) {
        check(in -> {
            int[] out = in.ints(N);
            return i -> {
                int limit = start + i % 21;
                int first = i;
                int second = 1;
                for (int k = start; k < limit; k++) {
                    int sum = first + k;
                    first = second;
                    second = sum * 31;
                }
                for (int k = start; k <= limit; k += 3) {
                    int held = first;
                    first = second ^ k;
                    second = held;
                }
                out[i] = first * 17 + second;
            };
        });
    }

    @Test
    void aLoopOfSeveralStrips() {
        check(in -> {
            int[] out = in.ints(N);
            return i -> {
                int sum = 0;
                for (int k = -5, limit = i < 2 ? 120_000 + i : 0; k < limit; k++) {
                    sum = sum * 31 + k;
                }
                out[i] = sum;
            };
        });
    }

    @Test
    void aGatherThatFailsInAnyCopy() {
        check(FAILURES, in -> {
            int[] columns = new int[N + 16];
            for (int k = 0; k < columns.length; k++) {
                columns[k] = k % 29 == 28 ? -k : k % 50;
            }
            float[] values = in.floats(50);
            float[] out = in.floats(N);
            return i -> {
                float sum = 0;
                for (int k = i; k < i + i % 14; k++) {
                    sum += values[columns[k]];
                }
                out[i] = sum;
            };
        });
    }

    @Test
    void aLoopOfAConstantCountLeftFromAnyCopy() {
        check(in -> {
            int[] out = in.ints(N);
            return i -> {
                int steps = 0;
                int first = i;
                int second = 3;
                while (steps < 40 && first % 37 != 0) {
                    int sum = first + second;
                    second = first;
                    first = sum;
                    steps++;
                }
                out[i] = first * 31 + second * 7 + steps;
            };
        });
    }
}
