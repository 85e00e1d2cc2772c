import gpujit.Gpu;
import gpujit.Kernel;
import gpujit.Report;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks and times one workload. It prints its row of the table cell by cell, which shows how far it has got. */
public final class Trial {
    private static final String NAME = "%-13s";
    private static final String TIME = "%18s";
    private static final String RATIO = "%8s";
    private static final String SHARE = "  %s%n";

    private final String name;
    private final Workload workload;

    private Trial(String name) {
        this.name = name;
        this.workload = Workload.ALL.get(name).apply(new Random(1));
    }

    /** Takes the workload's name. */
    public static void main(String[] arguments) {
        print(NAME, arguments[0]);
        new Trial(arguments[0]).run();
    }

    static void printHeading() {
        System.out.printf("%n" + NAME + TIME + TIME + RATIO + TIME + RATIO + SHARE, "workload", "parallel stream",
                "gpujit, copies", "ratio", "gpujit, kept", "ratio", "finished on device");
    }

    private void run() {
        // The stream goes first, so that the JVM compiles it before gpujit has touched any profile.
        Kernel kernel = workload.kernel();
        Timing stream = Timing.of(() -> IntStream.range(0, workload.items()).parallel().forEach(kernel::run));
        print(TIME, stream);
        List<Object> expected = takeOutputs();

        try (Gpu gpu = Gpu.connect()) {
            Runnable call = () -> gpu.forEach(workload.items(), kernel);
            call.run();
            check(expected, "with copies");
            printTiming(Timing.of(call), stream, gpu.lastReport());

            Timing kept;
            try (Gpu.Resident resident = keepAll(gpu)) {
                kept = Timing.of(call);
            }
            check(expected, "with arrays kept");
            printTiming(kept, stream, gpu.lastReport());
            print(SHARE, share(gpu.lastReport()));
        }
    }

    private Gpu.Resident keepAll(Gpu gpu) {
        List<Object> arrays = Stream.concat(workload.inputs().stream(), workload.outputs().stream()).toList();
        return gpu.keep(arrays.get(0), arrays.subList(1, arrays.size()).toArray());
    }

    /** Returns copies of the outputs and zeroes them, so that a run which writes nothing cannot pass. */
    private List<Object> takeOutputs() {
        return workload.outputs().stream().map(output -> {
            int length = Array.getLength(output);
            Object copy = Array.newInstance(output.getClass().getComponentType(), length);
            Object zeros = Array.newInstance(output.getClass().getComponentType(), length);
            System.arraycopy(output, 0, copy, 0, length);
            System.arraycopy(zeros, 0, output, 0, length);
            return copy;
        }).toList();
    }

    private void check(List<Object> expected, String how) {
        List<Object> actual = takeOutputs();
        if (!IntStream.range(0, expected.size()).allMatch(output -> agree(expected.get(output), actual.get(output)))) {
            throw new AssertionError(name + " " + how + " differs from the JVM's result");
        }
    }

    /** With no tolerance, floating-point numbers are compared by their bits, with any NaN equal to any other. */
    private boolean agree(Object expected, Object actual) {
        if (workload.tolerance() > 0 && expected instanceof double[] wanted && actual instanceof double[] found) {
            return IntStream.range(0, wanted.length)
                    .allMatch(i -> Math.abs(wanted[i] - found[i]) <= workload.tolerance());
        }
        return Objects.deepEquals(expected, actual);
    }

    /** Time that the JVM spent is not the device's speed, so it gets no ratio. */
    private static void printTiming(Timing timing, Timing stream, Report report) {
        print(TIME, timing);
        boolean onDevice = report.finishedOnDevice() == report.workItems();
        print(RATIO, onDevice ? String.format("%.1fx", stream.median() / timing.median()) : "JVM");
    }

    static String share(Report report) {
        if (report.fallbackReason() != null) {
            return "none: " + report.fallbackReason();
        }
        String share = 100 * report.finishedOnDevice() / report.workItems() + "% on " + report.device();
        return report.deopts().isEmpty() ? share : share + ", then " + report.deopts().get(0).reason();
    }

    private static void print(String format, Object cell) {
        System.out.printf(format, cell).flush();
    }
}
