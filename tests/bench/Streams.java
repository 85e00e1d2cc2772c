import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/**
 * Times parallel streams, and makes no call to gpujit: {@code agent.py} runs it with the agent and without. It prints a
 * name and its median milliseconds, for a workload or for each kind of stream that has nothing to gain.
 */
public final class Streams {
    /** The streams keep every core busy, so the JIT takes seconds to finish. */
    private static final int WARM_UP_RUNS = Timing.QUICK ? 1 : 60;
    private static final int RUNS = WARM_UP_RUNS + (Timing.QUICK ? 1 : 25);

    private Streams() {
    }

    /** Takes a workload's name, or {@code small}, or {@code nothing}. */
    public static void main(String[] arguments) {
        if (arguments[0].equals("small")) {
            timeSmall();
        } else if (!arguments[0].equals("nothing")) {
            timeWorkload(arguments[0]);
        }
    }

    /** The first call, on the JVM or partly so, gives the results to expect. */
    private static void timeWorkload(String name) {
        Workload workload = Workload.ALL.get(name).apply(new Random(1));
        long[] sums = new long[Timing.RUNS];
        double[] millis = new double[Timing.RUNS];
        List<Object> expected = null;
        for (int run = 0; run < millis.length; run++) {
            long start = System.nanoTime();
            sums[run] = workload.loop().onStream();
            millis[run] = (System.nanoTime() - start) / 1e6;
            expected = run == 0 ? workload.takeOutputs() : expected;
        }
        workload.check(expected, name + " as a stream");
        System.out.println(name + " " + Timing.of(millis, Timing.WARM_UP_RUNS).median() + " " + sums[sums.length - 1]);
    }

    private static void timeSmall() {
        int[] data = new Random(1).ints(1000).toArray();
        List<int[]> cells = new ArrayList<>(IntStream.range(0, 100).mapToObj(i -> new int[1]).toList());
        Map<String, LongSupplier> kinds = new LinkedHashMap<>();
        kinds.put("sequential", repeat(50_000, () -> IntStream.range(0, 10).map(i -> data[i]).sum()));
        kinds.put("tiny", repeat(4000, () -> IntStream.range(0, 10).parallel().map(i -> data[i]).sum()));
        kinds.put("small", repeat(2000, () -> IntStream.range(0, 1000).parallel().filter(i -> data[i] > 0).count()));
        kinds.put("list", repeat(3000, () -> {
            cells.parallelStream().forEach(cell -> cell[0]++);
            return cells.get(99)[0];
        }));
        kinds.put("nested", repeat(50, () -> IntStream.range(0, 100).parallel()
                .map(i -> IntStream.range(0, 1 + i).parallel().map(j -> data[i] ^ data[j]).sum()).sum()));
        kinds.put("throwing", repeat(500, Streams::throwing));
        Map<String, double[]> millis = new LinkedHashMap<>();
        Map<String, Long> sums = new LinkedHashMap<>();
        for (int run = 0; run < RUNS; run++) {
            for (Map.Entry<String, LongSupplier> kind : kinds.entrySet()) {
                millis.computeIfAbsent(kind.getKey(), name -> new double[RUNS])[run] =
                        Timing.millis(() -> sums.merge(kind.getKey(), kind.getValue().getAsLong(), Long::sum));
            }
        }
        millis.forEach((name, times) ->
                System.out.println(name + " " + Timing.of(times, WARM_UP_RUNS).median() + " " + sums.get(name)));
    }

    private static long throwing() {
        try {
            Arrays.parallelSetAll(new int[100], i -> {
                if (i == 50) {
                    throw new IllegalStateException();
                }
                return i;
            });
            return 0;
        } catch (IllegalStateException expected) {
            return 1;
        }
    }

    private static LongSupplier repeat(int times, LongSupplier stream) {
        return () -> {
            long sum = 0;
            for (int time = 0; time < times; time++) {
                sum += stream.getAsLong();
            }
            return sum;
        };
    }
}
