package conformance.harness;

import static org.junit.jupiter.api.Assertions.assertTrue;

import gpujit.Report;

/** The ways to put a case on the device. */
public enum Mode {
    PLAIN(false, false),
    KEPT(false, true),
    /** With the fewest registers. The case fails unless our register allocator reports spills. */
    SPILLED(true, false),
    SPILLED_AND_KEPT(true, true);

    private final boolean spills;
    private final boolean keepsArrays;

    Mode(boolean spills, boolean keepsArrays) {
        this.spills = spills;
        this.keepsArrays = keepsArrays;
    }

    boolean spills() {
        return spills;
    }

    boolean keepsArrays() {
        return keepsArrays;
    }

    /** NVIDIA's driver allocates its own registers, and no fewer than 24, so it may have no need to spill. */
    static boolean canForceSpills(Report report) {
        return !report.device().startsWith("cuda");
    }

    void assertSpills(Report report) {
        assertTrue(!spills || report.spills() > 0 || !canForceSpills(report), "The case should spill");
    }
}
