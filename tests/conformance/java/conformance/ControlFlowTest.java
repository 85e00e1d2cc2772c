package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Conformance.checkGrid;
import static conformance.harness.Deopts.NONE;

import conformance.harness.Deopts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Branches, loops and switches, where work items agree and where they part. */
class ControlFlowTest {
    @Test
    void nestedBranchesWithAnEarlyReturn() {
        check(in -> {
            int[] values = in.ints(N);
            return i -> {
                int value = values[i];
                if (value < 0) {
                    if (value % 2 == 0) {
                        return;
                    }
                    value = -value;
                } else if (i < 500) {
                    value = i % 3 == 0 ? 7 : 8;
                }
                values[i] = value + 1;
            };
        });
    }

    @Test
    void shortCircuitsSkipEffectsAndChecks() {
        check(in -> {
            int[] values = in.ints(N / 2);
            int[] calls = in.ints(N);
            boolean[] out = in.booleans(N);
            return i -> out[i] = i < values.length && values[i] > 0 || i % 4 != 0 && 12 / (i % 4) > 3
                    || !(calls[i]++ < 0 || calls[i]-- > 50 && calls[i]++ != 0);
        });
    }

    @Test
    void loopsOfDifferentLengths() {
        check(in -> {
            int[] steps = in.ints(N);
            return i -> {
                int count = 0;
                for (long n = i + 1; n != 1; count++) {
                    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
                }
                steps[i] = count;
            };
        });
    }

    @Test
    void escapeTime() {
        checkGrid(67, 31, NONE, in -> {
            short[] image = in.shorts(67 * 31);
            return (x, y) -> {
                float real = 0;
                float imaginary = 0;
                short count = 0;
                while (count < 200 && real * real + imaginary * imaginary <= 4) {
                    float next = real * real - imaginary * imaginary + x / 25f - 2;
                    imaginary = 2 * real * imaginary + y / 15f - 1;
                    real = next;
                    count++;
                }
                image[y * 67 + x] = count;
            };
        });
    }

    @Test
    void labelledJumpsOutOfThreeLoops() {
        check(in -> {
            int[] out = in.ints(N);
            return i -> {
                int trail = 0;
                outer:
                for (int a = 0; a < 5; a++) {
                    middle:
                    for (int b = 0; b < i % 6; b++) {
                        for (int c = 0; c < 4; c++) {
                            int key = (i + 7 * a + 3 * b + c) % 23;
                            if (key == 0) {
                                break outer;
                            } else if (key == 5) {
                                continue outer;
                            } else if (key == 9) {
                                continue middle;
                            } else if (key == 14) {
                                break;
                            } else if (key == 20 && a > 2) {
                                return;
                            }
                            trail = trail * 31 + key;
                        }
                        trail ^= b;
                    }
                    out[i] += trail + a;
                }
                out[i] -= trail;
            };
        });
    }

    @Test
    void doWhileWithContinueAndBreak() {
        check(in -> {
            long[] out = in.longs(N);
            return i -> {
                int rest = i;
                do {
                    rest >>= 1;
                    if (rest % 3 == 1) {
                        continue;
                    }
                    if (rest == 11) {
                        break;
                    }
                    out[i] = out[i] * 5 + rest;
                } while (rest > 0);
                out[i] += rest;
            };
        });
    }

    @Test
    void valuesUniformInALoopDifferAfterIt() {
        check(in -> {
            double[] table = in.doubles(40);
            double[] out = in.doubles(N);
            int[] indexes = in.ints(N);
            return i -> {
                int k = 0;
                long power = 1;
                double last;
                int strided;
                boolean odd;
                while (true) {
                    last = table[k];
                    strided = i + k;
                    odd = (k & 1) == 1;
                    power *= 3;
                    if (k++ == i * 7 % 37) {
                        break;
                    }
                }
                out[i] = odd ? last : table[k] + power;
                indexes[i] = strided;
            };
        });
    }

    @Test
    void aUniformExitAndADivergentExitMeet() {
        check(in -> {
            int[] haystack = in.intsBelow(30, 60);
            int[] positions = in.ints(N);
            return i -> positions[i] = 100 * indexOf(haystack, i % 60) + indexOf(haystack, 17);
        });
    }

    @Test
    void anInnerLoopRunsToWhereTheLastOneStopped() {
        check(in -> {
            int[] out = in.ints(N);
            return i -> {
                int stop = 0;
                for (int round = 0; round < 4; round++) {
                    int k = 0;
                    for (; k < 9 && (i >> k & 1) != (round & 1); k++) {
                        out[i] += k < stop ? 3 : round;
                    }
                    stop = k;
                }
            };
        });
    }

    @Test
    void uniformWorkInABranchThatNoItemTakes() {
        check(in -> {
            int[] digits = in.intsBelow(N, 10);
            int[] absent = null;
            int zero = 0;
            return i -> {
                if (digits[i] > 10) {
                    digits[zero] = absent[0] + digits[zero - 1_000_000_000] + 1 / zero;
                }
                if (digits[i] < 0) {
                    while (zero == 0) {
                        digits[i]++;
                    }
                }
                digits[i]++;
            };
        });
    }

