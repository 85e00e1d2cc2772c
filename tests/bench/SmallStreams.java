import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Streams that have nothing to gain. Each kind is a batch of a millisecond or two, which gives a checksum. */
public final class SmallStreams implements Supplier<Map<String, LongSupplier>> {
    private final int[] data = new Random(1).ints(1000).toArray();
    private final List<int[]> cells = new ArrayList<>(IntStream.range(0, 100).mapToObj(i -> new int[1]).toList());

    @Override
    public Map<String, LongSupplier> get() {
        Map<String, LongSupplier> kinds = new LinkedHashMap<>();
        kinds.put("sequential", repeat(10_000, () -> IntStream.range(0, 10).map(i -> data[i]).sum()));
        kinds.put("tiny", repeat(500, () -> IntStream.range(0, 10).parallel().map(i -> data[i]).sum()));
        kinds.put("small", repeat(100, () -> IntStream.range(0, 1000).parallel().filter(i -> data[i] > 0).count()));
        kinds.put("list", repeat(500, this::list));
        kinds.put("nested", repeat(8, this::nested));
        kinds.put("throwing", repeat(200, SmallStreams::throwing));
        return kinds;
    }

    private long list() {
        cells.parallelStream().forEach(cell -> cell[0]++);
        return cells.get(99)[0];
    }

    private long nested() {
        return IntStream.range(0, 100).parallel()
                .map(i -> IntStream.range(0, 1 + i).parallel().map(j -> data[i] ^ data[j]).sum()).sum();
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
        } catch (RuntimeException expected) {
            return expected.getClass().getName().hashCode();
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
