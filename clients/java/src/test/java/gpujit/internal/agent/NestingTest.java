package gpujit.internal.agent;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import gpujit.internal.support.Parallel;
import org.junit.jupiter.api.Test;

/** How many inner streams, on which thread, keep a call from the device. */
class NestingTest {
    /** The calling thread's share is 80 of these. */
    private static final int ELEMENTS = 80 * Parallel.THREADS;

    @Test
    void isCommonInOverAnEighthOfTheCallersElements() {
        assertFalse(watch(10).wasCommon(ELEMENTS));
        assertTrue(watch(11).wasCommon(ELEMENTS));
        assertFalse(watch(0).wasCommon(ELEMENTS));
    }

    @Test
    void outlastsAnInnerCall() {
        Nesting outer = Nesting.watch();
        for (int element = 0; element < 11; element++) {
            Nesting.noteStream();
            assertFalse(Nesting.watch().wasCommon(ELEMENTS));
        }
        assertTrue(outer.wasCommon(ELEMENTS));
    }

    @Test
    void ignoresOtherThreads() throws InterruptedException {
        Nesting nesting = Nesting.watch();
        Thread other = new Thread(() -> watch(ELEMENTS));
        other.start();
        other.join();
        assertFalse(nesting.wasCommon(ELEMENTS));
    }

    private static Nesting watch(int sequentialStreams) {
        Nesting nesting = Nesting.watch();
        for (int stream = 0; stream < sequentialStreams; stream++) {
            Nesting.noteSequentialStream();
        }
        return nesting;
    }
}
