package conformance.objects;

import static conformance.harness.Conformance.connection;
import static conformance.harness.Conformance.large;
import static org.junit.jupiter.api.Assertions.assertEquals;

import conformance.harness.Mode;
import gpujit.Kernel;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Offsets past 2 GiB, on the device and in the sidecar's mappings. */
class HugeArrayTest {
    private record Table(long[] cells) {
    }

    @Test
    void anArrayAboveTwoGibibytes() {
        int length = large((1 << 28) + 1000);
        int count = 2000;
        int stride = (length - 1) / count;
        Table table = new Table(new long[length]);
        for (int i = 0; i < count; i++) {
            table.cells()[length - 1 - i * stride] = i;
        }
        Kernel kernel = i -> table.cells()[length - 1 - i * stride] += 1L << 40;
        assertEquals(count, connection(Mode.PLAIN).forEach(count, kernel).finishedOnDevice());
        for (int i = 0; i < count; i++) {
            assertEquals((1L << 40) + i, table.cells()[length - 1 - i * stride]);
        }
        assertEquals(count, LongStream.of(table.cells()).filter(cell -> cell != 0).count());
    }
}
