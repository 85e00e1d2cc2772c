package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reductions on the device jvm, against the documented order. The conformance suite holds the others to it. */
class ReductionOrderTest {
    /** Neither associative nor commutative, so that its result spells out the tree. */
    private static final LongOperator MIX = (left, right) -> (left ^ left >>> 29) * 0x9E3779B97F4A7C15L + right;

    private final Gpu jvm = Gpu.builder().device("jvm").connect();

    @AfterEach
    void disconnect() {
        jvm.close();
    }

    private static double rough(int i) {
        return Math.scalb(i * 0x9E3779B1 / 3.0, i % 41);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 256, 257, 8193, 65_536, 65_537, (1 << 24) + 300})
    void termsCombineInTheDocumentedTree(int count) {
        long[] level = LongStream.range(0, count).toArray();
        while (level.length > 256) {
            long[] below = level;
            level = IntStream.range(0, (below.length + 255) / 256).mapToLong(run -> Arrays
                    .stream(below, 256 * run, Math.min(below.length, 256 * run + 256)).reduce(MIX::apply).orElseThrow())
                    .toArray();
        }
        assertEquals(LongStream.of(level).reduce(7, MIX::apply), jvm.reduceLong(count, 7, i -> i, MIX));
        assertEquals(count, jvm.lastReport().workItems());
        assertEquals("jvm", jvm.lastReport().device());
    }

    @ParameterizedTest
    @CsvSource({"0, 3, 1", "5000, 3, 2", "5000, 300, 1", "1500000, 7, 3"})
    void keyedTermsAreAddedInTheDocumentedOrder(int count, int keys, int width) {
        int run = Math.max(1024, 4 * keys);
        double[] totals = new double[keys * width];
        for (int start = 0; start < count; start += run) {
            double[] bins = new double[totals.length];
            for (int i = start; i < Math.min(count, start + run); i++) {
                for (int column = 0; column < width; column++) {
                    bins[i % keys * width + column] += rough(i + column);
                }
            }
            Arrays.setAll(totals, cell -> totals[cell] + bins[cell]);
        }
        double[] sums = new double[totals.length];
        Arrays.fill(sums, 1e9);
        jvm.sumDoubleByKey(count, i -> i % keys, width, (i, column) -> rough(i + column), sums);
        assertArrayEquals(Arrays.stream(totals).map(total -> 1e9 + total).toArray(), sums);
    }

    @ParameterizedTest
    @ValueSource(ints = {65_537, 81_920, 200_003})
    void whereOrderCannotMatterEveryTermStillCountsOnce(int count) {
        assertEquals(LongStream.range(0, count).map(i -> MIX.apply(i, i)).sum(),
                jvm.sumLong(count, i -> MIX.apply(i, i)));
        assertEquals(1, jvm.minInt(count, i -> count - i));
        assertEquals(-1.0, jvm.maxDouble(count, i -> i - count));
    }

    @Test
    void aSumIsTheReductionByPlus() {
        double sum = jvm.sumDouble(100_000, ReductionOrderTest::rough);
        assertEquals(jvm.reduceDouble(100_000, 0, ReductionOrderTest::rough, Double::sum), sum);
        assertNotEquals(IntStream.range(0, 100_000).mapToDouble(ReductionOrderTest::rough).reduce(0, Double::sum), sum);
    }

    @Test
    void aKeyWithNoTermsKeepsItsBits() {
        double[] sums = {-0.0, -0.0};
        jvm.sumDoubleByKey(1, i -> 1, i -> 0, sums);
        assertArrayEquals(new double[] {-0.0, 0.0}, sums);
    }

    @Test
    void anEmptyRangeGivesTheIdentity() {
        assertEquals(List.of(0, Integer.MAX_VALUE, Integer.MIN_VALUE, 9),
                List.of(jvm.sumInt(0, i -> 1), jvm.minInt(0, i -> 1), jvm.maxInt(0, i -> 1),
                        jvm.reduceInt(0, 9, i -> 1, Integer::sum)));
        assertEquals(List.of(0L, Long.MAX_VALUE, Long.MIN_VALUE),
                List.of(jvm.sumLong(0, i -> 1), jvm.minLong(0, i -> 1), jvm.maxLong(0, i -> 1)));
        assertEquals(List.of(0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY),
                List.of(jvm.sumDouble(0, i -> 1), jvm.minDouble(0, i -> 1), jvm.maxDouble(0, i -> 1)));
    }

    @Test
    void badArgumentsAreRefusedByName() {
        assertEquals("count must not be negative, but is -1",
                assertThrows(IllegalArgumentException.class, () -> jvm.sumInt(-1, i -> 1)).getMessage());
        assertEquals("term", assertThrows(NullPointerException.class, () -> jvm.sumInt(1, null)).getMessage());
        assertEquals("width must be positive, but is 0", assertThrows(IllegalArgumentException.class,
                () -> jvm.sumIntByKey(1, i -> 0, 0, (i, column) -> 1, new int[4])).getMessage());
        assertEquals("the length of sums must be a multiple of the width 3, but is 4",
                assertThrows(IllegalArgumentException.class,
                        () -> jvm.sumIntByKey(1, i -> 0, 3, (i, column) -> 1, new int[4])).getMessage());
    }
}
