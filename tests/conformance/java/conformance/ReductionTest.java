package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.assertWhollyOnDevice;
import static conformance.harness.Conformance.large;
import static conformance.harness.Conformance.onEachDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gpujit.Deopt;
import gpujit.DoubleTerm;
import gpujit.Gpu;
import gpujit.IntTerm;
import gpujit.LongOperator;
import gpujit.LongTerm;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reductions and keyed sums. The order of a sum of doubles is checked on the device jvm, in the sidecar's tests. */
class ReductionTest {
    /** Long enough to keep its terms on the device, even when it is scaled down. */
    private static final int LONG = large(900_001);

    private static double[] illConditioned(int length) {
        Random random = new Random(length);
        return random.doubles(length).map(value -> Math.scalb(value - 0.5, random.nextInt(60))).toArray();
    }

    private static <T> T onJvm(Function<Gpu, T> calls) {
        try (Gpu jvm = Gpu.builder().device("jvm").connect()) {
            return calls.apply(jvm);
        }
    }

    @Test
    void ints() {
        int[] values = new Random(1).ints(N).toArray();
        IntTerm term = i -> values[i];
        onEachDevice(gpu -> {
            assertEquals(IntStream.of(values).sum(), gpu.sumInt(N, term));
            assertWhollyOnDevice(N, gpu.lastReport());
            assertEquals(IntStream.of(values).min().orElseThrow(), gpu.minInt(N, term));
            assertWhollyOnDevice(N, gpu.lastReport());
            assertEquals(IntStream.of(values).max().orElseThrow(), gpu.maxInt(N, term));
            assertWhollyOnDevice(N, gpu.lastReport());
        });
    }

    @Test
    void longs() {
        long[] values = new Random(2).longs(N).toArray();
        LongTerm term = i -> values[i];
        onEachDevice(gpu -> {
            assertEquals(Arrays.stream(values).sum(), gpu.sumLong(N, term));
            assertWhollyOnDevice(N, gpu.lastReport());
            assertEquals(Arrays.stream(values).min().orElseThrow(), gpu.minLong(N, term));
            assertWhollyOnDevice(N, gpu.lastReport());
            assertEquals(Arrays.stream(values).max().orElseThrow(), gpu.maxLong(N, term));
            assertWhollyOnDevice(N, gpu.lastReport());
        });
    }

    @Test
    void aRangeOfSeveralSubtrees() {
        int count = 66_000;
        onEachDevice(gpu -> {
            assertEquals((long) count * (count - 1) / 2, gpu.sumLong(count, i -> i));
            assertWhollyOnDevice(count, gpu.lastReport());
        });
    }

    @Test
    void extremesOfDoublesAreThoseOfMath() {
        onEachDevice(gpu -> {
            double[] values = new double[N];
            DoubleTerm term = i -> values[i];
            values[700] = -0.0;
            assertEquals(-0.0, gpu.minDouble(N, term));
            assertWhollyOnDevice(N, gpu.lastReport());
            assertEquals(0.0, gpu.maxDouble(N, term));
            assertWhollyOnDevice(N, gpu.lastReport());
            values[300] = Double.NaN;
            assertEquals(Double.NaN, gpu.minDouble(N, term));
            assertEquals(Double.NaN, gpu.maxDouble(N, term));
        });
    }

    @Test
    void aSumOfDoublesHasTheSameBitsEverywhere() {
        double[] values = illConditioned(LONG);
        DoubleTerm term = i -> values[i];
        double expected = onJvm(jvm -> jvm.sumDouble(LONG, term));
        onEachDevice(gpu -> {
            assertEquals(expected, gpu.sumDouble(LONG, term));
            assertWhollyOnDevice(LONG, gpu.lastReport());
            assertEquals(expected, gpu.sumDouble(LONG, i -> i % 1000 == 999 && Thread.interrupted() ? 0 : values[i]));
            assertEquals(LONG / 1000, gpu.lastReport().deoptCount());
        });
    }

