package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Deopts.FAILURES;
import static conformance.harness.Deopts.FAILURES_IF_ANY;

import conformance.harness.Deopts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A range test made early, for a whole loop or a whole group, must fail only the accesses that Java would. */
class RangeCheckTest {
    private static final int MAX = Integer.MAX_VALUE;
    private static final int MIN = Integer.MIN_VALUE;

    @ParameterizedTest
    @ValueSource(ints = {1, -1, 12, -17, 500, N, -N, MAX, MAX - 8, MIN, MIN + 8})
    void anOffsetPushesSomeItemsOut(int offset) {
        check(FAILURES, in -> {
            int[] values = in.ints(N);
            int[] out = in.ints(N);
            return i -> out[i] = values[i + offset];
        });
    }

    @Test
    void anArrayIsWrittenThoughOnlyByItemsThatAreSureToFail() {
        check(FAILURES, in -> {
            double[] values = in.doubles(N);
            long[] out = in.longs(N);
            return i -> {
                int[] absent = null;
                values[i] = ((i & 1) == 0 ? values[i] : i - 1) % 1.0;
                out[i] = absent[i];
            };
        });
    }

    @Test
    void aFilledArrayKeepsWhatFailedItemsNeverWrote() {
        check(FAILURES, in -> {
            long[] out = in.longs(N - 30);
            return i -> out[i] = 1000L / (i % 11);
        });
    }

    @Test
    void storesBeforeAFailedCheckHappenAndLaterOnesDoNot() {
        check(Deopts.where("bounds_check", i -> i >= 500), in -> {
            int[] before = in.ints(N);
            int[] shorter = in.ints(500);
            int[] after = in.ints(N);
            return i -> {
                before[i]++;
                shorter[i]++;
                after[i]++;
            };
        });
    }

    @Test
    void theFirstOfSeveralFailingChecksIsTheOneThrown() {
        check(FAILURES, in -> {
            int[] values = in.ints(N / 2);
            int[] absent = null;
            Throwable[] caught = in.caught();
            return i -> {
                try {
                    (i % 2 == 0 ? absent : values)[i] = 10 / (i % 3);
                } catch (RuntimeException e) {
                    caught[i] = e;
                }
            };
        });
    }

