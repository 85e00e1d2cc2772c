package gpujit.internal.support;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;

/**
 * Shares numbered tasks between the calling thread and the common pool, lowest first.
 *
 * <p>Unlike a parallel stream, the caller waits only for tasks that another thread has begun, and never takes up
 * unrelated work while it waits. So it may hold a lock, and calls may nest, however busy the pool is.
 */
public final class Parallel implements Runnable {
    /** How many threads are worth using. */
    public static final int THREADS = Runtime.getRuntime().availableProcessors();

    private final int count;
    private final IntConsumer task;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private final Semaphore finished = new Semaphore(0);

    private Parallel(int count, IntConsumer task) {
        this.count = count;
        this.task = task;
    }

    /** Runs tasks 0 to {@code count - 1} to their end, interrupted or not, then throws the first failure. */
    public static void run(int count, IntConsumer task) {
        if (count == 1) {
            task.accept(0);
        } else if (count > 1) {
            new Parallel(count, task).share();
        }
    }

    private void share() {
        for (int helper = 1; helper < Math.min(count, THREADS); helper++) {
            ForkJoinPool.commonPool().execute(this);
        }
        run();
        finished.acquireUninterruptibly(count);
        if (failure.get() != null) {
            throw Unchecked.rethrow(failure.get());
        }
    }

    /** Takes tasks until none is left. */
    @Override
    public void run() {
        for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
            try {
                task.accept(index);
            } catch (Throwable thrown) {
                failure.compareAndSet(null, thrown);
            }
            finished.release();
        }
    }
}
