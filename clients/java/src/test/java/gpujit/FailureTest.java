package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call that fails in the daemon leaves the heap as it was, and harms neither the next call nor another client. */
class FailureTest extends DeviceFixture {
    @ParameterizedTest
    @ValueSource(ints = {SMALL, LARGE})
    void anEndlessKernelTimesOut(int length) throws Exception {
        int[] untouched = new int[length];
        try (Gpu hasty = builder().timeout(Duration.ofSeconds(1)).connect()) {
            Future<GpuException> failure = expectFailure(hasty, untouched);
            assertWorks(gpu);
            assertTrue(failure.get().getMessage().contains("timeout"), failure.get().getMessage());
            assertArrayEquals(new int[length], untouched);
            assertWorks(hasty);
        }
    }

    @Test
    void aKilledWorkerIsExplainedAndReplaced() throws Exception {
        int[] untouched = new int[LARGE];
        try (Gpu bystander = builder().connect()) {
            long bystandersWorker = bystander.workerProcessId();
            ProcessHandle worker = workerOf(gpu);
            Future<GpuException> first = expectFailure(gpu, untouched);
            Future<GpuException> second = expectFailure(gpu, untouched);
            awaitBusy(worker);
            worker.destroyForcibly();

            String message = first.get().getMessage();
            assertTrue(message.matches("(?i).*worker ended.*(kill|signal 9).*"), message);
            assertEquals(message, second.get().getMessage());
            assertArrayEquals(new int[LARGE], untouched);
            assertWorks(gpu);
            assertNotEquals(worker.pid(), gpu.workerProcessId());
            assertWorks(bystander);
            assertEquals(bystandersWorker, bystander.workerProcessId());
        }
    }

    @Test
    void anInterruptCancelsThatThreadsCallAlone() throws Exception {
        int[] untouched = new int[LARGE];
        ProcessHandle worker = workerOf(gpu);
        CompletableFuture<Thread> caller = new CompletableFuture<>();
        Future<Boolean> flagKept = inBackground(() -> {
            caller.complete(Thread.currentThread());
            assertThrows(GpuException.class, () -> gpu.forEach(LARGE, endless(untouched)));
            return Thread.interrupted();
        });
        awaitBusy(worker);
        Future<?> other = inBackground(() -> {
            assertWorks(gpu);
            return null;
        });
        caller.get().interrupt();

        assertTrue(flagKept.get());
        other.get();
        assertArrayEquals(new int[LARGE], untouched);
        assertEquals(worker.pid(), gpu.workerProcessId());
    }

    @Test
    void anInterruptedThreadStartsNoCall() {
        int[] untouched = new int[SMALL];
        Thread.currentThread().interrupt();
        assertThrows(GpuException.class, () -> gpu.forEach(SMALL, i -> untouched[i] = 1));
        assertTrue(Thread.interrupted());
        assertArrayEquals(new int[SMALL], untouched);
        assertEquals(0, gpu.lastReport().finishedOnDevice());
        assertWorks(gpu);
    }

    @Test
    void closingFailsACallInProgress() throws Exception {
        int[] untouched = new int[LARGE];
        Future<GpuException> failure = expectFailure(gpu, untouched);
        awaitBusy(workerOf(gpu));
        gpu.close();
        assertEquals("the Gpu was closed", failure.get().getMessage());
        assertArrayEquals(new int[LARGE], untouched);
    }

    private static Future<GpuException> expectFailure(Gpu client, int[] array) {
        return inBackground(() -> assertThrows(GpuException.class, () -> client.forEach(array.length, endless(array))));
    }
}
