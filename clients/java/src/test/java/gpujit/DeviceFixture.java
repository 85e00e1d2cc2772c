package gpujit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import gpujit.internal.rpc.PrivateDaemon;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A daemon for each test class and a client for each test. The time limit only turns a hang into a failure. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class DeviceFixture {
    /** Arrays of these lengths travel inline, and in a segment in several pieces. */
    static final int SMALL = 67;
    static final int LARGE = 300_007;

    static PrivateDaemon daemon;
    Gpu gpu;

    @BeforeAll
    static void startDaemon() {
        daemon = PrivateDaemon.start();
    }

    @AfterAll
    static void stopDaemon() {
        daemon.close();
    }

    @BeforeEach
    void connect() {
        gpu = builder().connect();
    }

    @AfterEach
    void disconnect() {
        gpu.close();
    }

    static Gpu.Builder builder() {
        return Gpu.builder().socket(daemon.socket()).device("cpu");
    }

    static int[] ints(int length, IntUnaryOperator element) {
        return IntStream.range(0, length).map(element).toArray();
    }

    static void assertAllOnDevice(Report report) {
        assertNull(report.fallbackReason());
        assertEquals(report.workItems(), report.finishedOnDevice(), report::toString);
    }

    static void assertWorks(Gpu client) {
        int[] squares = new int[LARGE];
        assertAllOnDevice(client.forEach(squares.length, i -> squares[i] = i * i));
        assertArrayEquals(ints(LARGE, i -> i * i), squares);
    }

    static void assertCollected(Reference<?> reference) {
        for (int attempt = 0; attempt < 20 && !reference.refersTo(null); attempt++) {
            System.gc();
        }
        assertNull(reference.get());
    }

    /** Returns a kernel that writes to this array and never ends. */
    static Kernel endless(int[] scribbled) {
        return i -> {
            while (true) {
                scribbled[i] = (scribbled[i] + 1) | 1;
            }
        };
    }

    /** No device can run this, so an item that calls it deoptimizes. */
    static void leaveDevice() {
        Thread.currentThread().getName();
    }

    /** Returns once a worker has used more processor time than anything but an endless kernel would. */
    static void awaitBusy(ProcessHandle worker) throws InterruptedException {
        Duration busy = worker.info().totalCpuDuration().orElseThrow().plusMillis(300);
        while (worker.info().totalCpuDuration().orElseThrow().compareTo(busy) < 0) {
            Thread.sleep(10);
        }
    }

    static ProcessHandle workerOf(Gpu client) {
        return ProcessHandle.of(client.workerProcessId()).orElseThrow();
    }

    /** Makes some calls, and returns how often another thread counted every odd index meanwhile. */
    static int whileOddOnesAreCounted(int length, IntConsumer count, Runnable calls) throws Exception {
        AtomicBoolean done = new AtomicBoolean();
        FutureTask<Integer> counter = inBackground(() -> {
            int passes = 0;
            do {
                for (int index = 1; index < length; index += 2) {
                    count.accept(index);
                }
                passes++;
            } while (!done.get());
            return passes;
        });
        try {
            calls.run();
        } finally {
            done.set(true);
        }
        return counter.get();
    }

    static <T> FutureTask<T> inBackground(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }
}
