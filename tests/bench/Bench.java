import gpujit.Gpu;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Times gpujit beside a parallel stream and hand-written CUDA, on the workloads that are named, or else on all. */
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
        try (Gpu gpu = Gpu.connect()) {
            String device = gpu.forEach(1, item -> { }).device();
            if (device.startsWith("cuda:")) {
                Peers peers = new Peers(device);
                failed.addAll(peers.compare(gpu, names));
                hasSpeed = peers.isRealGpu();
            } else {
                System.out.println("Skipped the CUDA peers: the device is " + device + ".");
            }
        }
        if (hasSpeed) {
            failed.addAll(compareWithStream(names));
        }
        if (!failed.isEmpty()) {
            System.err.println("Failed: " + String.join(", ", failed));
            System.exit(1);
        }
    }

    /** Returns the workloads that failed. */
    private static List<String> compareWithStream(List<String> names) throws IOException, InterruptedException {
        if (Workload.ALL.containsKey(names.get(0))) {
            Trial.printHeading();
        }
        List<String> failed = new ArrayList<>();
        for (String name : names) {
            if (!runInOwnJvm(name)) {
                failed.add(name);
            }
        }
        return failed;
    }

    /** Workloads that shared a JVM would share the stream's call site, which slows it down. */
    private static boolean runInOwnJvm(String name) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Class<?> program = name.equals(Transfer.NAME) ? Transfer.class : Trial.class;
        return new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), program.getName(), name)
                .inheritIO().start().waitFor() == 0;
    }
}
