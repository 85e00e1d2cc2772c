package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranges, the cache, reports and threads. */
class ForEachTest extends DeviceFixture {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 7, 8, 9, 33, 1001, LARGE})
    void runsEachItemOnceAndNoOthers(int count) {
        int[] visits = new int[count + 20];
        Report report = gpu.forEach(count, i -> visits[i]++);
        assertArrayEquals(ints(visits.length, i -> i < count ? 1 : 0), visits);
        assertEquals("cpu", report.device());
        assertEquals(count, report.workItems());
        assertAllOnDevice(report);
    }

    @ParameterizedTest
    @CsvSource({"0, 5", "5, 0", "1, 1", "3, 70", "70, 3", "517, 301"})
    void runsRectangles(int width, int height) {
        int[] cells = new int[width * height];
        Report report = gpu.forEach(width, height, (x, y) -> cells[y * width + x] += 1 + x + 1000 * y);
        assertArrayEquals(ints(cells.length, i -> 1 + i % width + 1000 * (i / width)), cells);
        assertEquals(cells.length, report.workItems());
        assertAllOnDevice(report);
    }

    @Test
    void refusesNegativeRanges() {
        Exception refusal = assertThrows(IllegalArgumentException.class, () -> gpu.forEach(-1, i -> { }));
        assertEquals("count must not be negative, but is -1", refusal.getMessage());
        assertThrows(IllegalArgumentException.class, () -> gpu.forEach(-2, -2, (x, y) -> { }));
        assertThrows(IllegalArgumentException.class, () -> gpu.forEach(0, -2, (x, y) -> { }));
    }

    @Test
    void hitsTheCacheWithOtherArraysOfOtherLengths() {
        Report first = scale(new int[SMALL], 2);
        int[] values = ints(LARGE, i -> i);
        Report second = scale(values, 5);
        assertArrayEquals(ints(LARGE, i -> 5 * i), values);
        assertFalse(first.cacheHit());
        assertTrue(second.cacheHit());
        assertEquals(Duration.ZERO, second.compileTime());
        assertTrue(first.vectorRegisters() > 0);
        assertEquals(first.vectorRegisters(), second.vectorRegisters());
    }

    @Test
    void remembersEachThreadsLatestReport() throws Exception {
        assertNull(gpu.lastReport());
        Report report = gpu.forEach(3, i -> { });
        assertNull(inBackground(gpu::lastReport).get());
        assertSame(report, gpu.lastReport());

        int[] tooShort = new int[4];
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> gpu.forEach(6, i -> tooShort[i] = 1));
        assertEquals(4, gpu.lastReport().finishedOnDevice());
        assertTrue(gpu.lastReport().toString().startsWith("6 work items on cpu: 4 finished there, 2 deoptimized"));
    }

    @Test
    void servesSixteenThreads() throws Exception {
        List<Future<?>> threads = new ArrayList<>();
        for (int thread = 0; thread < 16; thread++) {
            int length = 5 + thread * thread * 400;
            threads.add(inBackground(() -> {
                int[] counts = new int[length];
                for (int round = 0; round < 30; round++) {
                    Report report = gpu.forEach(length, i -> {
                        counts[i] += length;
                        if (i == 3) {
                            leaveDevice();
                        }
                    });
                    assertEquals(length - 1, report.finishedOnDevice());
                }
                assertArrayEquals(ints(length, i -> 30 * length), counts);
                return null;
            }));
        }
        for (Future<?> thread : threads) {
            thread.get();
        }
    }

    @Test
    void refusesCallsOnceClosed() {
        gpu.close();
        assertThrows(IllegalStateException.class, () -> gpu.forEach(1, i -> { }));
        assertThrows(IllegalStateException.class, () -> gpu.keep(new int[1]));
    }

    private Report scale(int[] values, int factor) {
        return gpu.forEach(values.length, i -> values[i] *= factor);
    }
}
