package gpujit.internal.resume.samples;

import java.util.List;

/** Methods to be resumed while they hold a monitor. */
public final class MonitorSamples {
    public void block(List<Object> log, int divisor) {
        try {
            synchronized (this) {
                method(log, divisor);
                log.add("block " + Thread.holdsLock(this));
            }
        } finally {
            log.add("after " + Thread.holdsLock(this));
        }
    }

    private synchronized void method(List<Object> log, int divisor) {
        int quotient = 100 / divisor;
        synchronized (this) {
            notifyAll();
        }
        log.add(quotient + " " + Thread.holdsLock(this));
    }

    public static synchronized int descend(int[] deepest, int depth) {
        deepest[0] = Math.max(deepest[0], depth);
        return depth == deepest[1] ? deepest[depth % 4] : 1 + descend(deepest, depth + 1);
    }

    public static void start(List<Object> log, int[] deepest) {
        log.add(descend(deepest, 0) + " " + Thread.holdsLock(MonitorSamples.class));
    }
}
