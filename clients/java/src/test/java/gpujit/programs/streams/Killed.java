package gpujit.programs.streams;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Runs streams whose effects would show if lost or repeated, while a thread kills its private daemon under them.
 *
 * <p>A kill between two calls goes unnoticed, so one at a random moment may test nothing. Each stream is therefore also
 * killed while its last element is held on the device, when the others have had their effects there.
 */
public final class Killed {
    private static final int RANDOM_KILLS = 4;
    private static final int COUNT = 100_000;
    /** Far more processor time than a call takes unless it is held. */
    private static final Duration BUSY = Duration.ofMillis(300);

    private final int[] once = IntStream.range(0, COUNT).map(Killed::scramble).toArray();
    private final long[] totals = new long[COUNT];
    /** The device has a copy, so it never sees a hold lifted. */
    private final boolean[] isHeld = new boolean[1];
    private long visits;
    private long wrong;

    private enum Victims {
        WORKERS, WHOLE_DAEMON;

        List<ProcessHandle> find() {
            ProcessHandle jvm = ProcessHandle.current();
            return (this == WORKERS ? jvm.children().flatMap(ProcessHandle::children) : jvm.descendants()).toList();
        }
    }

    private Killed() {
    }

    /** Prints the number of wrong results. */
    public static void main(String[] arguments) {
        Killed program = new Killed();
        List<Runnable> streams = List.of(program::addAll, program::addAndSum);
        for (Runnable stream : streams) {
            for (Victims victims : Victims.values()) {
                program.killWhileHeld(stream, victims);
            }
        }
        Random random = new Random(1);
        for (int kill = 0; kill < RANDOM_KILLS; kill++) {
            for (Victims victims : Victims.values()) {
                killAfter(random.nextDouble(), streams.get(kill % streams.size()), victims);
            }
        }
        System.out.println(program.wrong + " wrong");
    }

    private void addAll() {
        IntStream.range(0, COUNT).parallel().forEach(this::visit);
        checkTotals();
    }

    private void addAndSum() {
        long sum = IntStream.range(0, COUNT).parallel().mapToLong(this::visit).sum();
        checkTotals();
        wrong += sum == Arrays.stream(totals).sum() ? 0 : 1;
    }

    private long visit(int index) {
        totals[index] += scramble(index);
        while (index == COUNT - 1 && isHeld[0]) {
            totals[index]++;
        }
        return totals[index];
    }

    private static int scramble(int value) {
        for (int step = 0; step < 100; step++) {
            value = value * 1_664_525 + (value >>> 13) + 1;
        }
        return value;
    }

    private void checkTotals() {
        visits++;
        for (int i = 0; i < COUNT; i++) {
            wrong += totals[i] == visits * once[i] ? 0 : 1;
        }
    }

    private void killWhileHeld(Runnable stream, Victims victims) {
        // This leaves a live worker, which has the stream's code.
        stream.run();
        List<ProcessHandle> processes = victims.find();
        Duration busy = processorTime(processes).plus(BUSY);
        isHeld[0] = true;
        runBeside(stream, () -> {
            while (processorTime(processes).compareTo(busy) < 0) {
                LockSupport.parkNanos(10_000_000);
            }
            isHeld[0] = false;
            processes.forEach(ProcessHandle::destroyForcibly);
        });
    }

    /** Kills when about that share of a call has passed, which may be while it copies, runs or writes back. */
    private static void killAfter(double share, Runnable stream, Victims victims) {
        stream.run();
        long start = System.nanoTime();
        stream.run();
        long delay = (long) (share * (System.nanoTime() - start));
        List<ProcessHandle> processes = victims.find();
        runBeside(stream, () -> {
            LockSupport.parkNanos(delay);
            processes.forEach(ProcessHandle::destroyForcibly);
        });
    }

    private static void runBeside(Runnable stream, Runnable killer) {
        CompletableFuture<Void> killing = CompletableFuture.runAsync(killer, task -> new Thread(task).start());
        stream.run();
        killing.join();
    }

    private static Duration processorTime(List<ProcessHandle> processes) {
        return processes.stream().flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
