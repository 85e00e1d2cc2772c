package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import gpujit.internal.support.Unchecked;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How the JVM finishes work items, which exception it throws, and what the report shows of them. */
class FinishingTest extends DeviceFixture {
    private static Gpu initialisersGpu;

    @Test
    void throwsTheLowestExceptionAfterAllOtherItems() {
        int[] visits = new int[LARGE];
        Exception thrown = assertThrows(IllegalStateException.class, () -> gpu.forEach(LARGE, i -> {
            visits[i]++;
            if (i % 1000 == 999) {
                throw new IllegalStateException("item " + i);
            }
        }));
        assertEquals("item 999", thrown.getMessage());
        assertEquals(List.of("item 1999", "item 2999", "item 3999", "item 4999", "item 5999"),
                Stream.of(thrown.getSuppressed()).map(Throwable::getMessage).toList());
        assertArrayEquals(ints(LARGE, i -> 1), visits);
    }

    @Test
    void throwsACheckedExceptionThatItemsShareAsItIs() {
        IOException shared = new IOException();
        Kernel kernel = i -> Unchecked.rethrow(shared);
        assertSame(shared, assertThrows(IOException.class, () -> gpu.forEach(SMALL, kernel)));
        assertEquals(0, shared.getSuppressed().length);
    }

    @Test
    void readsEveryPageOfRecordsAndReportsTheLowestThousand() {
        int count = 1_000_000;
        int[] out = ints(count, i -> i);
        Report report = gpu.forEach(count, i -> {
            int before = out[i];
            out[i] = -1;
            if (i % 4 != 0) {
                leaveDevice();
            }
            out[i] += 3 * before;
        });
        assertArrayEquals(ints(count, i -> 3 * i - 1), out);
        assertEquals(750_000, report.deoptCount());
        assertEquals(250_000, report.finishedOnDevice());
        assertArrayEquals(ints(1000, n -> n + n / 3 + 1),
                report.deopts().stream().mapToInt(deopt -> (int) deopt.workItem()).toArray());
    }

    @Test
    void reportsTheSiteAndTheEntryFrameOfAnItemThatRunsAfresh() {
        long scale = Long.parseLong("7");
        long[] out = new long[12];
        Exception thrown = assertThrows(ArithmeticException.class,
                () -> gpu.forEach(4, 3, (x, y) -> out[y * 4 + x] = divide(scale, y * 4 + x - 9)));

        Deopt deopt = gpu.lastReport().deopts().get(0);
        assertEquals(9, deopt.workItem());
        assertEquals("zero_divisor", deopt.reason());
        assertEquals(places(Stream.of(thrown.getStackTrace()).limit(2)), places(deopt.trace().stream()));
        assertEquals(1, deopt.frames().size());
        Deopt.Frame entry = deopt.frames().get(0);
        assertEquals(getClass().getName(), entry.className());
        assertEquals(0, entry.bytecodeIndex());
        assertEquals(deopt.trace().get(1).getLineNumber(), entry.line());
        assertEquals(Arrays.asList(out, 7L, null, 1, 2), entry.locals());
    }

    @Test
    void reportsTheFramesOfAnItemThatIsResumed() {
        int[] out = new int[4];
        Report report = gpu.forEach(4, i -> {
            out[i] = 5;
            if (i == 2) {
                leaveDevice();
            }
            out[i]++;
        });
        Deopt.Frame frame = report.deopts().get(0).frames().get(0);
        assertTrue(frame.bytecodeIndex() > 0);
        assertEquals(List.of(out, 2), frame.locals());
        assertArrayEquals(new int[] {6, 6, 6, 6}, out);
    }

    @Test
    void allowsACallFromWithinAKernel() {
        Gpu client = gpu;
        int[] cells = new int[40 * SMALL];
        gpu.forEach(40, row -> assertAllOnDevice(client.forEach(SMALL, column -> cells[row * SMALL + column] += row)));
        assertArrayEquals(ints(cells.length, i -> i / SMALL), cells);
        assertEquals(40, gpu.lastReport().deoptCount());
    }

    @Test
    void allowsACallFromAStaticInitialiser() {
        initialisersGpu = gpu;
        assertArrayEquals(ints(LARGE, i -> Integer.toString(i).length()), Table.DIGITS);
    }

    private static long divide(long dividend, int divisor) {
        return dividend / divisor;
    }

    private static List<String> places(Stream<StackTraceElement> trace) {
        return trace.map(at -> at.getMethodName() + " " + at.getFileName() + ":" + at.getLineNumber()).toList();
    }

    private static final class Table {
        static final int[] DIGITS = new int[LARGE];

        static {
            initialisersGpu.forEach(LARGE, i -> DIGITS[i] = Integer.toString(i).length());
        }
    }
}
