package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reductions and loops over lists look like one call, though they are made of several kernels. */
class PassesTest extends DeviceFixture {
    private static final int SEVERAL_BATCHES = 9_000_000;

    private static long triangle(long count) {
        return count * (count - 1) / 2;
    }

    private static int viaJvm(int value) {
        leaveDevice();
        return value;
    }

    @Test
    void batchesShareOneReport() {
        assertEquals(triangle(SEVERAL_BATCHES), gpu.sumLong(SEVERAL_BATCHES, i -> i % 5000 == 0 ? viaJvm(i) : i));
        Report report = gpu.lastReport();
        assertEquals(SEVERAL_BATCHES, report.workItems());
        assertEquals(SEVERAL_BATCHES - 1800, report.finishedOnDevice());
        assertEquals(1800, report.deoptCount());
        assertEquals(Stream.iterate(0L, item -> item + 5000).limit(1000).toList(),
                report.deopts().stream().map(Deopt::workItem).toList());
        assertEquals(List.of(1800L), report.deoptSites().stream().map(DeoptSite::count).toList());
    }

    @Test
    void theLowestExceptionsOfAllBatchesAreThrown() {
        int[] none = {};
        Throwable thrown = assertThrows(ArrayIndexOutOfBoundsException.class,
                () -> gpu.sumInt(SEVERAL_BATCHES, i -> i % 1_000_000 == 999_999 ? none[i / 1_000_000] : 0));
        assertEquals(Stream.of(0, 1, 2, 3, 4, 5).map(i -> "Index " + i + " out of bounds for length 0").toList(),
                Stream.concat(Stream.of(thrown), Stream.of(thrown.getSuppressed())).map(Throwable::getMessage)
                        .toList());
        assertEquals(9, gpu.lastReport().deoptCount());
    }

    @Test
    void theUsersFunctionLooksLikeTheKernel() {
        int[] values = new int[SMALL];
        Throwable thrown = assertThrows(ArrayIndexOutOfBoundsException.class,
                () -> gpu.sumDouble(SMALL + 1, i -> values[i]));
        assertFalse(Arrays.toString(thrown.getStackTrace()).contains("wrapper"));
        StackTraceElement place = thrown.getStackTrace()[0];
        Deopt deopt = gpu.lastReport().deopts().get(0);
        assertEquals(List.of(place.toString()), deopt.trace().stream().map(Object::toString).toList());
        assertEquals(1, deopt.frames().size());
        assertEquals(place.getMethodName(), deopt.frames().get(0).methodName());
        assertEquals(place.getLineNumber(), deopt.frames().get(0).line());
        assertEquals(List.of(values, SMALL), deopt.frames().get(0).locals());
    }

    @Test
    void anOperatorThatLeavesTheDeviceIsReported() {
        assertEquals(triangle(1000), gpu.reduceInt(1000, 0, i -> i, (left, right) -> viaJvm(left + right)));
        Report report = gpu.lastReport();
        assertAllOnDevice(report);
        assertEquals(1, report.deoptSites().size());
        assertTrue(report.deoptSites().get(0).combining());
        assertTrue(report.toString().contains("5 combining steps: call"), report::toString);
    }

    @Test
    void aTermsExceptionComesBeforeTheOperators() {
        LongOperator failing = (left, right) -> left / (right - 300);
        assertThrows(ArithmeticException.class, () -> gpu.reduceLong(1000, 0, i -> i, failing));
        long[] none = {};
        assertThrows(ArrayIndexOutOfBoundsException.class,
                () -> gpu.reduceLong(SEVERAL_BATCHES, 0, i -> i == SEVERAL_BATCHES - 1 ? none[0] : i, failing));
    }

    @Test
    void keptArraysAreReadAndAddedToOnTheDevice() {
        int[] values = new int[LARGE];
        long[] sums = new long[2];
        try (Gpu.Resident kept = gpu.keep(values, sums)) {
            gpu.forEach(LARGE, i -> values[i] = i);
            assertEquals(triangle(LARGE), gpu.sumLong(LARGE, i -> values[i]));
            assertAllOnDevice(gpu.sumLongByKey(LARGE, i -> values[i] == 0 ? 0 : 1, i -> 1, sums));
            assertEquals(0, values[LARGE - 1] + sums[1]);
            kept.fetch(sums);
            assertArrayEquals(new long[] {1, LARGE - 1}, sums);
        }
    }

    @Test
    void threadsReduceWhileOthersBringEveryKeptArrayHome() throws Exception {
        List<FutureTask<Void>> threads = new ArrayList<>();
        for (int thread = 0; thread < 4; thread++) {
            int offset = thread;
            int leaving = thread % 2 == 0 ? 5 : -1;
            threads.add(inBackground(() -> {
                for (int round = 0; round < 20; round++) {
                    int added = offset + round;
                    assertEquals(triangle(20_000) + 20_000L * added,
                            gpu.sumLong(20_000, i -> added + (i == leaving ? viaJvm(i) : i)));
                }
                return null;
            }));
        }
        for (FutureTask<Void> thread : threads) {
            thread.get();
        }
    }

    @Test
    void aTermMayItselfReduce() {
        Gpu shared = gpu;
        assertEquals(2 * triangle(20_000),
                gpu.sumLong(20_000, i -> i < 2 ? shared.sumLong(20_000, inner -> inner) : 0));
        assertEquals(2, gpu.lastReport().deoptCount());
    }

    @Test
    void aReductionThatFailsLeavesTheNextUnharmed() {
        try (Gpu impatient = builder().timeout(Duration.ofMillis(500)).connect()) {
            Kernel endless = endless(new int[LARGE]);
            int[] sums = {3};
            assertThrows(GpuException.class, () -> impatient.sumIntByKey(LARGE, i -> 0, i -> {
                endless.run(i);
                return 1;
            }, sums));
            assertArrayEquals(new int[] {3}, sums);
            assertEquals(triangle(LARGE), impatient.sumLong(LARGE, i -> i));
        }
    }

    @Test
    void anEmptyListHasAReport() {
        assertEquals(0, gpu.forEach(List.<String>of(), String::length).workItems());
        assertEquals("cpu", gpu.lastReport().device());
    }
}
