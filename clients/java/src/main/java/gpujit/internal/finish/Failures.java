package gpujit.internal.finish;

import gpujit.internal.support.Escapes;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The exceptions of the lowest few work items that have failed so far. Any thread may add to them. */
final class Failures {
    private final NavigableMap<Long, Failure> lowest = new TreeMap<>();
    private volatile long limit = Long.MAX_VALUE;

    /** What escaped from an item, and how that item left the device. */
    record Failure(Throwable thrown, DeoptRecord record) {
    }

    /** Returns whether a failure of this item could still be among the lowest. Once false, it stays false. */
    boolean wouldKeep(long item) {
        return item < limit;
    }

    void add(long item, Throwable thrown, DeoptRecord record) {
        if (wouldKeep(item)) {
            insert(item, new Failure(thrown, record));
        }
    }

    synchronized List<Failure> inOrder() {
        return new ArrayList<>(lowest.values());
    }

    private synchronized void insert(long item, Failure failure) {
        lowest.put(item, failure);
        if (lowest.size() > Escapes.KEPT) {
            lowest.pollLastEntry();
        }
        if (lowest.size() == Escapes.KEPT) {
            limit = lowest.lastKey();
        }
    }
}
