package faults;

import faults.Allocations.Role;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/** Takes the build folder, an empty folder, a seed, the soak's minutes or "quick", and the parts to run if not all. */
final class Main {
    private static final List<String> PARTS = List.of("worker", "supervisor", "folders", "overflows", "kills", "soak");
    private static final long LONG_SOAK_CALLS = 1_000_000;

    private Main() {
    }

    public static void main(String[] arguments) throws Exception {
        Daemon daemon = new Daemon(Path.of(arguments[0]), Path.of(arguments[1]));
        long seed = Long.parseLong(arguments[2]);
        Duration length = arguments[3].equals("quick") ? null : Duration.ofMinutes(Long.parseLong(arguments[3]));
        List<String> named = List.of(arguments).subList(4, arguments.length);
        Checks.require(PARTS.containsAll(named), () -> "the parts are " + PARTS);

        Thread tests = new Thread(() -> {
            try {
                for (String part : named.isEmpty() ? PARTS : named) {
                    run(part, daemon, new Random(seed), length);
                }
                daemon.stop();
                Checks.require(daemon.sharedFiles().isEmpty(), () -> "shared files are left");
            } catch (Exception | AssertionError failure) {
                fail(failure, daemon, seed);
            }
        });
        tests.start();
        for (; tests.isAlive(); tests.join(1000)) {
            if (Checks.isHung()) {
                AssertionError hang = new AssertionError("no call has ended for " + Checks.PATIENCE);
                hang.setStackTrace(tests.getStackTrace());
                fail(hang, daemon, seed);
            }
        }
        System.out.println("faults: passed with seed " + seed);
    }

    /** A null length asks for the quick slice. */
    private static void run(String part, Daemon daemon, Random random, Duration length) throws Exception {
        boolean isQuick = length == null;
        switch (part) {
            case "worker" -> new Allocations(daemon, Role.WORKER).sweep(random, isQuick ? 4 : Allocations.ALL);
            case "supervisor" -> new Allocations(daemon, Role.SUPERVISOR).sweep(random, isQuick ? 2 : Allocations.ALL);
            case "folders" -> {
                Folders.spoilCache(daemon);
                Folders.fillSharedMemory(daemon);
            }
            case "overflows" -> Overflows.run(daemon, isQuick ? 1500 : 20_000);
            case "kills" -> {
                Kills.ofWorkers(daemon, random, isQuick ? 12 : 300);
                Kills.ofSpares(daemon, isQuick ? 12 : 100);
                Kills.ofSupervisors(daemon, random, isQuick ? 12 : 300);
                Kills.ofClients(daemon, random, isQuick ? 1 : 20);
            }
            default -> {
                Instant end = Instant.now().plus(isQuick ? Duration.ZERO : length);
                new Soak(daemon, random, isQuick ? 60 : 4000).run(
                        calls -> !isQuick && (calls < LONG_SOAK_CALLS || Instant.now().isBefore(end)), isQuick ? 4 : 2);
            }
        }
    }

    /** The daemon and any other client end with this JVM. */
    private static void fail(Throwable failure, Daemon daemon, long seed) {
        failure.printStackTrace();
        System.err.printf("The daemon's last words:%n%sfaults: FAILED with seed %d%n", daemon.log(), seed);
        System.exit(1);
    }
}
