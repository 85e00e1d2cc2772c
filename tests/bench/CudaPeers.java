import gpujit.Gpu;
import gpujit.GpuException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Sets our kernels on an NVIDIA GPU beside the hand-written ones of cuda/peers.cu.
 *
 * <p>Both sides have their arrays on the GPU already, and are timed by the clock of the process that launches them,
 * from before the launch until it sees the end. So ours leaves out the call from the JVM to the daemon, and includes
 * the daemon's work for a run, such as looking for deopt records. The peer gets the best of five block sizes.
 */
final class CudaPeers {
    /** Where cuda/peer.c's program and the compiled kernels are. */
    private static final Path FOLDER = Path.of(System.getProperty("bench.cuda", "build/tests/bench/cuda"));
    private static final Path PTX = FOLDER.resolve("peers.ptx");
    /** A GPU takes longer to raise its clock than these kernels take to run. */
    private static final int WARM_UP_RUNS = 100;
    private static final int RUNS = WARM_UP_RUNS + 101;
    private static final int UNTIMED_ITEMS = 40;
    private static final String ROW = "%-13s%20s%20s%7s%8s%n";

    private final String program = FOLDER.resolve("cuda_peer").toString();
    private final String ordinal;
    private final String gpuName;

    /** Takes a name such as {@code cuda:0}. */
    CudaPeers(String device) throws IOException, InterruptedException {
        this.ordinal = device.substring(device.indexOf(':') + 1);
        this.gpuName = PeerFiles.outputOf(List.of(program, ordinal)).strip();
    }

    /** The tests' stand-in for the driver has no speed worth telling, and is too slow for whole workloads. */
    boolean isRealGpu() {
        return !gpuName.toLowerCase().contains("stand-in");
    }

    /** Prints the table, and returns the workloads in which either side failed. */
    List<String> compare(Gpu gpu, List<String> names) throws IOException, InterruptedException {
        if (!Files.exists(PTX)) {
            System.out.printf("%nSkipped the CUDA peers: there is no %s.%n", PTX);
            return List.of();
        }
        if (isRealGpu()) {
            System.out.printf("%nKernels alone on %s, by the host's clock. Ratios are our speed over CUDA's.%n" + ROW,
                    gpuName, "workload", "gpujit, kept", "CUDA", "block", "ratio");
        } else {
            System.out.printf("%n%s is not a GPU, so nothing is timed.%n", gpuName);
        }
        List<Double> ratios = new ArrayList<>();
        List<String> failed = new ArrayList<>();
        for (String name : names) {
            if (!Workload.STANDARD.contains(name)) {
                System.out.printf("%-13sskipped: it has no peer%n", name);
                continue;
            }
            try {
                compare(gpu, name).ifPresent(ratios::add);
            } catch (AssertionError | GpuException | IOException failure) {
                System.out.printf("%-13sFAILED: %s%n", name, failure.getMessage());
                failed.add(name);
            }
        }
        ratios.stream().mapToDouble(Math::log).average().ifPresent(mean -> System.out.printf(
                "The geometric mean of these %d is %s.%n", ratios.size(), ratio(Math.exp(mean))));
        return failed;
    }

    private OptionalDouble compare(Gpu gpu, String name) throws IOException, InterruptedException {
        Workload workload = Workload.ALL.get(name).apply(new Random(1));
        Loop.Each whole = (Loop.Each) workload.loop();
        int items = isRealGpu() ? whole.items() : UNTIMED_ITEMS;
        int runs = isRealGpu() ? RUNS : 1;
        IntStream.range(0, items).parallel().forEach(whole.kernel()::run);
        List<Object> expected = workload.takeOutputs();

        double[] millis = new double[runs];
        Gpu.Resident kept = workload.keepOn(gpu);
        try (kept) {
            for (int run = 0; run < runs; run++) {
                millis[run] = gpu.forEach(items, whole.kernel()).runTime().toNanos() / 1e6;
            }
        }
        workload.check(expected, name + " with arrays kept");
        Trial.requireOnDevice(gpu.lastReport());

        List<PeerFiles.Runs> byBlock;
        try (PeerFiles files = new PeerFiles(workload)) {
            byBlock = files.run(List.of(program, ordinal, PTX.toString()), name, items, runs);
        }
        workload.check(expected, name + " in CUDA");
        if (!isRealGpu()) {
            System.out.printf("%-13sgpujit and CUDA give the JVM's result for the first %d items%n", name, items);
            return OptionalDouble.empty();
        }

        PeerFiles.Runs best = byBlock.stream()
                .min(Comparator.comparingDouble(each -> Timing.of(each.millis(), WARM_UP_RUNS).median())).orElseThrow();
        Timing ours = Timing.of(millis, WARM_UP_RUNS);
        Timing theirs = Timing.of(best.millis(), WARM_UP_RUNS);
        double ratio = theirs.median() / ours.median();
        System.out.printf(ROW, name, ours.inMicroseconds(), theirs.inMicroseconds(), best.variant(), ratio(ratio));
        return OptionalDouble.of(ratio);
    }

    private static String ratio(double ratio) {
        return String.format("%.2fx", ratio);
    }
}
