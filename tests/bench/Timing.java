import java.util.Arrays;

/** The median of several runs in milliseconds, and their spread: the interquartile range as a share of the median. */
record Timing(double median, double spread) {
    private static final int WARM_UP_RUNS = 3;
    private static final int TIMED_RUNS = 9;
    static final int RUNS = WARM_UP_RUNS + TIMED_RUNS;

    static Timing of(Runnable work) {
        double[] millis = new double[RUNS];
        for (int run = 0; run < RUNS; run++) {
            long start = System.nanoTime();
            work.run();
            millis[run] = (System.nanoTime() - start) / 1e6;
        }
        return of(millis, WARM_UP_RUNS);
    }

    static Timing of(double[] millis, int warmUpRuns) {
        double[] timed = Arrays.stream(millis).skip(warmUpRuns).sorted().toArray();
        double median = timed[timed.length / 2];
        return new Timing(median, (timed[timed.length * 3 / 4] - timed[timed.length / 4]) / median);
    }

    String inMicroseconds() {
        return String.format("%.0f us (%2.0f%%)", 1000 * median, 100 * spread);
    }

    @Override
    public String toString() {
        return String.format("%.1f ms (%2.0f%%)", median, 100 * spread);
    }
}
