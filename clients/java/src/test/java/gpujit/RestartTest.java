package gpujit;

import static gpujit.DeviceFixture.assertWorks;
import static gpujit.DeviceFixture.awaitBusy;
import static gpujit.DeviceFixture.endless;
import static gpujit.DeviceFixture.inBackground;
import static gpujit.DeviceFixture.ints;
import static gpujit.DeviceFixture.workerOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** What a caller sees of a shared daemon: its restarts and its limits. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RestartTest {
    @TempDir
    private Path folder;
    private Process daemon;

    @AfterEach
    void stopDaemon() throws IOException, InterruptedException {
        daemon.getOutputStream().close();
        daemon.waitFor();
    }

    @Test
    void theFirstUseAfterARestartWorks() throws Exception {
        start("");
        try (Gpu gpu = connect()) {
            assertWorks(gpu);
            terminate();
            restart();
            assertWorks(gpu);

            daemon.toHandle().destroyForcibly();
            restart();
            assertEquals(4950, gpu.sumLong(100, i -> i));

            terminate();
            restart();
            int[] kept = new int[100];
            Gpu.Resident resident = gpu.keep(kept);
            gpu.forEach(kept.length, i -> kept[i] += i);
            resident.close();
            assertArrayEquals(ints(kept.length, i -> i), kept);
        }
    }

    @Test
    void aCallMadeWhileTheDaemonStopsWaitsForTheNextOne() throws Exception {
        start("limits.drain_time: 500 ms");
        try (Gpu gpu = connect()) {
            assertWorks(gpu);
            Future<?> tooLong = inBackground(() -> {
                assertFails("limits.drain_time", () -> gpu.forEach(1, endless(new int[1])));
                return null;
            });
            awaitBusy(workerOf(gpu));
            terminate();
            while (Files.exists(socket())) {
                Thread.sleep(1);
            }
            int[] counts = new int[100];
            Future<Report> waiting = inBackground(() -> gpu.forEach(counts.length, i -> counts[i]++));
            tooLong.get();
            restart();
            DeviceFixture.assertAllOnDevice(waiting.get());
            assertArrayEquals(ints(counts.length, i -> 1), counts);
        }
    }

    @Test
    void keptArraysOutlastSigtermUntilTheyAreClosed() throws Exception {
        start("");
        try (Gpu gpu = connect()) {
            int[] kept = new int[100];
            Gpu.Resident resident = gpu.keep(kept);
            terminate();
            for (int step = 0; step < 20; step++) {
                gpu.forEach(kept.length, i -> kept[i] += i);
            }
            resident.close();
            assertArrayEquals(ints(kept.length, i -> 20 * i), kept);
            assertEquals(0, daemon.waitFor());
        }
    }

    @Test
    void aRefusalNamesItsSetting() throws IOException {
        start("limits: {clients: 1, message_size: 1 KiB}");
        try (Gpu gpu = connect()) {
            assertFails("limits.clients", this::connect);
            assertFails("limits.message_size", () -> assertWorks(gpu));
        }
    }

    private static void assertFails(String explanation, Executable call) {
        String message = assertThrows(GpuException.class, call).getMessage();
        assertTrue(message.contains(explanation), message);
    }

    private Path socket() {
        return folder.resolve("gpujit.sock");
    }

    private Gpu connect() {
        return Gpu.builder().socket(socket()).device("cpu").connect();
    }

    /** Unlike the process's own {@code destroy}, this leaves its input open. */
    private void terminate() {
        daemon.toHandle().destroy();
    }

    private void restart() throws IOException, InterruptedException {
        daemon.waitFor();
        start("");
    }

    private void start(String settings) throws IOException {
        Path file = Files.writeString(folder.resolve("gpujitd.yaml"), settings);
        daemon = new ProcessBuilder("gpujitd", "--config", file.toString(), "--socket", socket().toString(),
                "--exit-with-stdin").redirectError(ProcessBuilder.Redirect.DISCARD).start();
        assertEquals("ready", daemon.inputReader().readLine());
    }
}
