package gpujit.internal.heap;

import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;

import gpujit.internal.rpc.PrivateDaemon;
import gpujit.internal.rpc.Worker;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Idle shared memory is reused, and in time freed. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SegmentPoolTest {
    private static final long SMALL = 1 << 20;
    private static final long LARGE = 8 << 20;

    @Test
    void freesALargeSegmentOnlyOnceItHasLainIdle() throws InterruptedException {
        try (PrivateDaemon daemon = PrivateDaemon.start(); Worker worker = Worker.connect(daemon.socket(), "cpu", 0);
                SegmentPool patient = new SegmentPool(worker, Duration.ofHours(1));
                SegmentPool hasty = new SegmentPool(worker, Duration.ofMillis(1))) {
            Segment reused = patient.take(LARGE);
            patient.give(reused);

            Segment large = hasty.take(LARGE);
            Segment small = hasty.take(SMALL);
            hasty.give(large);
            hasty.give(small);
            while (hasty.idleBytes() > SMALL) {
                Thread.sleep(5);
            }
            assertSame(small, hasty.take(SMALL));
            assertNotSame(large, hasty.take(LARGE));
            assertSame(reused, patient.take(LARGE));
        }
    }
}
