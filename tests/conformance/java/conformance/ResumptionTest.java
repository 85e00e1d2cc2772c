package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.check;
import static conformance.harness.Conformance.connection;
import static conformance.harness.Deopts.FAILURES;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import conformance.harness.Deopts;
import conformance.harness.Mode;
import gpujit.Deopt;
import gpujit.Gpu;
import gpujit.Report;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A deoptimized item goes on in the JVM with every value it had, and repeats no effect. */
class ResumptionTest {
    @ParameterizedTest
    @EnumSource(Mode.class)
    void localsOfEveryType(Mode mode) {
        check(mode, N, Deopts.where("call", i -> i % 3 == 1), in -> {
            long[] seeds = in.longs(N);
            double[] reals = in.doubles(N);
            String[] out = in.track(new String[N]);
            Object token = "token";
            return i -> {
                long wide = seeds[i]++;
                double real = reals[i]++;
                boolean flag = wide < 0;
                byte tiny = (byte) wide;
                char letter = (char) (wide >> 8);
                short small = (short) (wide >> 16);
                int whole = (int) (wide >> 32);
                float single = (float) real;
                double negated = -real;
                long shifted = wide << 7;
                Object chosen = flag ? token : i % 2 == 0 ? seeds : null;
                if (i % 3 == 1) {
                    Thread.onSpinWait();
                    out[i] = Arrays.asList(wide, real, flag, tiny, letter, small, whole, single, negated, shifted,
                            chosen == token, chosen == seeds).toString();
                }
            };
        });
    }

    @Test
    void uniformStridedAndConstantLocals() {
        check(Deopts.all("call"), in -> {
            long[] seeds = in.longs(2);
            int[] visits = in.ints(N);
            String[] out = in.track(new String[N]);
            float captured = -0f;
            byte tiny = -3;
            return i -> {
                long uniform = seeds[1] * 3;
                double quotient = seeds[0] / 7.0;
                float product = captured * tiny;
                int strided = Integer.MAX_VALUE - 500 + 3 * i;
                int reversed = 9 - i;
                long widened = strided;
                int row = i / 24;
                long constant = -1L << 40;
                float notANumber = Float.NaN;
                int[] absent = null;
                visits[i]++;
                Thread.onSpinWait();
                out[i] = Arrays.asList(uniform, quotient, product, captured, tiny, strided, reversed, widened, row,
                        constant, notANumber, absent, i).toString();
            };
        });
    }

