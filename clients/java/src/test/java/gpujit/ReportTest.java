package gpujit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What a report says of the work items that left the device. */
class ReportTest extends DeviceFixture {
    private static int lookUp(int[] table, int index) {
        return table[index];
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
