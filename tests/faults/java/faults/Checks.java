package faults;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** Assertions, and the one limit on time, which only turns a hang into a failure. */
final class Checks {
    static final Duration PATIENCE = Duration.ofMinutes(5);

    private static volatile long lastProgress = System.nanoTime();

    private Checks() {
    }

    static void require(boolean holds, Supplier<String> complaint) {
        if (!holds) {
            throw new AssertionError(complaint.get());
        }
    }

    /** Waits for what must come about. If it does not, that is a hang. */
    static void await(Callable<Boolean> condition) throws Exception {
        for (int pause = 1; !condition.call(); pause = Math.min(2 * pause, 100)) {
            Thread.sleep(pause);
        }
    }

    static void noteProgress() {
        lastProgress = System.nanoTime();
    }

    static boolean isHung() {
        return System.nanoTime() - lastProgress > PATIENCE.toNanos();
    }
}
