package gpujit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The daemon's cache on disk, with a new daemon and a new JVM for each call. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DiskCacheIT {
    private static final String JAR = System.getProperty("gpujit.jar");
    private static final String SOURCE = """
            import gpujit.*;

            public class Scaler {
                record Box(int value) { }

                private final Box[] boxes = new Box[100];

                int scale(int value) {
                    return value * %d;
                }

                public static void main(String[] arguments) {
                    Scaler scaler = new Scaler();
                    try (Gpu gpu = Gpu.connect()) {
                        Report report = gpu.forEach(100, i -> scaler.boxes[i] = new Box(scaler.scale(i)));
                        System.out.print(report.cacheHit() + " " + report.finishedOnDevice() + " " + scaler.boxes[9]);
                    }
                }
            }
            """;

    @TempDir
    private Path folder;

    @Test
    void outlivesARestartButNotARecompilation() throws Exception {
        compile(2);
        assertEquals("false 100 Box[value=18]", runWithNewDaemon());
        assertEquals("true 100 Box[value=18]", runWithNewDaemon());
        compile(3);
        assertEquals("false 100 Box[value=27]", runWithNewDaemon());
    }

    private void compile(int factor) throws Exception {
        Path source = Files.writeString(folder.resolve("Scaler.java"), SOURCE.formatted(factor));
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-cp", JAR, source.toString()));
    }

    private String runWithNewDaemon() throws Exception {
        String socket = folder.resolve("gpujit.sock").toString();
        Process daemon = new ProcessBuilder("gpujitd", "--socket", socket, "--cache-dir",
                folder.resolve("cache").toString(), "--exit-with-stdin").redirectErrorStream(true).start();
        try {
            assertEquals("ready", daemon.inputReader().readLine());
            ProcessBuilder program = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin/java").toString(),
                    "-cp", JAR + File.pathSeparator + folder, "Scaler");
            program.environment().remove("JAVA_TOOL_OPTIONS");
            program.environment().put("GPUJIT_SOCKET", socket);
            program.environment().put("GPUJIT_DEVICE", "cpu");
            return new String(program.redirectErrorStream(true).start().getInputStream().readAllBytes());
        } finally {
            daemon.getOutputStream().close();
            daemon.waitFor();
        }
    }
}
