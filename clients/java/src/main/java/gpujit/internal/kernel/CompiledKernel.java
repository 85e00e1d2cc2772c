package gpujit.internal.kernel;

import gpujit.internal.heap.Access;
import gpujit.internal.heap.Cover;
import gpujit.internal.objects.Layout;
import java.time.Duration;
import java.util.List;

/**
 * Code that a worker holds, by its number there, with what it does to each argument and what it cost.
 *
 * @param covers has null for an argument that has none
 */
public record CompiledKernel(long number, List<Access> access, List<Cover> covers, Layout layout,
        Statistics statistics) {
    /** The compiler's part of a report. */
    public record Statistics(boolean cacheHit, Duration time, int vectorRegisters, int scalarRegisters, int spills,
            int scratchBytes, int occupancy) {
        /** For a call that needed no code. */
        public static final Statistics NONE = new Statistics(false, Duration.ZERO, 0, 0, 0, 0, 0);

        /** Returns these, for a call that first got other code, with that compilation counted in. */
        public Statistics after(Statistics earlier) {
            return earlier == NONE ? this : new Statistics(cacheHit && earlier.cacheHit, time.plus(earlier.time),
                    vectorRegisters, scalarRegisters, spills, scratchBytes, occupancy);
        }
    }

    /** Returns this kernel as a call that finds it in a cache sees it. */
    CompiledKernel reused() {
        return new CompiledKernel(number, access, covers, layout, new Statistics(true, Duration.ZERO,
                statistics.vectorRegisters(), statistics.scalarRegisters(), statistics.spills(),
                statistics.scratchBytes(), statistics.occupancy()));
    }
}
