package gpujit.internal.heap;

import gpujit.internal.rpc.Worker;

/**
 * A segment that arrays share if they are kept together, so that the rows of a matrix do not take one each. It has the
 * segment only while one of them is placed. All of it is guarded by the lock of their {@link KeptArrays}.
 */
final class Shelf {
    /** More would save nothing, and the pool would seldom have a segment to fit. */
    private static final long SHARED_BYTES = 16 << 20;

    private long bytes;
    private SegmentPool pool;
    private Segment segment;
    private int users;

    boolean hasRoomFor(Object array) {
        return bytes + HeapObject.footprint(array) <= SHARED_BYTES;
    }

    /** Returns the array's position. None may have been placed yet. */
    long add(Object array) {
        long position = bytes;
        bytes += HeapObject.footprint(array);
        return position;
    }

    /** Takes the segment from {@code current}, unless it has one. Each call needs a {@link #leave}. */
    Segment enter(SegmentPool current) {
        if (users == 0) {
            segment = current.take(bytes);
            pool = current;
        }
        users++;
        return segment;
    }

    void leave() {
        users--;
        if (users == 0) {
            pool.give(segment);
        }
    }

    /** Returns the worker that has, or last had, the segment. */
    Worker worker() {
        return pool.worker();
    }
}
