package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What goes to the device of an object graph, and that just what work items wrote comes back. */
class GraphWriteBackTest extends DeviceFixture {
    /** Enough objects for several pieces, and for their copying to be specialised. */
    private static final int MANY = 70_001;
    private static final int CALLS = 20;

    private static final class Cell {
        int count;
        Integer boxed = 0;
        int[] row = new int[1];
        Object payload;
    }

    private static final class Everything {
        boolean flag;
        byte tiny;
        char letter;
        short small;
        int whole;
        long wide;
        float single;
        double precise;

        void step(int i) {
            flag ^= i % 3 == 0;
            tiny -= (byte) i;
            letter -= (char) i;
            small -= (short) i;
            whole -= i << 15;
            wide -= (long) i << 47;
            single = -single - i;
            precise = -precise - i;
        }

        List<Object> values() {
            return List.of(flag, tiny, letter, small, whole, wide, single, precise);
        }
    }

    @Test
    void losesNoUpdateOfAnotherThreadToObjectsInBetween() throws Exception {
        Cell[] cells = cells(2000);
        int passes = whileOddOnesAreCounted(cells.length, i -> {
            cells[i].count++;
            cells[i].boxed++;
            cells[i].row[0]++;
        }, () -> repeat(cells.length / 2, i -> {
            Cell cell = cells[2 * i];
            cell.count++;
            cell.boxed++;
            cell.row[0]++;
        }));
        int[] expected = ints(cells.length, i -> i % 2 == 0 ? CALLS : passes);
        assertArrayEquals(expected, ints(cells.length, i -> cells[i].count));
        assertArrayEquals(expected, ints(cells.length, i -> cells[i].boxed));
        assertArrayEquals(expected, ints(cells.length, i -> cells[i].row[0]));
    }

    @Test
    void losesNoUpdateOfAnotherThreadToAListOrAnAtomicArray() throws Exception {
        List<Integer> list = new ArrayList<>(Collections.nCopies(2000, 0));
        AtomicIntegerArray atomics = new AtomicIntegerArray(list.size());
        int passes = whileOddOnesAreCounted(list.size(), i -> list.set(i, atomics.incrementAndGet(i)),
                () -> repeat(list.size() / 2, i -> {
                    list.set(2 * i, list.get(2 * i) + 1);
                    atomics.incrementAndGet(2 * i);
                }));
        int[] expected = ints(list.size(), i -> i % 2 == 0 ? CALLS : passes);
        assertArrayEquals(expected, ints(list.size(), list::get));
        assertArrayEquals(expected, ints(list.size(), atomics::get));
    }

    @Test
    void seesAWriteOfZeroOrNullToAFieldThatIsNeverRead() {
        Cell[] cells = cells(SMALL);
        Object old = new Object();
        for (Cell cell : cells) {
            cell.count = 7;
            cell.payload = old;
        }
        assertAllOnDevice(gpu.forEach(SMALL / 2, i -> {
            cells[i].count = 0;
            cells[i].payload = null;
        }));
        for (int i = 0; i < SMALL; i++) {
            assertEquals(i < SMALL / 2 ? 0 : 7, cells[i].count);
            assertSame(i < SMALL / 2 ? null : old, cells[i].payload);
        }
    }

    @Test
    void doesNotFollowAFieldThatIsNeverRead() {
        Cell[] cells = cells(SMALL);
        Kernel kernel = i -> cells[i].payload = cells[i];
        assertAllOnDevice(gpu.forEach(SMALL, kernel));
        // Had the walk met this, its class would have needed new code.
        cells[0].payload = new Everything();
        assertTrue(gpu.forEach(SMALL, kernel).cacheHit());
        assertSame(cells[0], cells[0].payload);
    }

    @ParameterizedTest
    @ValueSource(ints = {SMALL, MANY})
    void copiesEveryTypeOfFieldOfOldAndNewObjects(int length) {
        Everything[] all = new Everything[length];
        assertAllOnDevice(gpu.forEach(length, i -> {
            all[i] = new Everything();
            all[i].step(i);
        }));
        System.gc();
        assertAllOnDevice(gpu.forEach(length, i -> all[i].step(i + 1)));
        for (int i = 0; i < length; i++) {
            Everything expected = new Everything();
            expected.step(i);
            expected.step(i + 1);
            assertEquals(expected.values(), all[i].values());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {65_531, 65_532, 65_533, 2 * MANY})
    void keepsIdentityInAnArrayAsLongAsAPieceOrLonger(int length) {
        Cell[] distinct = cells(1000);
        Cell[] from = new Cell[length];
        Arrays.setAll(from, i -> i % 7 == 0 ? null : distinct[i % distinct.length]);
        Cell[] to = new Cell[length + 1];
        to[length] = distinct[0];
        assertAllOnDevice(gpu.forEach(length, i -> to[length - 1 - i] = from[i]));
        for (int i = 0; i < length; i++) {
            assertSame(from[i], to[length - 1 - i]);
        }
        assertSame(distinct[0], to[length]);
    }

    @Test
    void writesBackLargeAndKeptArraysThatOnlyTheGraphReaches() {
        Cell[] cells = cells(4);
        cells[1].row = new int[LARGE];
        cells[2].row = cells[1].row;
        try (Gpu.Resident kept = gpu.keep(cells[3].row)) {
            assertAllOnDevice(gpu.forEach(cells.length, i -> cells[i].row[i == 2 ? LARGE - 1 : 0] += i + 1));
            assertEquals(0, cells[3].row[0]);
            kept.fetch(cells[3].row);
        }
        assertArrayEquals(new int[] {1, 2, 2, 4}, ints(cells.length, i -> cells[i].row[0]));
        assertEquals(3, cells[1].row[LARGE - 1]);
    }

    @Test
    void aNewObjectIsOneObjectToTheHeapAndToAResumedItem() {
        Cell[] cells = cells(SMALL);
        boolean[] same = new boolean[SMALL];
        Report report = gpu.forEach(SMALL, i -> {
            Cell made = new Cell();
            cells[i].payload = made;
            leaveDevice();
            same[i] = cells[i].payload == made;
        });
        assertEquals(SMALL, report.deoptCount());
        for (int i = 0; i < SMALL; i++) {
            assertTrue(same[i]);
        }
        // The graph's memory has been given up by now.
        assertTrue(report.deopts().get(5).frames().get(0).locals().contains(cells[5].payload));
    }

    @Test
    void aFailedCallLeavesTheObjectsAsTheyWere() {
        Cell[] cells = cells(SMALL);
        try (Gpu hasty = builder().timeout(Duration.ofMillis(200)).connect()) {
            assertThrows(GpuException.class, () -> hasty.forEach(SMALL, i -> {
                cells[i].payload = new Cell();
                while (true) {
                    cells[i].count = (cells[i].count + 1) | 1;
                }
            }));
        }
        for (Cell cell : cells) {
            assertEquals(0, cell.count);
            assertNull(cell.payload);
        }
    }

    private static Cell[] cells(int length) {
        Cell[] cells = new Cell[length];
        Arrays.setAll(cells, i -> new Cell());
        return cells;
    }

    private void repeat(int count, Kernel kernel) {
        for (int call = 0; call < CALLS; call++) {
            assertAllOnDevice(gpu.forEach(count, kernel));
        }
    }
}
