package gpujit.programs.streams;

import static gpujit.programs.streams.Cases.results;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The streams that the agent takes. */
final class Shapes {
    /** Enough for each work item of a reduction to fold several, and the last ones fewer. */
    private static final int MANY = 200_003;

    private static IntStream inField;

    private record Job(int items, IntConsumer body) {
    }

    private record Point(int x, int y) {
    }

    private interface Marker {
    }

    private static class Counter {
        final int[] counts = new int[100];
        int total;

        void count(int index) {
            counts[index]++;
        }

        void step() {
            total += 3;
        }

        int[] countPrivately() {
            IntStream.range(0, counts.length).parallel().forEach(index -> counts[index] += total + index);
            return counts;
        }
    }

    /** It has two interfaces, and only the stream knows by which it is called. */
    private static final class Both implements IntUnaryOperator, IntPredicate {
        @Override
        public int applyAsInt(int value) {
            return value * 7;
        }

        @Override
        public boolean test(int value) {
            return value % 5 == 0;
        }
    }

    private Shapes() {
    }

    @Runs
    static Object oneSiteServesManyFunctions() {
        int[] out = new int[100];
        Counter counter = new Counter();
        Counter overriding = new Counter() {
            @Override
            void count(int index) {
                counts[index] -= index;
            }
        };
        byte small = -3;
        double scale = 1.5;
        for (Job job : List.of(new Job(100, i -> out[i] = i * small), new Job(50, i -> out[i] += (int) (i * scale)),
                new Job(100, counter::count), new Job(100, overriding::count),
                new Job(9, (IntConsumer & Marker) i -> out[i]++))) {
            IntStream.range(0, job.items()).parallel().forEach(job.body());
        }
        return results(out, counter.counts, overriding.counts, counter.countPrivately());
    }

    @Runs
    static Object rangesAtTheEdges() {
        List<Object> found = new ArrayList<>();
        for (IntStream range : List.of(IntStream.rangeClosed(Integer.MAX_VALUE - 70, Integer.MAX_VALUE),
                IntStream.range(Integer.MIN_VALUE, Integer.MIN_VALUE + 65), IntStream.rangeClosed(-40, 40),
                IntStream.rangeClosed(5, 5))) {
            found.add(range.parallel().mapToLong(i -> 3L * i).toArray());
        }
        int[] visits = new int[80];
        IntStream.range(-50, 30).parallel().forEach(i -> visits[i + 50] += i);
        return results(found.toArray(), visits);
    }

    @Runs
    static Object streamsThatTravel() {
        inField = IntStream.range(0, 1000).map(i -> i ^ 77);
        IntStream changed = halved(inField.sequential());
        return changed.parallel().sum();
    }

    private static IntStream halved(IntStream stream) {
        return stream.map(i -> i / 2);
    }

    @Runs
    static Object integerReductions() {
        Both both = new Both();
        return results(many().map(i -> i * 40_503).sum(), many().map(Integer::reverse).min(),
                many().filter(both).map(both).max(), many().filter(i -> i % 7 == 3).count(), longs().sum(),
                longs().min(), longs().filter(x -> x < 0).max());
    }

    private static IntStream many() {
        return IntStream.range(-3, MANY).parallel();
    }

    private static LongStream longs() {
        return many().mapToLong(i -> i * 0x9E3779B97F4A7C15L);
    }

    @Runs
    static Object filtersThatLeaveLittle() {
        List<Object> found = new ArrayList<>();
        for (int wanted : new int[] {-9, MANY - 1}) {
            found.add(results(only(wanted).sum(), only(wanted).max(), only(wanted).count(), only(wanted).toArray(),
                    only(wanted).mapToLong(i -> Long.MAX_VALUE).min(), only(wanted).mapToDouble(i -> -i).max()));
        }
        return found.toArray();
    }

    private static IntStream only(int wanted) {
        return many().filter(i -> i == wanted);
    }

    @Runs
    static Object specialDoubles() {
        double infinity = Double.POSITIVE_INFINITY;
        List<Object> found = new ArrayList<>();
        for (double[] pair : new double[][] {{-0.0, -0.0}, {0.0, -0.0}, {-0.0, 0.0}, {1, Double.NaN}, {1, infinity},
            {infinity, infinity}, {-infinity, infinity}, {Double.MAX_VALUE, Double.MAX_VALUE}, {-1, -infinity}}) {
            OptionalDouble least = mostly(pair).min();
            found.add(results(mostly(pair).sum(), least, mostly(pair).max()));
        }
        return found.toArray();
    }

    private static DoubleStream mostly(double[] pair) {
        return many().mapToDouble(i -> pair[i == 1000 ? 1 : 0]);
    }

    /** A plain sum, in any order that keeps the neighbours of the large term with it, would lose some of the ones. */
    @Runs
    static Object compensatedSum() {
        int count = 1 << 21;
        double sum = IntStream.range(0, count + 1).parallel().mapToDouble(i -> i == 0 ? 0x1p53 : 1).sum();
        return Math.abs(sum - (0x1p53 + count)) <= Math.ulp(sum) ? "accurate" : "FAILED with " + sum;
    }

    @Runs
    static Object arraysKeepTheirOrder() {
        return results(few().map(i -> i * i).toArray(), few().mapToDouble(Math::sqrt).toArray(),
                few().filter(i -> i % 3 > 0).mapToLong(i -> -i).toArray(),
                few().mapToDouble(i -> -i / 8.0).filter(x -> x > -5).toArray());
    }

    private static IntStream few() {
        return IntStream.range(0, 131).parallel();
    }

    @Runs
    static Object everyConversion() {
        long[] longs = new long[131];
        double[] doubles = new double[131];
        few().mapToLong(i -> i).map(x -> 130 - x).forEach(x -> longs[(int) x] = x << 40);
        few().mapToDouble(i -> i + 0.5).filter(x -> x > 9).forEach(x -> doubles[(int) x] = x);
        return results(longs, doubles, many().mapToLong(i -> i * 5L).mapToDouble(x -> x / 3.0).map(Math::floor)
                .mapToLong(x -> (long) x).mapToInt(x -> (int) x).filter(i -> i > 9).sum(),
                few().mapToDouble(i -> i * 1e8).mapToInt(x -> (int) x).toArray());
    }

    @Runs
    static Object setAll() {
        int[] ints = new int[70];
        long[] longs = new long[70];
        double[] doubles = new double[70];
        Point[] points = new Point[70];
        for (int round = 0; round < 2; round++) {
            Arrays.parallelSetAll(ints, i -> ints[i] + i);
        }
        Arrays.parallelSetAll(longs, i -> 1L << i);
        Arrays.parallelSetAll(doubles, Math::sqrt);
        Arrays.parallelSetAll(points, i -> new Point(i, -i));
        return results(ints, longs, doubles, points);
    }

    @Runs
    static Object lists() {
        List<Counter> counters = new ArrayList<>();
        var stream = counters.parallelStream();
        // The stream binds to its list only now.
        for (int index = 0; index < 70; index++) {
            counters.add(new Counter());
        }
        stream.forEach(Counter::step);
        counters.stream().parallel().forEach(counter -> counter.total *= 2);
        return counters.stream().map(counter -> counter.total).toList();
    }
}
