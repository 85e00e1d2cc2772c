package gpujit.internal.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The decisions, on made-up times. */
class ProfileTest {
    private static final int ITEMS = 1000;
    private static final double FIRST_OFFLOAD = 200;

    private final Profile profile = new Profile("Demo.step");
    private final StringBuilder places = new StringBuilder();

    @Test
    void goesToAFasterDeviceWithinAFewCalls() {
        call(12, 80, 10);
        assertEquals("jjjddddddddd", places.toString());
        assertEquals("Demo.step, 1,000 elements: 9 calls on cpu at 10.00 ms, 3 calls on the JVM at 80.00 ms: "
                + "8.0 times as fast", Summary.describe(profile.standing()));
    }

    @Test
    void leavesASlowerDeviceAfterTwoCalls() {
        call(12, 50, 100);
        assertEquals("jjjddjjjjjjj", places.toString());
        assertEquals("the device was no faster", profile.standing().whyJvm());
    }

    @Test
    void givesACloseRaceToAJvmThatWasStillWarmingUp() {
        call(3, 70, 30);
        call(9, 16, 30);
        assertEquals("jjjddjjjjjjj", places.toString());
    }

    @Test
    void doubtsALeadOverTheJvmsFirstCall() {
        call(1, 3000, 600);
        call(6, 400, 600);
        assertEquals("jddjjjj", places.toString());
    }

    @Test
    void keepsItsFavouriteThroughAFewSlowCalls() {
        call(12, 50, 55);
        for (int call = 0; call < 5; call++) {
            assertEquals("the device was no faster", profile.standing().whyJvm());
            profile.noteJvm(ITEMS, 90_000_000, false);
        }
        assertNull(profile.standing().whyJvm());
    }

    @Test
    void allowsMoreCopyingTheLongerASiteHasRun() {
        call(1, 900, -1);
        call(9, 50, -1);
        assertEquals(5_000_000, profile.copyBudget(ITEMS));
        call(40, 50, -1);
        assertEquals(25_000_000, profile.copyBudget(ITEMS));
        call(100, 50, -1);
        assertEquals(50_000_000, profile.copyBudget(ITEMS));
    }

    @Test
    void triesAgainAsSoonAsItAllowsTheCopying() {
        call(3, 50, 10);
        profile.noteRefusal("it copies", ITEMS, 100_000_000, 4_200_000);
        call(9, 50, 10);
        assertEquals("jjjjjjjjjddd", places.toString());
    }

    @Test
    void countsOnlyTheTimeThatADeviceCouldHaveSaved() {
        call(1900, 0.3, 0.1);
        assertFalse(places.toString().contains("d"));
        call(200, 0.3, 0.1);
        assertTrue(places.toString().contains("d"));
    }

    @Test
    void waitsUntilElementsStopRunningStreams() {
        for (int call = 0; call < 100; call++) {
            assertFalse(profile.choosesDevice(ITEMS, true));
            profile.noteJvm(ITEMS, 50_000_000, true);
        }
        assertEquals(Nesting.REASON, profile.standing().whyJvm());
        call(3, 50, 10);
        assertEquals("jdd", places.toString());
    }

    @Test
    void neverTriesABriefCall() {
        call(1, 150, 0.01);
        call(10_000, 0.1, 0.01);
        assertFalse(places.toString().contains("d"));
        assertEquals(Site.TOO_BRIEF, profile.standing().whyJvm());
    }

    @ParameterizedTest
    @CsvSource({"10, 1", "10, 8", "10, 9.5", "10, 12", "10, 30", "1, 200", "10, -5", "1, -100"})
    void losesLittleToAnOracle(double jvm, double device) {
        call(1000, jvm, device);
        double best = device < 0 || device > 0.9 * jvm ? jvm : device;
        assertTrue(call(20_000, jvm, device) < 1.03 * 20_000 * best);
    }

    @Test
    void noticesThatTheJvmHasWarmedUp() {
        call(10, 60, 10);
        call(100, 2, 10);
        assertTrue(places.toString().endsWith("jjjjjjjjjj"), places.toString());
    }

    @Test
    void returnsToADaemonThatHasComeBack() {
        call(10, 60, 10);
        call(10, 60, -1);
        assertEquals("it failed", profile.standing().whyJvm());
        call(30, 60, 10);
        assertTrue(places.toString().endsWith("dddddddddd"), places.toString());
    }

    /** Takes and returns milliseconds. A negative time on the device is that of a refusal. */
    private double call(int calls, double jvm, double device) {
        double total = 0;
        for (int call = 0; call < calls; call++) {
            boolean offloads = profile.choosesDevice(ITEMS, false);
            if (offloads && device > 0) {
                double time = device + (places.indexOf("d") < 0 ? FIRST_OFFLOAD : 0);
                profile.noteDevice("cpu", ITEMS, (long) (time * 1e6));
                places.append('d');
                total += time;
                continue;
            }
            if (offloads) {
                profile.noteRefusal("it failed", ITEMS, (long) (-device * 1e6), 0);
                total -= device;
            }
            profile.noteJvm(ITEMS, (long) (jvm * 1e6), false);
            places.append('j');
            total += jvm;
        }
        return total;
    }
}
