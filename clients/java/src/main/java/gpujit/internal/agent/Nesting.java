package gpujit.internal.agent;

import gpujit.internal.support.Parallel;

/**
 * Tells whether the elements of a call on the JVM run streams of their own. The device has no streams, and to learn
 * that from a try would take a daemon and a compilation. The calling thread runs its share of the elements, so it is
 * enough that each thread counts its own streams.
 */
final class Nesting {
    static final String REASON = "its elements run streams of their own";

    private static final ThreadLocal<long[]> STREAMS = new ThreadLocal<>() {
        @Override
        protected long[] initialValue() {
            return new long[1];
        }
    };
    /**
     * A sequential stream can be so quick that a count would show, so it has one only while a call may be asking. Calls
     * race on this. If one loses, some streams go uncounted, and the device gets a try.
     */
    private static boolean isAsked;

    private final long before = STREAMS.get()[0];

    private Nesting() {
    }

    /** Comes before a call. */
    static Nesting watch() {
        isAsked = true;
        return new Nesting();
    }

    static void noteSequentialStream() {
        if (isAsked) {
            noteStream();
        }
    }

    static void noteStream() {
        STREAMS.get()[0]++;
    }

    /** Follows the call, on the same thread. Returns whether too many of its elements would deoptimize. */
    boolean wasCommon(long elements) {
        isAsked = false;
        return (STREAMS.get()[0] - before) * Parallel.THREADS * Offload.ITEMS_PER_DEOPT > elements;
    }
}
