package gpujit.internal.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** How the heap and the stacks grow, and where they stop. */
class AppetiteTest {
    private static final long MEBIBYTE = 1 << 20;

    private final Appetite appetite = new Appetite();

    @Test
    void theFirstRoomFollowsTheRangeUpToALimit() {
        assertEquals(5 * MEBIBYTE, appetite.room(8192));
        assertEquals(516 * MEBIBYTE, appetite.room((long) Integer.MAX_VALUE * Integer.MAX_VALUE));
    }

    @Test
    void aFullHeapGrowsSeveralTimesOrPastTheDemand() {
        appetite.noteHeapFull(4 * MEBIBYTE, 5 * MEBIBYTE);
        assertEquals(16 * MEBIBYTE, appetite.room(1));
        appetite.noteHeapFull(16 * MEBIBYTE, 50 * MEBIBYTE);
        assertEquals(100 * MEBIBYTE, appetite.room(1));
        appetite.noteHeapFull(100 * MEBIBYTE, Long.MAX_VALUE);
        assertTrue(appetite.room(1) > 100 * MEBIBYTE && appetite.room(1) <= Runtime.getRuntime().maxMemory());
    }

    @Test
    void stacksStopGrowingBeforeTheirRecordsAreTooLargeToSend() {
        appetite.noteStackOverflow(MEBIBYTE, 1);
        assertEquals(8 * MEBIBYTE, appetite.stackBytes());
        appetite.noteStackOverflow(8 * MEBIBYTE, 1);
        assertEquals(16 * MEBIBYTE, appetite.stackBytes());
        appetite.noteStackOverflow(MEBIBYTE, 512);
        assertEquals(2 * MEBIBYTE, appetite.stackBytes());
    }
}
