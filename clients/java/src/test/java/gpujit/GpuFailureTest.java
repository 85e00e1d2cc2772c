package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a caller sees when a GPU fails. The GPU is the software model, from the same build as the daemon. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GpuFailureTest {
    /** The model counts dispatches in each process, and the self-test's has fewer than this. */
    private static final int FAULTY_DISPATCH = 16;

    @TempDir
    private Path folder;
    private Process daemon;

    @AfterEach
    void stopDaemon() throws InterruptedException {
        if (daemon != null) {
            daemon.destroy();
            daemon.waitFor();
        }
    }

    @Test
    void memoryFaultIsExplained() throws IOException {
        assertFaultIsExplained("memory", "the GPU had a memory fault at address");
    }

    @Test
    void queueErrorIsExplained() throws IOException {
        assertFaultIsExplained("queue", "the GPU's queue failed");
    }

    @Test
    void lackOfDeviceMemoryIsExplained() throws IOException {
        try (Gpu gpu = start(Map.of("GPUJIT_MODEL_MEMORY", Integer.toString(64 << 20))).connect()) {
            int[] huge = new int[16 << 20];
            assertFails("the GPU is out of memory", () -> gpu.forEach(1, i -> huge[i]++));
            assertFails("the GPU is out of memory", () -> gpu.keep(huge));
            assertEquals(0, huge[0]);
            assertServed(gpu);
        }
    }

    @Test
    void endlessKernelTimesOut() throws IOException {
        try (Gpu gpu = start(Map.of()).timeout(Duration.ofSeconds(2)).connect()) {
            int[] counters = new int[64];
            assertFails("timeout", () -> gpu.forEach(counters.length, i -> {
                while (counters[i] != -1) {
                    counters[i] = (counters[i] + 1) & 0xFFFF;
                }
            }));
            assertArrayEquals(new int[counters.length], counters);
            assertServed(gpu);
        }
    }

    private void assertFaultIsExplained(String fault, String explanation) throws IOException {
        try (Gpu gpu = start(Map.of("GPUJIT_MODEL_FAULT", fault + ":" + FAULTY_DISPATCH)).connect()) {
            for (int dispatch = 1; dispatch < FAULTY_DISPATCH; dispatch++) {
                assertServed(gpu);
            }
            int[] untouched = new int[100];
            assertFails(explanation, () -> gpu.forEach(untouched.length, i -> untouched[i]++));
            assertArrayEquals(new int[untouched.length], untouched);
            assertServed(gpu);
        }
    }

    private static void assertFails(String explanation, Runnable call) {
        String message = assertThrows(GpuException.class, call::run).getMessage();
        assertTrue(message.contains(explanation), message);
    }

    private static void assertServed(Gpu gpu) {
        int[] squares = new int[100];
        Report report = gpu.forEach(squares.length, i -> squares[i] = i * i);
        assertArrayEquals(DeviceFixture.ints(squares.length, i -> i * i), squares);
        assertEquals("hsa:0", report.device());
        assertTrue(report.occupancy() > 0, report::toString);
        DeviceFixture.assertAllOnDevice(report);
    }

    private Gpu.Builder start(Map<String, String> modelSettings) throws IOException {
        Path program = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(entry -> Path.of(entry, "gpujitd")).filter(Files::isExecutable).findFirst().orElseThrow();
        Path model = program.resolveSibling("../tests/model");
        assumeTrue(Files.exists(model.resolve("libhsakmt.so.1")), "the software GPU was not built");
        Path socket = folder.resolve("gpujit.sock");
        ProcessBuilder command = new ProcessBuilder(program.toString(), "--socket", socket.toString(),
                "--exit-with-stdin").redirectError(ProcessBuilder.Redirect.DISCARD);
        command.environment().keySet().removeIf(name -> name.startsWith("GPUJIT_MODEL_"));
        command.environment().putAll(modelSettings);
        command.environment().put("LD_LIBRARY_PATH", model.toString());
        daemon = command.start();
        assertEquals("ready", daemon.inputReader().readLine());
        return Gpu.builder().socket(socket).device("hsa");
    }
}
