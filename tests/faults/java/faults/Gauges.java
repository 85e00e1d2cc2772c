package faults;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What processes hold at the end of each round of a soak, and whether that stays flat.
 *
 * <p>Pools and caches grow in a few steps and then stop, and a leak grows in nearly every round. So a gauge fails if it
 * does that, however little it has come to, or if all its growth comes to more than steps could explain.
 */
final class Gauges {
    private static final long KIB = 1 << 10;
    private static final long MIB = 1 << 20;

    private final Map<Key, List<Long>> readings = new LinkedHashMap<>();

    /** Each has the growth in one round that is only noise, and the most growth in all. */
    enum Kind {
        MALLOC_BYTES(4 * KIB, 4 * MIB * (Runtime.getRuntime().availableProcessors() + 1)),
        JAVA_BYTES(96 * KIB, 8 * MIB),
        RESIDENT_BYTES(4 * MIB, 128 * MIB),
        MAPPINGS(16, 256),
        THREADS(0, Runtime.getRuntime().availableProcessors() + 8),
        DESCRIPTORS(0, 16),
        SHARED_FILES(0, 16);

        private final long noise;
        private final long most;

        Kind(long noise, long most) {
            this.noise = noise;
            this.most = most;
        }
    }

    private record Key(String role, long process, Kind kind) {
        @Override
        public String toString() {
            return role + " " + kind;
        }
    }

    void add(String role, ProcessHandle process, Kind kind, long value) {
        readings.computeIfAbsent(new Key(role, process.pid(), kind), key -> new ArrayList<>()).add(value);
    }

    /** Reads what Linux knows of a process. */
    void read(String role, ProcessHandle process) throws IOException {
        Path folder = Path.of("/proc", Long.toString(process.pid()));
        List<String> status = Files.readAllLines(folder.resolve("status"));
        List<String> mappings = Files.readAllLines(folder.resolve("maps"));
        List<String> descriptors = new ArrayList<>();
        for (File link : folder.resolve("fd").toFile().listFiles()) {
            try {
                descriptors.add(Files.readSymbolicLink(link.toPath()).toString());
            } catch (NoSuchFileException closed) {
                // It was the one that listed the folder.
            }
        }
        add(role, process, Kind.RESIDENT_BYTES, field(status, "RssAnon:") * KIB);
        add(role, process, Kind.MAPPINGS, mappings.size());
        add(role, process, Kind.THREADS, field(status, "Threads:"));
        add(role, process, Kind.DESCRIPTORS, descriptors.size());
        add(role, process, Kind.SHARED_FILES, Stream.concat(mappings.stream(), descriptors.stream())
                .filter(line -> line.contains("/dev/shm/") || line.contains("/memfd:")).count());
    }

    /** Returns the roles and kinds of the gauges that are not flat. */
    Set<String> rising() {
        Set<String> rising = new TreeSet<>();
        readings.forEach((key, values) -> {
            int rounds = values.size() - 1;
            long rises = IntStream.range(0, rounds)
                    .filter(round -> values.get(round + 1) - values.get(round) > key.kind.noise).count();
            if (4 * rises > 3L * rounds || growth(values) > key.kind.most) {
                rising.add(key.toString());
            }
        });
        return rising;
    }

    /** Of several processes in one role, shows the one that grew most. */
    void print() {
        Map<String, List<Long>> worst = new LinkedHashMap<>();
        readings.forEach((key, values) -> worst.merge(key.toString(), values,
                (old, next) -> growth(next) > growth(old) ? next : old));
        System.out.printf("%-26s%14s%14s%14s%n", "", "first round", "middle", "last");
        worst.forEach((name, values) -> System.out.printf("%-26s%,14d%,14d%,14d%n", name, values.get(0),
                values.get(values.size() / 2), values.get(values.size() - 1)));
    }

    private static long growth(List<Long> values) {
        return values.get(values.size() - 1) - values.get(0);
    }

    private static long field(List<String> status, String name) {
        return Long.parseLong(status.stream().filter(line -> line.startsWith(name)).findFirst().orElseThrow()
                .replaceAll("\\D", ""));
    }
}
