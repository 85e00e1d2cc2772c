import java.util.Arrays;
import java.util.Locale;

/** The median of several runs in milliseconds, and their spread: the interquartile range as a share of the median. */
record Timing(double median, double spread) {
    static final boolean QUICK = Boolean.getBoolean("bench.quick");
    static final int WARM_UP_RUNS = QUICK ? 1 : 3;
    static final int RUNS = WARM_UP_RUNS + (QUICK ? 1 : 9);

    static Timing of(Runnable work) {
        double[] millis = new double[RUNS];
        Arrays.setAll(millis, run -> millis(work));
        return of(millis, WARM_UP_RUNS);
    }

    static Timing of(double[] millis, int warmUpRuns) {
        double[] timed = Arrays.stream(millis).skip(warmUpRuns).sorted().toArray();
        double median = timed[timed.length / 2];
        return new Timing(median, (timed[timed.length * 3 / 4] - timed[timed.length / 4]) / median);
    }

    static double millis(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }

    String inMicroseconds() {
        return String.format(Locale.ROOT, "%.1f us (%.0f%%)", 1000 * median, 100 * spread);
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.1f (%.0f%%)", median, 100 * spread);
    }
}
