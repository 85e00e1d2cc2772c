package gpujit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** A reduction is several calls, and one of them may fail when its terms have already had side effects. */
class ReductionFailureTest extends DeviceFixture {
    /** More than one batch holds. */
    private static final int TERMS = (1 << 22) + 1000;

    private static ProcessHandle doomed;

    @Test
    void itIsFinishedWithoutItsWorker() {
        doomed = workerOf(gpu);
        int[] visits = new int[TERMS];
        long sum = gpu.sumLong(TERMS, i -> {
            visits[i]++;
            if (i == 5) {
                killWorker();
            }
            return i;
        });
        assertEquals((long) TERMS * (TERMS - 1) / 2, sum);
        assertTrue(Arrays.stream(visits).allMatch(count -> count == 1));
    }

    @Test
    void itIsNotFinishedOnceAKeptArraysResultsAreLost() {
        int[] kept = new int[1000];
        try (Gpu limited = builder().timeout(Duration.ofMillis(500)).connect()) {
            limited.keep(kept);
            LongOperator endless = (left, right) -> {
                while (kept[0] > 0) {
                    kept[1]++;
                }
                return left;
            };
            assertThrows(GpuException.class, () -> limited.reduceLong(kept.length, 0, i -> kept[i] = 7, endless));
            assertEquals(0, kept[0]);
        }
    }

    @Test
    void aLaterBatchThatTimesOutSaysWhatStays() {
        int[] visits = new int[TERMS];
        try (Gpu limited = builder().timeout(Duration.ofSeconds(1)).connect()) {
            String message = assertThrows(GpuException.class, () -> limited.sumLong(TERMS, i -> {
                do {
                    visits[i] |= 1;
                } while (i == TERMS - 1);
                return i;
            })).getMessage();
            // On a slow enough machine it is the first batch that times out.
            assertEquals(visits[0] == 1, message.contains("earlier items stay"), message);
            assertTrue(message.contains("timeout"), message);
        }
    }

    private static void killWorker() {
        doomed.destroyForcibly();
        doomed.onExit().join();
    }
}
