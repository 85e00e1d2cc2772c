package conformance.generator;

import java.util.List;

/**
 * How a kernel is compiled and run.
 *
 * @param modes a value for {@code $GPUJIT_STRESS}
 * @param registers a cap on each register file, or zero
 */
record Stress(String modes, int registers) {
    static final Stress NONE = new Stress("", 0);

    /** Those that go with every pass. Each version of a kernel meets each mode. */
    static final List<String> MIXES =
            List.of("fail_guards", "junk_lanes,page_after", "one_lane,page_after", "fail_guards,decline",
                    "junk_lanes,decline,page_before", "fail_guards,one_lane");

    private static final int[] CAPS = {0, 1, 0, 1, 0, 0, 9};

    /** Half of all turns have no mode, a quarter have a mix, and a quarter lack one optional pass. */
    static Stress atTurn(long turn, List<String> switches) {
        List<String> choices = turn % 2 == 0 ? List.of("") : turn % 4 == 1 ? MIXES : switches;
        return new Stress(choices.get((int) (turn / 4 % choices.size())), CAPS[(int) (turn % CAPS.length)]);
    }

    /** Whether work items leave the device for no fault of their own. */
    boolean forcesDeopts() {
        return modes.contains("fail_guards");
    }

    /** As the options of a {@link Campaign}. */
    @Override
    public String toString() {
        return "--stress '" + modes + "' --registers " + registers;
    }
}
