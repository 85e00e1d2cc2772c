package gpujit.internal.passes;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;

/** One client's idle scratch arrays. Most are never touched in the JVM, where a new one would have to be cleared. */
public final class ScratchPool {
    private static final int MOST_IDLE = 4;
    private static final int MOST_WASTE = 2;

    /** The least recently used come first. */
    private final Deque<SoftReference<long[]>> idle = new ArrayDeque<>();

    /** Returns an array of at least {@code length}, and a longer one if that is idle and mostly {@code useful}. */
    long[] take(int length, long useful) {
        long[] reused = takeIdle(length, useful);
        return reused != null ? reused : new long[length];
    }

    synchronized void give(long[] array) {
        idle.addLast(new SoftReference<>(array));
        if (idle.size() > MOST_IDLE) {
            idle.removeFirst();
        }
    }

    private synchronized long[] takeIdle(int length, long useful) {
        SoftReference<long[]> chosen = null;
        long[] longest = null;
        for (SoftReference<long[]> reference : idle) {
            long[] array = reference.get();
            if (array != null && array.length >= (longest == null ? length : longest.length)
                    && array.length / MOST_WASTE <= useful) {
                chosen = reference;
                longest = array;
            }
        }
        idle.remove(chosen);
        return longest;
    }
}
