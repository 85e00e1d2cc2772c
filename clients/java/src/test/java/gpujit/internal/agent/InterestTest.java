package gpujit.internal.agent;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** Which of a site's calls are read. */
class InterestTest {
    private final Interest interest = new Interest();

    @Test
    void isLostInCallsThatNeverEnd() {
        lose(100);
        assertFalse(interest.extendsTo(100));
        assertFalse(interest.extendsTo(200));
        assertTrue(interest.extendsTo(202));
    }

    @Test
    void returnsWithALongCall() {
        lose(100);
        interest.noteLong(100);
        lose(100);
    }

    @Test
    void staysInALongSizeAmongManyBriefOnes() {
        interest.noteBegun(1_000_000);
        interest.noteLong(1_000_000);
        lose(100);
        assertFalse(interest.extendsTo(100));
        assertTrue(interest.extendsTo(1_000_000));
    }

    private void lose(long size) {
        for (int call = 0; call < Interest.BRIEF_CALLS; call++) {
            assertTrue(interest.extendsTo(size));
            interest.noteBegun(size);
        }
    }
}
