package faults;

import gpujit.Gpu;
import gpujit.Report;
import java.util.Arrays;

/** More items overflow their stacks, each after a side effect, than the JVM has room for the records of. */
final class Overflows {
    /** Too deep for a device's first stack, with these frames, and not for the JVM's. */
    private static final int DEPTH = 4000;

    private Overflows() {
    }

    static void run(Daemon daemon, int items) throws Exception {
        daemon.revive();
        int[] visits = new int[items];
        long[] sums = new long[items];
        try (Gpu gpu = daemon.connect()) {
            Report report = gpu.forEach(items, i -> sums[i] = descend(DEPTH * ++visits[i], i, 1, 2, 3, 4, 5, 6));
            Checks.require(report.deoptCount() == items && report.toString().contains("stack_overflow")
                    && report.toString().contains("records_full"), report::toString);
            System.out.println(report);
        }
        // The sum is linear in the item.
        long first = descend(DEPTH, 0, 1, 2, 3, 4, 5, 6);
        long step = descend(DEPTH, 1, 1, 2, 3, 4, 5, 6) - first;
        long[] expected = new long[items];
        Arrays.setAll(expected, i -> first + i * step);
        Checks.require(Arrays.equals(sums, expected) && Arrays.stream(visits).allMatch(count -> count == 1),
                () -> "the items that overflowed left the wrong results");
    }

    private static long descend(int depth, long a, long b, long c, long d, long e, long f, long g) {
        return depth == 0 ? a : ((((((descend(depth - 1, b, c, d, e, f, g, a) + a) * 3 + b) * 3 + c) * 3 + d) * 3 + e)
                * 3 + f) * 3 + g;
    }
}