    @Test
    void uniformWorkAfterEveryItemHasLeft() {
        check(in -> {
            int[] digits = in.intsBelow(N, 10);
            int zero = 0;
            return i -> {
                for (int k = 0; ; k++) {
                    if (k == digits[i]) {
                        digits[i] = -k;
                        return;
                    }
                    if (k > 9) {
                        digits[k * 100_000_000] = 1 / zero;
                    }
                }
            };
        });
    }

    @Test
    void anEndlessLoopAfterEveryItemInItHasFailed() {
        check(Deopts.where("bounds_check", i -> i % 4 == 1), in -> {
            int[] values = in.ints(10);
            int[] sums = in.ints(N);
            return i -> {
                for (int k = i % 7; i % 4 == 1; k++) {
                    sums[i] += values[k];
                }
                sums[i]++;
            };
        });
    }

    @Test
    void aUniformCheckFailsOnlyTheItemsThatReachIt() {
        check(Deopts.where("zero_divisor", i -> i % 50 == 7), in -> {
            int[] out = in.ints(N);
            int zero = 0;
            return i -> {
                out[i]++;
                for (int k = 0; k < 3 && i % 50 == 7; k++) {
                    out[i] += k / zero;
                }
                out[i] *= 3;
            };
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void uniformBranchesInsideAndAroundDivergentOnes(int mode) {
        check(in -> {
            int[] out = in.ints(N);
            return i -> {
                int value = 1;
                if (mode == 0 || i % 3 == 0 && mode == 1) {
                    value = mode > 0 ? 2 : 3;
                } else if (i % 5 == 0 || mode == 2 && i > 600) {
                    value = 4;
                }
                out[i] += value;
            };
        });
    }

    @Test
    void varyingSwitches() {
        check(in -> {
            int[] keys = in.ints(N);
            int[] out = in.ints(N);
            return i -> out[i] = dense(i % 11 - 3) + 100 * dense(keys[i]) + 10_000 * sparse(keys[i]);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MIN_VALUE, -129, -3, -2, -1, 0, 1, 2, 3, 4, 5, 65_535, Integer.MAX_VALUE})
    void uniformSwitches(int key) {
        check(in -> {
            int[] out = in.ints(N);
            return i -> out[i] += dense(key) + (i % 2 == 0 ? 100 * sparse(key) : 0);
        });
    }

    @Test
    void aStateMachine() {
        check(in -> {
            int[] out = in.ints(N);
            return i -> {
                int state = i % 3;
                for (int tape = i; tape != 0; tape >>= 1) {
                    switch (state) {
                        case 0 -> state = 1 + (tape & 1);
                        case 1 -> {
                            if ((tape & 1) == 0) {
                                continue;
                            }
                            state = 3;
                        }
                        case 2 -> state = tape % 5;
                        case 3 -> state = 0;
                        default -> {
                            return;
                        }
                    }
                    out[i] = out[i] * 4 + state;
                }
            };
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void valuesRotatedByALoop(boolean divergent) {
        check(in -> {
            long[] out = in.longs(N);
            int seed = 12;
            return i -> {
                int a = i;
                int b = seed;
                int c = -i;
                long wide = seed;
                long other = -seed;
                int previous = 0;
                for (int k = 0; k < (divergent ? i % 7 : 5); k++) {
                    previous = a;
                    a = b;
                    b = c;
                    c = previous;
                    long saved = wide;
                    wide = other;
                    other = saved;
                }
                out[i] = a + 3L * b + 1000L * c + (wide << 32) + (other << 45) + 7 * previous;
            };
        });
    }

    @Test
    void finallyBlocksOnOrdinaryPaths() {
        check(in -> {
            int[] out = in.ints(N);
            return i -> {
                for (int k = 0; k < 4; k++) {
                    try {
                        if ((i + k) % 5 == 0) {
                            continue;
                        }
                        if ((i + k) % 7 == 0) {
                            return;
                        }
                        out[i] *= 3;
                    } finally {
                        out[i] += k;
                    }
                }
            };
        });
    }

    private static int indexOf(int[] haystack, int needle) {
        for (int k = 0; k < haystack.length; k++) {
            if (haystack[k] == needle) {
                return k;
            }
        }
        return -1;
    }

    private static int dense(int key) {
        int trail = 0;
        switch (key) {
            case -2:
                trail += 1;
            case -1:
                trail += 2;
                break;
            case 0:
            case 4:
                return 50;
            default:
                trail += 4;
            case 1:
                trail += 8;
            case 3:
                trail += 16;
        }
        return trail;
    }

    private static int sparse(int key) {
        int trail = 0;
        switch (key) {
            case Integer.MIN_VALUE:
                trail += 1;
            case -129:
                trail += 2;
                break;
            case 0:
                return 50;
            case 65_535:
                trail += 4;
            default:
                trail += 8;
                break;
            case Integer.MAX_VALUE:
                trail += 16;
        }
        return trail;
    }
}
