package gpujit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** What a report says of the work items that left the device. */
class ReportTest extends DeviceFixture {
    private static int lookUp(int[] table, int index) {
        return table[index];
    }

    /** The report has a deopt, and so refers to the array. */
    private static WeakReference<int[]> deoptimize(Gpu client) {
        int[] out = new int[SMALL];
        assertThrows(ArithmeticException.class, () -> client.forEach(SMALL, i -> out[i] = 1 / i));
        return new WeakReference<>(out);
    }

    private static WeakReference<int[]> deoptimizeAndClose() {
        Gpu client = builder().connect();
        WeakReference<int[]> array = deoptimize(client);
        client.close();
        System.gc();
        assertEquals(1, client.lastReport().deoptCount());
        return array;
    }

    @Test
    void theLastReportGoesWithItsClosedGpu() {
        assertCollected(deoptimizeAndClose());
    }

    @Test
    void theLastReportGoesWithItsThread() throws Exception {
        FutureTask<WeakReference<int[]>> call = new FutureTask<>(() -> deoptimize(gpu));
        Thread thread = new Thread(call);
        thread.start();
        thread.join();
        assertCollected(call.get());
    }

    @Test
    void everyDeoptIsCountedByLineAndReason() {
        int[] table = new int[1];
        int[] results = new int[10_000];
        Throwable thrown = assertThrows(ArithmeticException.class, () -> gpu.forEach(results.length, i -> {
            int quotient = 1 / (i % 2500);
            results[i] = quotient + lookUp(table, i >= 8000 ? i % 2 : 0) + lookUp(table, i >= 9000 ? 1 : 0);
        }));
        Report report = gpu.lastReport();
        List<DeoptSite> sites = report.deoptSites();
        assertEquals(List.of("bounds_check", "zero_divisor"), sites.stream().map(DeoptSite::reason).toList());
        assertEquals(List.of(1500L, 4L), sites.stream().map(DeoptSite::count).toList());
        assertEquals("lookUp", sites.get(0).place().getMethodName());
        assertEquals(
                List.of("  1,500 items: bounds_check at " + thrown.getSuppressed()[3].getStackTrace()[0],
                        "  4 items: zero_divisor at " + thrown.getStackTrace()[0]),
                report.toString().lines().skip(2).toList());
    }
}
