package gpujit.programs.streams;

import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Runs streams whose effects would show if lost or repeated, while a thread kills its private daemon under them. */
public final class Killed {
    private static final int KILLS = 8;
    private static final int ROUNDS_BETWEEN_KILLS = 4;
    private static final int COUNT = 100_000;

    private static volatile long roundNanos;

    private Killed() {
    }

    /** Prints the number of wrong results. */
    public static void main(String[] arguments) throws InterruptedException {
        Semaphore rounds = new Semaphore(0);
        Thread killer = new Thread(() -> kill(rounds));
        killer.start();
        int[] once = new int[COUNT];
        long sumOnce = 0;
        for (int i = 0; i < COUNT; i++) {
            once[i] = scramble(i);
            sumOnce += once[i];
        }
        long[] totals = new long[COUNT];
        int wrong = 0;
        for (long round = 1; killer.isAlive(); round++) {
            long start = System.nanoTime();
            IntStream.range(0, COUNT).parallel().forEach(i -> totals[i] += scramble(i));
            long sum = IntStream.range(0, COUNT).parallel().mapToLong(i -> totals[i] += scramble(i)).sum();
            roundNanos = System.nanoTime() - start;
            wrong += sum == 2 * round * sumOnce ? 0 : 1;
            for (int i = 0; i < COUNT; i++) {
                wrong += totals[i] == 2 * round * once[i] ? 0 : 1;
            }
            rounds.release();
        }
        System.out.println(wrong + " wrong");
    }

    private static int scramble(int value) {
        for (int step = 0; step < 100; step++) {
            value = value * 1_664_525 + (value >>> 13) + 1;
        }
        return value;
    }

    /** Takes turns at the workers alone and the whole daemon, each time at some moment within a round. */
    private static void kill(Semaphore rounds) {
        Random random = new Random();
        for (int kill = 0; kill < KILLS; kill++) {
            rounds.drainPermits();
            rounds.acquireUninterruptibly(ROUNDS_BETWEEN_KILLS);
            List<ProcessHandle> victims = (kill % 2 == 0
                    ? ProcessHandle.current().children().flatMap(ProcessHandle::children)
                    : ProcessHandle.current().descendants()).toList();
            LockSupport.parkNanos(random.nextLong(roundNanos));
            victims.forEach(ProcessHandle::destroyForcibly);
        }
        rounds.drainPermits();
        rounds.acquireUninterruptibly(ROUNDS_BETWEEN_KILLS);
    }
}