    @Test
    void anOperatorNeedNotCommute() {
        // Each value is the map x -> high * x + low, and the operator composes two.
        LongOperator compose = (first, second) ->
                (first >> 32) * (second >> 32) << 32 | ((second >> 32) * first + second) & 0xffffffffL;
        LongTerm term = i -> (2L * i + 1) << 32 | i;
        long expected = IntStream.range(0, N).mapToLong(term::at).reduce(1L << 32, compose::apply);
        onEachDevice(gpu -> {
            assertEquals(expected, gpu.reduceLong(N, 1L << 32, term, compose));
            assertWhollyOnDevice(N, gpu.lastReport());
        });
    }

    @Test
    void termsMayReadObjects() {
        record Point(float x, float y) {
        }

        Point[] points = IntStream.range(0, N).mapToObj(i -> new Point(i, -2 * i)).toArray(Point[]::new);
        onEachDevice(gpu -> {
            assertEquals(3.0 * (N - 1), gpu.maxDouble(N, i -> points[i].x() - points[i].y()));
            assertWhollyOnDevice(N, gpu.lastReport());
        });
    }

    @Test
    void everyTermRunsAndTheLowestExceptionIsThrown() {
        onEachDevice(gpu -> {
            int[] visits = new int[N];
            int[] table = new int[N - 3];
            Throwable thrown = assertThrows(ArrayIndexOutOfBoundsException.class,
                    () -> gpu.sumInt(N, i -> ++visits[i] + table[i]));
            assertEquals("Index 1000 out of bounds for length 1000", thrown.getMessage());
            assertEquals(2, thrown.getSuppressed().length);
            assertEquals(List.of(1000L, 1001L, 1002L),
                    gpu.lastReport().deopts().stream().map(Deopt::workItem).toList());
            assertArrayEquals(IntStream.range(0, N).map(i -> 1).toArray(), visits);
        });
    }

    @Test
    void histogram() {
        int[] keys = new Random(3).ints(LONG, 0, 37).toArray();
        int[] expected = new int[37];
        IntStream.of(keys).forEach(key -> expected[key]++);
        onEachDevice(gpu -> {
            int[] counts = new int[37];
            assertWhollyOnDevice(LONG, gpu.sumIntByKey(LONG, i -> keys[i], i -> 1, counts));
            assertArrayEquals(expected, counts);
        });
    }

    @Test
    void aStepOfKMeansHasTheSameBitsEverywhere() {
        int count = 3 * N;
        double[] points = illConditioned(2 * count);
        double[] centres = Arrays.copyOf(points, 2 * 5);
        Function<Gpu, double[]> step = gpu -> {
            double[] sums = new double[3 * 5];
            gpu.sumDoubleByKey(count, i -> nearest(centres, points[2 * i], points[2 * i + 1]), 3,
                    (i, column) -> column < 2 ? points[2 * i + column] : 1, sums);
            return sums;
        };
        double[] expected = onJvm(step);
        assertEquals(count, IntStream.range(0, 5).mapToDouble(centre -> expected[3 * centre + 2]).sum());
        onEachDevice(gpu -> {
            assertArrayEquals(expected, step.apply(gpu));
            assertWhollyOnDevice(count, gpu.lastReport());
        });
    }

    @Test
    void anItemWithABadKeyFailsAlone() {
        onEachDevice(gpu -> {
            long[] sums = {5, 0};
            Throwable thrown = assertThrows(ArrayIndexOutOfBoundsException.class,
                    () -> gpu.sumLongByKey(N, i -> i == 40 ? -1 : i == 41 ? 2 : i % 2, i -> 1L << 40, sums));
            assertEquals("Index -1 out of bounds for length 2", thrown.getMessage());
            assertEquals("Index 2 out of bounds for length 2", thrown.getSuppressed()[0].getMessage());
            assertEquals(N - 2, gpu.lastReport().finishedOnDevice());
            assertArrayEquals(new long[] {5 + (501L << 40), 500L << 40}, sums);
        });
    }

    private static int nearest(double[] centres, double x, double y) {
        int nearest = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int centre = 0; centre < centres.length / 2; centre++) {
            double dx = x - centres[2 * centre];
            double dy = y - centres[2 * centre + 1];
            if (dx * dx + dy * dy < least) {
                least = dx * dx + dy * dy;
                nearest = centre;
            }
        }
        return nearest;
    }
}
