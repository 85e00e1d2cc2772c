import gpujit.Gpu;
import gpujit.Report;
import java.util.List;
import java.util.Random;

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
        System.out.printf("%nWhole calls. Ratios are speeds over the parallel stream's.%n");
        System.out.printf(NAME + TIME + TIME + RATIO + TIME + RATIO + SHARE, "workload", "parallel stream",
                "gpujit, copies", "ratio", "gpujit, kept", "ratio", "finished on device");
    }

    private void run() {
        // The stream goes first, so that the JVM compiles it before gpujit has touched any profile.
        Loop loop = workload.loop();
        long sum = loop.onStream();
        Timing stream = Timing.of(loop::onStream);
        print(TIME, stream);
        List<Object> expected = workload.takeOutputs();

        try (Gpu gpu = Gpu.connect()) {
            Runnable call = () -> {
                if (loop.on(gpu) != sum) {
                    throw new AssertionError("The sum of " + name + " differs from the JVM's");
                }
            };
            call.run();
            workload.check(expected, name + " with copies");
            printTiming(Timing.of(call), stream, gpu.lastReport());

            Timing kept;
            try (Gpu.Resident resident = workload.keepOn(gpu)) {
                kept = Timing.of(call);
            }
            workload.check(expected, name + " with arrays kept");
            printTiming(kept, stream, gpu.lastReport());
            print(SHARE, share(gpu.lastReport()));
        }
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
