package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import gpujit.internal.rpc.PrivateDaemon;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The builder's choices, and what it says when they cannot be met. */
class ConnectTest extends DeviceFixture {
    @Test
    void namesAnAbsentDevice() {
        Exception refusal = assertThrows(GpuException.class, () -> builder().device("hsa:99").connect());
        assertTrue(refusal.getMessage().contains("hsa:99"), refusal::toString);
    }

    @Test
    void namesAnAbsentSocket(@TempDir Path folder) {
        Path socket = folder.resolve("absent.sock");
        Exception refusal = assertThrows(GpuException.class, () -> builder().socket(socket).connect());
        assertTrue(refusal.getMessage().startsWith("cannot connect to gpujitd at " + socket), refusal::toString);
    }

    @Test
    void saysSoWhenTheDaemonHasGone() {
        PrivateDaemon doomed = PrivateDaemon.start();
        try (Gpu client = builder().socket(doomed.socket()).connect()) {
            ProcessHandle worker = workerOf(client);
            doomed.close();
            worker.onExit().join();
            String message = assertThrows(GpuException.class, () -> assertWorks(client)).getMessage();
            assertTrue(message.startsWith("cannot connect to gpujitd"), message);
            assertThrows(GpuException.class, () -> assertWorks(client));
        }
    }

    @Test
    void theDeviceJvmNeedsNoDaemon(@TempDir Path folder) {
        int[] cells = new int[35];
        try (Gpu jvm = Gpu.builder().socket(folder.resolve("absent.sock")).device("jvm").connect();
                Gpu.Resident kept = jvm.keep(cells)) {
            Report report = jvm.forEach(7, 5, (x, y) -> cells[y * 7 + x] += y * 7 + x);
            kept.fetch(cells);
            kept.send(cells);
            assertEquals("jvm", report.device());
            assertEquals("the device jvm was asked for", report.fallbackReason());
            assertEquals(0, report.finishedOnDevice());
        }
        assertArrayEquals(ints(35, i -> i), cells);
    }

    @Test
    void aRegisterCapForcesSpills() {
        int[] values = new int[SMALL];
        Kernel crowded = i -> {
            int a = i;
            int b = i + 1;
            int c = i + 2;
            int d = i + 3;
            int e = i + 4;
            int f = i + 5;
            int g = i + 6;
            int h = i + 7;
            for (int round = 0; round < values.length; round++) {
                a += b ^ h;
                b += c;
                c += d;
                d += e;
                e += f;
                f += g;
                g += h;
                h += a;
            }
            values[i] = a;
        };
        try (Gpu cramped = builder().maxRegisters(1).connect(); Gpu roomy = builder().maxRegisters(999).connect()) {
            Report few = cramped.forEach(SMALL, crowded);
            assertTrue(few.spills() > 0);
            assertTrue(few.vectorRegisters() < roomy.forEach(SMALL, crowded).vectorRegisters());
        }
    }

    @Test
    void refusesSenselessLimits() {
        assertThrows(IllegalArgumentException.class, () -> builder().timeout(Duration.ZERO));
        assertThrows(IllegalArgumentException.class, () -> builder().maxRegisters(0));
    }
}
