package faults;

import gpujit.Gpu;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;

/** A client in a JVM of its own, which works until it is killed. */
final class Guest {
    private static final int KILLED = 128 + 9;
    private static final int LARGEST = 1 << 17;

    private final Process process;

    Guest(Daemon daemon, long seed) throws IOException {
        process = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx128m",
                "-cp", System.getProperty("java.class.path"), Guest.class.getName(), daemon.socket().toString(),
                Long.toString(seed)).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    }

    /** Takes the socket and a seed. It connects again and again, so that it is often compiling and making segments. */
    public static void main(String[] arguments) {
        Random random = new Random(Long.parseLong(arguments[1]));
        while (!System.out.checkError()) {
            try (Gpu gpu = Gpu.builder().socket(Path.of(arguments[0])).device("cpu").connect()) {
                for (int call = 0; call < 8; call++) {
                    Work work = Work.values()[random.nextInt(Work.values().length)];
                    work.complete(gpu, 8 + random.nextInt(LARGEST >> random.nextInt(12)), random.nextInt());
                    System.out.println();
                }
            }
        }
    }

    /** Kills it at some moment after its first few calls, and requires that it had found nothing wrong. */
    void kill(Random random) throws IOException, InterruptedException {
        process.getInputStream().readNBytes(1 + random.nextInt(3));
        Kills.pause(random);
        process.toHandle().destroyForcibly();
        Checks.require(process.waitFor() == KILLED, () -> "a client failed before it could be killed");
        process.destroy(); // closes the pipes
    }
}
