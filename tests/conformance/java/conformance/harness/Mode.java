package conformance.harness;

/** The ways to put a case on the device. */
public enum Mode {
    PLAIN(false, false),
    KEPT(false, true),
    /** With the fewest registers. The case fails unless the compiler reports spills. */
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
}