    @Test
    void aLoadWhoseValueIsUnusedStillChecks() {
        check(FAILURES, in -> {
            int[] values = in.ints(N - 20);
            int[] out = in.ints(N);
            return i -> out[i] = values[i] * 0 + 0 / (i - 40) + 0 % (i - 41);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1 << 28, 1 << 29, 1 << 30, MIN, (1 << 28) + 1, 0x11111111, 0x24924925, -1, 2})
    void aStrideThatWrapsBackIntoRange(int stride) {
        check(FAILURES, in -> {
            int[] values = in.ints(N);
            int[] out = in.ints(N);
            return i -> out[i] = values[i * stride];
        });
    }

    @Test
    void aConstantStrideThatWrapsWithinAGroup() {
        check(FAILURES, in -> {
            int[] values = in.ints(N);
            int[] out = in.ints(N);
            // Seven and fifteen times these wrap to a small number, so a group's ends are in range and its middle not.
            return i -> out[i] = i < 500 ? values[i * 0x24924925] : values[(i - 512) * 0x11111112 - 14];
        });
    }

    @Test
    void indexesThatWrapOnTheWayAndEndInRange() {
        check(in -> {
            int[] values = in.ints(N);
            long[] out = in.longs(N);
            int huge = MAX - 500;
            return i -> out[i] = values[i + huge - huge] + values[i + MIN + MIN] + (long) (i + huge)
                    + values[(byte) i + 128] + values[(char) (i + 65_000) % N] + values[(int) (i + (1L << 32))];
        });
    }

    @ParameterizedTest
    @CsvSource({"0, 20, 1", "0, 21, 1", "-1, 5, 1", "0, 21, 3", "2, 21, 3", "0, 22, 7", "19, 1000, 1000", "25, 25, 1",
        "25, -2147483648, 1", "0, 2147483647, 1", "1, 2147483647, 2147483647", "2147483640, 2147483647, 5"})
    void aUniformLoop(int start, int limit, int step) {
        check(FAILURES_IF_ANY, in -> {
            int[] values = in.ints(20);
            int[] sums = in.ints(N);
            return i -> {
                for (int k = start; k < limit; k += step) {
                    sums[i] += values[k] ^ i;
                }
            };
        });
    }

    @ParameterizedTest
    @CsvSource({"0, 19", "0, 20", "-1, 19", "5, 4", "0, 2147483647", "-2147483648, 10"})
    void loopsWithConstantStepsUpAndDown(int low, int high) {
        check(FAILURES_IF_ANY, in -> {
            int[] values = in.ints(20);
            int[] sums = in.ints(N);
            return i -> {
                if (i < 320) {
                    for (int k = low; k <= high; k++) {
                        sums[i] += values[k];
                    }
                } else if (i < 640) {
                    for (int k = high; k >= low; k--) {
                        sums[i] += values[k];
                    }
                } else {
                    for (int k = high; k > low; k -= 3) {
                        sums[i] += values[k - 1];
                    }
                }
            };
        });
    }

    @Test
    void onlyTheLastIterationOfTheLastItemsIsOut() {
        check(Deopts.where("bounds_check", i -> i >= 991), in -> {
            float[] values = in.ordinaryFloats(995);
            float[] sums = in.ordinaryFloats(N);
            return i -> {
                for (int k = 0; k < 5; k++) {
                    sums[i] += values[i + k];
                }
            };
        });
    }

    @Test
    void theLimitDiffersPerItem() {
        check(FAILURES, in -> {
            int[] limits = in.intsBelow(N, 23);
            long[] values = in.longs(20);
            long[] sums = in.longs(N);
            return i -> {
                for (int k = i % 3; k < limits[i]; k++) {
                    sums[i] += values[k];
                }
            };
        });
    }

    @Test
    void aLoopLeftBeforeItGoesOutOfRange() {
        check(in -> {
            int[] values = in.ints(20, k -> k);
            int[] found = in.ints(N);
            return i -> {
                for (int k = 0; k < MAX; k++) {
                    if (values[k] == i % 20) {
                        found[i] = k;
                        break;
                    }
                }
            };
        });
    }

    @Test
    void anAccessGuardedInsideTheLoop() {
        check(in -> {
            int[] values = in.ints(N);
            int[] sums = in.ints(N);
            return i -> {
                for (int k = -3; k <= 3; k++) {
                    sums[i] += i + k >= 0 && i + k < values.length ? values[i + k] : 0;
                }
            };
        });
    }

    @Test
    void loopsThatNeverRunCheckNothing() {
        check(in -> {
            int[] absent = null;
            int[] empty = in.ints(0);
            int[] out = in.ints(N);
            int zero = 0;
            return i -> {
                for (int k = 0; k < zero; k++) {
                    out[i] += absent[k] + empty[k] + empty[0] + 5 / zero;
                }
                for (int value : empty) {
                    out[i] += value + absent.length;
                }
                for (int k = i; k < i - 1; k++) {
                    out[i] += absent[i];
                }
                out[i]++;
            };
        });
    }

    @Test
    void anInvariantCheckFailsOnlyAfterTheStoreAboveIt() {
        check(Deopts.all("null_check"), in -> {
            int[] absent = null;
            int[] visits = in.ints(N);
            return i -> {
                for (int k = 0; k < 10; k++) {
                    visits[i]++;
                    visits[i] += absent[0];
                }
            };
        });
    }

    @Test
    void countersThatReachTheEndsOfInt() {
        check(in -> {
            int[] values = in.ints(20);
            int[] sums = in.ints(N);
            int top = MAX;
            return i -> {
                for (int k = top - 20; k < top; k++) {
                    sums[i] += values[k - (top - 20)];
                }
                for (int k = top - i % 9; k > 0; k++) {
                    sums[i] += values[top - k];
                }
                for (int k = MIN + 10; k < 0; k -= 3) {
                    sums[i] += values[k - MIN];
                }
            };
        });
    }

    @Test
    void aCounterChangedInTheBody() {
        check(FAILURES, in -> {
            int[] skips = in.intsBelow(20, 3);
            int[] sums = in.ints(N);
            return i -> {
                for (int k = 0; k < skips.length; k++) {
                    k += (skips[k] + i) % 3;
                    sums[i] += skips[k];
                }
            };
        });
    }

    @Test
    void nestedLoopsOverRowsWithAShortLastOne() {
        check(Deopts.where("bounds_check", i -> i >= 999), in -> {
            byte[] blocks = in.bytes(1000 * 12 - 1);
            return i -> {
                for (int row = 0; row < 3; row++) {
                    for (int column = 0; column < 4; column++) {
                        blocks[i * 12 + row * 4 + column] += row - column + 5;
                    }
                }
            };
        });
    }

    /** The guess that the index is not clamped folds to false, which cuts its block off from the store. */
    @Test
    void clampThatAlwaysBitesInOneArm() {
        check(in -> {
            int[] values = in.ints(1);
            int[] out = in.ints(N);
            return i -> {
                int sum = 0;
                if (i < 95) {
                    sum = 0;
                } else {
                    sum -= values[Math.min(i, i % 1)];
                }
                out[i] = sum;
            };
        });
    }
}
