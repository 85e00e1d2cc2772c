import java.util.Arrays;

/** The median of several runs in milliseconds, and their spread: the interquartile range as a share of the median. */
record Timing(double median, double spread) {
    private static final int WARM_UP_RUNS = 3;
    private static final int TIMED_RUNS = 9;
    static final int RUNS = WARM_UP_RUNS + TIMED_RUNS;

    static Timing of(Runnable work) {
        for (int run = 0; run < WARM_UP_RUNS; run++) {
            work.run();
        }
        double[] millis = new double[TIMED_RUNS];
        for (int run = 0; run < TIMED_RUNS; run++) {
            long start = System.nanoTime();
            work.run();
            millis[run] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        double median = millis[TIMED_RUNS / 2];
        return new Timing(median, (millis[TIMED_RUNS * 3 / 4] - millis[TIMED_RUNS / 4]) / median);
    }

    @Override
    public String toString() {
        return String.format("%.1f ms (%2.0f%%)", median, 100 * spread);
    }
}
