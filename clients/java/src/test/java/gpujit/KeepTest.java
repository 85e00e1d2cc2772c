package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Arrays that stay on the device. */
class KeepTest extends DeviceFixture {
    private final int[] values = ints(LARGE, i -> i);

    @Test
    void changesReachTheJvmOnlyAtFetchAndClose() {
        try (Gpu.Resident kept = gpu.keep(values, new byte[0])) {
            increment(gpu, values);
            assertAdded(0);
            kept.fetch(values);
            assertAdded(1);
            increment(gpu, values);
        }
        assertAdded(2);
        increment(gpu, values);
        assertAdded(3);
    }

    @Test
    void aMatrixMayHaveMoreRowsThanAClientHasSegments() {
        int[][] matrix = new int[4200][];
        Arrays.setAll(matrix, row -> ints(row % 7, column -> row + column));
        try (Gpu.Resident kept = gpu.keep(matrix[1], (Object[]) matrix)) {
            assertEquals(matrix.length, gpu.forEach(matrix.length, row -> {
                for (int column = 0; column < matrix[row].length; column++) {
                    matrix[row][column] *= 2;
                }
            }).finishedOnDevice());
            kept.fetch(matrix[2]);
            assertArrayEquals(new int[] {4, 6}, matrix[2]);
            assertArrayEquals(new int[] {3, 4, 5}, matrix[3]);
        }
        for (int row = 0; row < matrix.length; row++) {
            int first = row;
            assertArrayEquals(ints(row % 7, column -> 2 * (first + column)), matrix[row]);
        }
    }

    @Test
    void changesReachTheDeviceOnlyAtSend() {
        int[] source = values;
        int[] seen = new int[SMALL];
        try (Gpu.Resident kept = gpu.keep(source)) {
            Arrays.fill(source, -1);
            gpu.forEach(SMALL, i -> seen[i] = source[i]);
            assertArrayEquals(ints(SMALL, i -> i), seen);
            kept.send(source);
            gpu.forEach(SMALL, i -> seen[i] = source[i]);
            assertArrayEquals(ints(SMALL, i -> -1), seen);
        }
    }

    @Test
    void theJvmFinishesItemsOnCurrentContentsAndAnExceptionLeavesThemValid() {
        int[] array = values;
        try (Gpu.Resident kept = gpu.keep(array)) {
            increment(gpu, array);
            assertThrows(ArrayIndexOutOfBoundsException.class, () -> gpu.forEach(LARGE + 1, i -> {
                array[i]++;
                if (i % 100 == 0) {
                    leaveDevice();
                }
                array[i]++;
            }));
            increment(gpu, array);
        }
        assertAdded(4);
    }

    @Test
    void theJvmSeesCurrentContentsOfAnArrayThatIsNotCaptured() {
        AtomicReference<int[]> holder = new AtomicReference<>(values);
        try (Gpu.Resident kept = gpu.keep(values)) {
            increment(gpu, values);
            gpu.forEach(LARGE, i -> holder.get()[i]++);
            increment(gpu, values);
        }
        assertAdded(3);
    }

    @Test
    void aNestedCallWorksOnThem() {
        Gpu client = gpu;
        int[] array = values;
        try (Gpu.Resident kept = gpu.keep(array)) {
            increment(gpu, array);
            gpu.forEach(7, part -> client.forEach(LARGE, i -> {
                if (i % 7 == part) {
                    array[i]++;
                }
            }));
            increment(gpu, array);
        }
        assertAdded(3);
    }

    @Test
    void threadsThatDeoptimizeDoNotDisturbEachOthersArrays() throws Exception {
        List<Future<int[]>> threads = new ArrayList<>();
        for (int thread = 0; thread < 8; thread++) {
            threads.add(inBackground(() -> {
                int[] own = new int[5000];
                try (Gpu.Resident kept = gpu.keep(own)) {
                    for (int round = 0; round < 40; round++) {
                        int leaver = round % 4 == 0 ? round : -1;
                        gpu.forEach(own.length, i -> {
                            if (i == leaver) {
                                leaveDevice();
                            }
                            own[i]++;
                        });
                    }
                }
                return own;
            }));
        }
        for (Future<int[]> thread : threads) {
            assertArrayEquals(ints(5000, i -> 40), thread.get());
        }
    }

    @Test
    void aFailedCallLosesThoseThatItCaptured() {
        int[] bystander = new int[SMALL];
        try (Gpu hasty = builder().timeout(Duration.ofSeconds(1)).connect()) {
            try (Gpu.Resident kept = hasty.keep(values, bystander)) {
                increment(hasty, values);
                kept.fetch(values);
                increment(hasty, values);
                increment(hasty, bystander);
                assertThrows(GpuException.class, () -> hasty.forEach(SMALL, endless(values)));

                assertTrue(assertThrows(GpuException.class, () -> kept.fetch(values)).getMessage().contains("lost"));
                assertThrows(GpuException.class, () -> kept.send(values));
                assertThrows(GpuException.class, () -> increment(hasty, values));
            }
            assertAdded(1);
            assertArrayEquals(ints(SMALL, i -> 1), bystander);
            increment(hasty, values);
            assertAdded(2);
        }
    }

    @Test
    void closingTellsOfResultsThatWereLostUnnoticed() {
        Gpu.Resident kept = gpu.keep(values);
        increment(gpu, values);
        ProcessHandle worker = workerOf(gpu);
        worker.destroyForcibly();
        worker.onExit().join();
        assertThrows(GpuException.class, kept::close);
        assertAdded(0);
        assertWorks(gpu);
    }

    @Test
    void closingTheGpuFetchesThem() {
        Gpu.Resident kept = gpu.keep(values);
        increment(gpu, values);
        gpu.close();
        kept.close();
        assertAdded(1);
    }

    @Test
    void refusesMisuse() {
        Exception refusal = assertThrows(IllegalArgumentException.class, () -> gpu.keep(values, (Object) new int[1][]));
        assertEquals("only arrays of primitives can be kept, not int[][]", refusal.getMessage());
        assertThrows(IllegalArgumentException.class, () -> gpu.keep("text"));
        assertThrows(NullPointerException.class, () -> gpu.keep(null));

        Gpu.Resident kept = gpu.keep(values, values);
        assertThrows(IllegalStateException.class, () -> gpu.keep(values));
        assertThrows(IllegalArgumentException.class, () -> kept.fetch(new int[1]));
        kept.close();
        assertThrows(IllegalStateException.class, () -> kept.fetch(values));

        try (Gpu.Resident again = gpu.keep(values)) {
            kept.close();
            increment(gpu, values);
            assertAdded(0);
        }
    }

    private static void increment(Gpu client, int[] array) {
        assertAllOnDevice(client.forEach(array.length, i -> array[i]++));
    }

    private void assertAdded(int amount) {
        assertArrayEquals(ints(LARGE, i -> i + amount), values);
    }
}
