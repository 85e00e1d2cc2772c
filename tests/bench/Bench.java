import gpujit.Gpu;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Times gpujit beside a parallel stream and the peers, on the workloads that are named, or else on all. Tables go to
 * the standard output as Markdown, and progress to the standard error.
 *
 * <p>Its properties are {@code bench.peers}, a folder with one for each {@link Contender} that is present,
 * {@code bench.chart}, a file to draw in, {@code bench.cuda} and {@code bench.quick}.
 */
public final class Bench {
    private Bench() {
    }

    /** Exits with 1 if a workload fails or gives a wrong result, and with 2 for an unknown name. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<String> names = Stream.concat(Workload.ALL.keySet().stream(), Stream.of(Transfer.NAME)).toList();
        for (String name : arguments) {
            if (!names.contains(name)) {
                System.err.println("There is no workload " + name + ". Choose from " + names);
                System.exit(2);
            }
        }
        if (arguments.length > 0) {
            names = names.stream().filter(List.of(arguments)::contains).toList();
        }

        System.out.printf("Java %s on %d cores. Each result is checked against the JVM's.%n"
                + "Times are medians, with the interquartile range in brackets.%n",
                Runtime.version(), Runtime.getRuntime().availableProcessors());
        Set<String> failed = new LinkedHashSet<>();
        boolean hasSpeed = true;
        String device;
        try (Gpu gpu = Gpu.connect()) {
            device = gpu.forEach(1, item -> { }).device();
            if (device.startsWith("cuda:")) {
                CudaPeers peers = new CudaPeers(device);
                failed.addAll(peers.compare(gpu, names));
                hasSpeed = peers.isRealGpu();
            } else {
                System.out.println("Skipped the CUDA peers: the device is " + device + ".");
            }
        }
        if (hasSpeed) {
            failed.addAll(compare(names.stream().filter(Workload.ALL::containsKey).toList(), device));
            if (names.contains(Transfer.NAME) && jvm(Transfer.class).inheritIO().start().waitFor() != 0) {
                failed.add(Transfer.NAME);
            }
        }
        if (!failed.isEmpty()) {
            System.err.println("Failed: " + String.join(", ", failed));
            System.exit(1);
        }
    }

    /** Another JVM, with this one's classes and the benchmark's properties. */
    static ProcessBuilder jvm(Class<?> program, String... arguments) {
        List<String> command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "java")
                .toString(), "-cp", System.getProperty("java.class.path")));
        System.getProperties().stringPropertyNames().stream()
                .filter(key -> key.startsWith("bench.") || key.equals("java.io.tmpdir"))
                .forEach(key -> command.add("-D" + key + "=" + System.getProperty(key)));
        command.add(program.getName());
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    /** Returns the workloads that failed. */
    private static List<String> compare(List<String> names, String device) throws IOException, InterruptedException {
        List<String> failed = new ArrayList<>();
        if (names.isEmpty()) {
            return failed;
        }
        Results results = new Results(names);
        for (String name : names) {
            System.err.printf("[%d/%d] %s%n", names.indexOf(name) + 1, names.size(), name);
            if (!runTrial(name, results)) {
                failed.add(name);
            }
        }
        results.print(device);
        String chart = System.getProperty("bench.chart");
        if (chart != null) {
            new Chart(results, device).write(Path.of(chart));
        }
        return failed;
    }

    /** Workloads that shared a JVM would share the stream's call site, which slows it down. */
    private static boolean runTrial(String name, Results results) throws IOException, InterruptedException {
        Process trial = jvm(Trial.class, name).start();
        try (BufferedReader lines = trial.inputReader()) {
            lines.lines().map(Result::parse).forEach(result -> {
                System.err.printf("    %-21s%s%n", result.contender().title, result);
                results.add(name, result);
            });
        }
        return trial.waitFor() == 0;
    }
}