    @Test
    void operandsOfEveryTypeWaitOnTheStack() {
        check(Deopts.where("call", i -> i % 2 == 0), in -> {
            long[] longs = in.longs(N);
            float[] floats = in.floats(N);
            double[] out = in.doubles(N);
            return i -> out[i] += combine(longs[i]++, floats, floats[i]--, i < 500, i * 0.5, (byte) i,
                    i % 2 == 0 ? Double.parseDouble("2.5") : 1);
        });
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void throughInlinedFramesAndTheirHandlers(Mode mode) {
        check(mode, N, Deopts.where("bounds_check", i -> i % 7 > 3), in -> {
            int[] table = in.ints(4);
            long[] trail = in.longs(N);
            return i -> trail[i] = trail[i] * 3 + outer(table, trail, i);
        });
    }

    @Test
    void inTheMiddleOfNestedLoops() {
        check(FAILURES, in -> {
            int[] trail = in.ints(N);
            Throwable[] caught = in.caught();
            return i -> {
                double carried = i;
                for (int row = 0; row < 4; row++) {
                    for (int column = 0; column < i % 6; column++) {
                        trail[i] = trail[i] * 31 + row;
                        try {
                            carried += 100 / (row * 6 + column - i % 41);
                        } catch (ArithmeticException e) {
                            caught[i] = e;
                        }
                    }
                }
                trail[i] += (int) carried;
            };
        });
    }

    @Test
    void afterAStoreThatOnlySomeItemsMade() {
        check(FAILURES, in -> {
            int[] visits = in.ints(N);
            int[] out = in.ints(N);
            return i -> {
                if (i % 2 == 0) {
                    visits[i]++;
                }
                out[i] = 100 / (i % 3);
            };
        });
    }

    @Test
    void atACheckAboveALoopsStoreOnALaterIteration() {
        check(FAILURES, in -> {
            int[] out = in.ints(N);
            return i -> {
                for (int k = 0; k < 5; k++) {
                    int quotient = 100 / (k - i % 9);
                    out[i] += quotient;
                }
            };
        });
    }

    @Test
    void withAValueLoadedBeforeItsElementWasOverwritten() {
        check(Deopts.all("call"), in -> {
            int[] values = in.ints(N);
            return i -> {
                int old = values[i];
                values[i] = i;
                Thread.onSpinWait();
                values[i] = values[i] * 1000 + old;
            };
        });
    }

    @Test
    void itemsOfOneGroupLeaveAtDifferentSites() {
        check(FAILURES, in -> {
            long[] trail = in.longs(N);
            int[] table = in.ints(5);
            Throwable[] caught = in.caught();
            return i -> {
                try {
                    trail[i] += 1000L % (i % 5);
                    trail[i] += table[i % 7];
                    trail[i] += (i % 3 == 0 ? null : table).length;
                    trail[i] += 1000L / (i % 4);
                    trail[i] += 1000 % (i % 11);
                } catch (RuntimeException e) {
                    caught[i] = e;
                } finally {
                    trail[i] *= 3;
                }
            };
        });
    }

    @Test
    void theReportTellsWhereAndWithWhat() {
        Report report = check(Deopts.where("bounds_check", i -> i == 700), in -> {
            int[] table = in.ints(4);
            long[] trail = in.longs(N);
            return i -> trail[i] = inner(table, trail, i, i == 700 ? 99 : 0);
        });
        Deopt deopt = report.deopts().get(0);
        Deopt.Frame innermost = deopt.frames().get(deopt.frames().size() - 1);
        StackTraceElement site = assertThrows(ArrayIndexOutOfBoundsException.class,
                () -> inner(new int[0], new long[1], 0, 99)).getStackTrace()[0];
        assertEquals(site.getLineNumber(), deopt.trace().get(0).getLineNumber());
        assertEquals(2, deopt.frames().size());
        assertEquals("inner", innermost.methodName());
        assertTrue(innermost.locals().contains(99) || innermost.stack().contains(99), "The failing index is kept");
    }

    @Test
    void keptArraysAcrossCallsThatDeoptimize() {
        int[] onDevice = IntStream.range(0, N).toArray();
        int[] onJvm = onDevice.clone();
        Gpu gpu = connection(Mode.PLAIN);
        try (Gpu.Resident kept = gpu.keep(onDevice)) {
            for (int step = 0; step < 6; step++) {
                long failures = Arrays.stream(onJvm).filter(value -> value % 13 == 0).count();
                IntStream.range(0, N).forEach(i -> advance(onJvm, i));
                assertEquals(N - failures, gpu.forEach(N, i -> advance(onDevice, i)).finishedOnDevice());
            }
        }
        assertArrayEquals(onJvm, onDevice);
    }

    private static void advance(int[] values, int i) {
        try {
            values[i] += 100 / (values[i]++ % 13);
        } catch (ArithmeticException e) {
            values[i] *= 2;
        }
    }

    private static double combine(long wide, float[] array, float single, boolean flag, double real, byte tiny,
            double last) {
        return (wide >> 20) + array.length + (flag ? single : real) + tiny * last;
    }

    private static long outer(int[] table, long[] trail, int i) {
        long before = trail[i]++;
        try {
            return before + (long) (i * 0.25 * middle(table, trail, i));
        } catch (IndexOutOfBoundsException e) {
            if (i % 7 == 6) {
                throw e;
            }
            return before - 1;
        }
    }

    private static float middle(int[] table, long[] trail, int i) {
        float scale = i / 3f;
        try {
            return scale + inner(table, trail, i, i % 7);
        } catch (ArrayIndexOutOfBoundsException e) {
            if (i % 7 == 4) {
                return -scale;
            }
            throw e;
        } finally {
            trail[i] *= 5;
        }
    }

    private static short inner(int[] table, long[] trail, int i, int index) {
        trail[i] += 7;
        return (short) table[index];
    }
}
