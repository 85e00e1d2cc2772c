package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Deopts.FAILURES;
import static conformance.harness.Deopts.NONE;

import conformance.harness.Deopts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Arrays as values: aliases, choices, nulls, comparisons and casts. */
class ReferenceTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true, false})
    void argumentsThatMayBeOneArray(boolean aliased) {
        check(in -> {
            int[] first = in.ints(N);
            int[] second = aliased ? first : in.ints(N);
            int[] out = in.ints(N);
            return i -> {
                int before = second[i];
                first[i] = i;
                second[i] += before;
                out[i] = first[i] + (first == second ? 1 : 0);
            };
        });
    }

    @Test
    void aLoadInALoopSeesAStoreThroughAnAlias() {
        check(in -> {
            long[] sums = in.longs(N);
            long[] alias = sums;
            return i -> {
                for (int k = 0; k < 4; k++) {
                    alias[i] = sums[i] * 3 + k;
                }
            };
        });
    }

    @Test
    void aChosenArrayAliasesBothCandidates() {
        check(in -> {
            int[] left = in.ints(N);
            int[] right = in.ints(N);
            int[] out = in.ints(N);
            return i -> {
                int before = left[i] + right[i];
                (i % 3 == 0 ? left : right)[i] = i;
                out[i] = before + left[i] * 7 + right[i];
            };
        });
    }

    @Test
    void aliasesStayOneArrayAfterADeopt() {
        check(Deopts.all("call"), in -> {
            int[] first = in.ints(N);
            int[] second = first;
            return i -> {
                first[i]++;
                Thread.onSpinWait();
                second[i] += first == second ? first[i] : 0;
            };
        });
    }

    @Test
    void buffersSwappedADivergentNumberOfTimes() {
        check(in -> {
            double[] front = in.doubles(N);
            double[] back = in.doubles(N);
            return i -> {
                double[] from = front;
                double[] to = back;
                for (int k = 0; k < i % 4; k++) {
                    to[i] = from[i] + k;
                    double[] saved = from;
                    from = to;
                    to = saved;
                }
                from[i] *= 2;
            };
        });
    }

    @Test
    void eachChosenArrayHasItsOwnLength() {
        check(FAILURES, in -> {
            short[] longer = in.shorts(N);
            short[] shorter = in.shorts(N / 2);
            int[] lengths = in.ints(N);
            return i -> {
                short[] chosen = i % 5 == 0 ? shorter : longer;
                lengths[i] = chosen.length;
                chosen[i]++;
            };
        });
    }

    @Test
    void nullAmongTheChoices() {
        check(Deopts.where("null_check", i -> i % 7 == 3), in -> {
            float[] values = in.floats(N);
            int[] visits = in.ints(N);
            return i -> {
                float[] chosen = i % 7 == 3 ? null : values;
                visits[i]++;
                chosen[i] = 1;
            };
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anArgumentThatMayBeNull(boolean absent) {
        check(absent ? Deopts.where("null_check", i -> i > 900) : NONE, in -> {
            int[] optional = absent ? null : in.ints(N);
            int[] out = in.ints(N);
            return i -> out[i] = i > 900 ? optional.length : optional == null ? -1 : optional[i];
        });
    }

    @Test
    void comparisons() {
        check(in -> {
            int[] out = in.ints(N);
            byte[] other = in.bytes(0);
            Object token = new Object();
            Object sameToken = token;
            Object text = "text";
            return i -> {
                Object left = i % 2 == 0 ? out : i % 3 == 0 ? token : null;
                Object right = i % 5 == 0 ? other : i % 7 == 0 ? null : i % 4 == 0 ? out : sameToken;
                out[i] = (left == right ? 1 : 0) + (left != null ? 2 : 0) + (right == null ? 4 : 0)
                        + (left != sameToken ? 8 : 0) + (token == text ? 16 : 0);
            };
        });
    }

    @Test
    void typeTestsAndCasts() {
        check(in -> {
            Object ints = in.ints(N);
            Object floats = in.floats(N);
            Object bytes = in.bytes(N);
            Object text = "text";
            int[] out = in.ints(N);
            return i -> {
                Object chosen = i % 5 == 0 ? ints : i % 5 == 1 ? floats : i % 5 == 2 ? bytes : i % 5 == 3 ? text : null;
                out[i] = chosen instanceof int[] array ? array[i] : chosen instanceof boolean[] ? 1 : 2;
                if (chosen == null || chosen instanceof float[]) {
                    float[] cast = (float[]) chosen;
                    out[i] += cast == null ? 0 : (int) cast[i];
                }
            };
        });
    }

    @Test
    void failedCasts() {
        check(Deopts.where("cast_check", i -> i % 9 < 2), in -> {
            Object ints = in.ints(N);
            Object longs = in.longs(N);
            Object text = "text";
            int[] visits = in.ints(N);
            return i -> {
                visits[i]++;
                ((int[]) (i % 9 == 0 ? longs : i % 9 == 1 ? text : ints))[i]++;
            };
        });
    }

    @Test
    void arraysPassedToAndFromHelpers() {
        check(in -> {
            char[] left = in.chars(N);
            char[] right = in.chars(N);
            return i -> withLarger(left, right, i)[i] /= 2;
        });
    }

    private static char[] withLarger(char[] left, char[] right, int i) {
        if (left[i] > right[i]) {
            return left;
        }
        return right;
    }
}
