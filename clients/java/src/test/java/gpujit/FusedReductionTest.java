package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Terms that are folded as they are computed give what stored ones do, and no side effect happens twice. */
class FusedReductionTest extends DeviceFixture {
    /** Enough for whole runs to be work items, whatever the number of cores. */
    private static final int MANY = 256 * 128 * Runtime.getRuntime().availableProcessors() + 77;

    private static long mix(long left, long right) {
        return (left ^ left >>> 29) * 0x9E3779B97F4A7C15L + right;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 15, 17, 511, 4097, 65_536, 1_048_577})
    void everyTermCountsOnce(int count) {
        int[] values = ints(count, i -> (int) mix(i, i));
        assertEquals(IntStream.of(values).asLongStream().sum(), gpu.sumLong(count, i -> values[i]));
        assertAllOnDevice(gpu.lastReport());
        assertEquals(count, gpu.lastReport().workItems());
        assertEquals(IntStream.of(values).min().orElseThrow(), gpu.minInt(count, i -> values[i]));
    }

    @Test
    void theLongestRangeDoesNotWrap() {
        assertEquals(Integer.MAX_VALUE - 1, gpu.maxInt(Integer.MAX_VALUE, i -> i < 0 ? Integer.MAX_VALUE : i));
    }

    @Test
    void runsKeepTheDocumentedTree() {
        try (Gpu jvm = Gpu.builder().device("jvm").connect()) {
            assertEquals(jvm.reduceLong(MANY, 7, i -> i, FusedReductionTest::mix),
                    gpu.reduceLong(MANY, 7, i -> i, FusedReductionTest::mix));
            assertEquals(jvm.sumDouble(MANY, i -> 1.0 / (i + 1)), gpu.sumDouble(MANY, i -> 1.0 / (i + 1)));
        }
    }

    @Test
    void sideEffectsHappenOnceThoughATermDeoptimizes() {
        int[] visits = new int[LARGE];
        AtomicInteger total = new AtomicInteger();
        try (Gpu.Resident kept = gpu.keep(visits)) {
            assertEquals(LARGE, gpu.sumInt(LARGE, i -> leavingAt(9, i, ++visits[i])));
            gpu.sumInt(LARGE, i -> leavingAt(9, i, total.incrementAndGet()));
        }
        assertArrayEquals(ints(LARGE, i -> 1), visits);
        assertEquals(LARGE, total.get());
    }

    @Test
    void aPureTermThatDeoptimizesIsReportedAsItsOwnItem() {
        for (int leaving : new int[] {-1, 12_345, 12_346, -1, -1}) {
            assertEquals(LARGE, gpu.sumInt(LARGE, i -> leavingAt(leaving, i, 1)));
            assertEquals(leaving < 0 ? List.of() : List.of((long) leaving),
                    gpu.lastReport().deopts().stream().map(Deopt::workItem).toList());
        }
    }

    private static int leavingAt(int leaving, int item, int value) {
        if (item == leaving) {
            leaveDevice();
        }
        return value;
    }
}
