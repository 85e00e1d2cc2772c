import java.util.List;
import java.util.Random;

/**
 * Times a workload as a parallel stream, and makes no call to gpujit: {@code agent.py} runs it with the agent and
 * without. It prints the median milliseconds and a checksum.
 */
public final class Streams {
    private Streams() {
    }

    /** Takes a workload's name. The first call, on the JVM or partly so, gives the results to expect. */
    public static void main(String[] arguments) {
        Workload workload = Workload.ALL.get(arguments[0]).apply(new Random(1));
        long sum = 0;
        double[] millis = new double[Timing.RUNS];
        List<Object> expected = null;
        for (int run = 0; run < millis.length; run++) {
            long start = System.nanoTime();
            sum = workload.loop().onStream();
            millis[run] = (System.nanoTime() - start) / 1e6;
            expected = run == 0 ? workload.takeOutputs() : expected;
        }
        workload.check(expected, arguments[0] + " as a stream");
        System.out.println(Timing.of(millis, Timing.WARM_UP_RUNS).median() + " " + sum);
    }
}
