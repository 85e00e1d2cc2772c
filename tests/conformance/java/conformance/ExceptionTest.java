package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Conformance.large;
import static conformance.harness.Deopts.FAILURES;

import conformance.harness.Deopts;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a call throws when exceptions escape its work items. All the other items still finish. */
class ExceptionTest {
    @Test
    void theLowestItemsExceptionWinsWhateverItsKind() {
        check(FAILURES, in -> {
            int[] out = in.ints(N);
            int[] absent = null;
            return i -> {
                out[i] += i == 900 ? absent[0] : 1;
                out[i] += 5 / (i - 333);
                out[i == 330 || i == 1002 ? -i : i]++;
            };
        });
    }

    @Test
    void moreFailuresThanAReportLists() {
        int count = large(50_000);
        check(count, Deopts.all("bounds_check"), in -> {
            int[] out = in.ints(count);
            return i -> out[~i]++;
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void divisionByZeroInEveryForm(int operation) {
        check(Deopts.where("zero_divisor", i -> i % 10 < 3), in -> {
            long[] out = in.longs(N);
            int[] divisors = in.ints(N, i -> i % 10);
            int zero = 0;
            return i -> out[i] = switch (i % 10) {
                case 1 -> divide(operation, out[i], 0);
                case 2 -> divide(operation, zero + 5, zero);
                default -> divide(operation, out[i], divisors[i]);
            };
        });
    }

    @Test
    void aLongDivisorIsZeroOnlyIfBothHalvesAre() {
        check(Deopts.where("zero_divisor", i -> i % 10 == 0), in -> {
            long[] out = in.longs(N);
            return i -> out[i] /= (long) (i % 10) << 32;
        });
    }

    @Test
    void aNewException() {
        check(Deopts.where("throw", i -> i % 200 == 199), in -> {
            int[] out = in.ints(N);
            return i -> {
                out[i]++;
                out[i] += requireSmall(i % 200);
            };
        });
    }

    @Test
    void anErrorWithACause() {
        check(Deopts.where("zero_divisor", i -> i == 500), in -> {
            int[] out = in.ints(N);
            return i -> {
                try {
                    out[i] = ++out[i] / (i - 500);
                } catch (ArithmeticException e) {
                    throw new LinkageError("item " + i, e);
                }
            };
        });
    }

    @Test
    void oneExistingExceptionThrownByManyItems() {
        check(Deopts.where("throw", i -> i % 100 == 50), in -> {
            int[] out = in.ints(N);
            RuntimeException existing = new IllegalStateException("made before the call");
            return i -> {
                out[i]++;
                if (i % 100 == 50) {
                    throw existing;
                }
            };
        });
    }

    @Test
    void aCheckedException() {
        check(Deopts.where("throw", i -> i == 4), in -> {
            int[] out = in.ints(N);
            Exception checked = new IOException("checked");
            return i -> {
                out[i]++;
                try {
                    if (i == 4) {
                        throw checked;
                    }
                } catch (Exception e) {
                    out[i] += e == checked ? 10 : 20;
                }
            };
        });
    }

    @Test
    void throwingNull() {
        check(Deopts.where("throw", i -> i == 17), in -> {
            int[] out = in.ints(N);
            RuntimeException absent = null;
            return i -> {
                out[i]++;
                if (i == 17) {
                    throw absent;
                }
            };
        });
    }

    @Test
    void aFinallyBlockThatThrowsOrReturnsInstead() {
        check(Deopts.where("bounds_check", i -> i % 10 == 0), in -> {
            int[] out = in.ints(N);
            return i -> {
                out[i]++;
                try {
                    out[i % 10 == 0 ? -1 : i]++;
                } finally {
                    if (i % 20 == 0) {
                        return;
                    }
                    out[i] /= i % 10;
                }
            };
        });
    }

    @Test
    void anExceptionFromACallMadeAfterResuming() {
        check(Deopts.where("call", i -> i > 990), in -> {
            int[] out = in.ints(N);
            String text = "text";
            return i -> {
                out[i]++;
                if (i > 990) {
                    out[i] += text.repeat(2).length();
                    out[i] += requireSmall(i) + text.charAt(i);
                }
            };
        });
    }

    private static long divide(int operation, long dividend, int divisor) {
        return switch (operation) {
            case 0 -> (int) dividend / divisor;
            case 1 -> (int) dividend % divisor;
            case 2 -> dividend / divisor;
            default -> dividend % divisor;
        };
    }

    private static int requireSmall(int value) {
        if (value >= 199) {
            throw new IllegalArgumentException("Too large: " + value);
        }
        return value;
    }
}
