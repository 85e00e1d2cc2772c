package gpujit.internal.heap;

import gpujit.GpuException;
import java.util.List;
import java.util.Map;

/** One array that stays on the device between calls. All of it is guarded by the lock of its {@link KeptArrays}. */
public final class KeptArray {
    private final Object array;
    /** Scratch is no other thread's business, so it is fetched whole, and has no snapshot. */
    private final boolean isScratch;
    private final SnapshotPool snapshots;
    private final Shelf shelf;
    private final long position;
    /** Null until the first send. It has a snapshot exactly while the device may hold writes that the JVM lacks. */
    private HeapObject placed;
    /** Every element below this has been written since the last fetch or send, even if its bits are the same. */
    private long filled;
    private int runs;
    private String whyLost;
    private boolean lossUnreported;

    KeptArray(Object array, boolean isScratch, SnapshotPool snapshots, Shelf shelf) {
        this.array = array;
        this.isScratch = isScratch;
        this.snapshots = snapshots;
        this.shelf = shelf;
        this.position = shelf.add(array);
    }

    /** Returns the JVM's array. */
    public Object array() {
        return array;
    }

    boolean isScratch() {
        return isScratch;
    }

    long reference() {
        return placed.reference();
    }

    boolean isInUse() {
        return runs > 0;
    }

    void beginRun() {
        runs++;
    }

    void endRun() {
        runs--;
    }

    /** Must precede any run that may write. An array that is only ever read so needs no snapshot. */
    void expectWrites() {
        if (!isScratch && !placed.hasSnapshot()) {
            placed.takeSnapshot(snapshots);
        }
    }

    void noteFilled(long count) {
        filled = Math.max(filled, count);
    }

    /** Makes the device's copy equal to the JVM's. The pool is where to put it, if it has no place yet. */
    void send(SegmentPool pool) {
        boolean first = placed == null;
        if (first) {
            place(pool);
        }
        placed.store();
        ask(first ? "array.keep" : "array.send");
        forgetWrites();
    }

    /** Gives the array a place on the device, with arbitrary contents. */
    void reserve(SegmentPool pool) {
        place(pool);
        ask("array.keep");
    }

    /** The half of a fetch that can fail, which leaves the JVM's array alone. */
    void beginFetch() {
        if (hasUnfetchedWrites() || isScratch && placed != null) {
            ask("array.fetch");
        }
    }

    /** The half of a fetch that writes the JVM's array. */
    void finishFetch() {
        if (isScratch && placed != null) {
            placed.load(0, placed.length());
        } else if (hasUnfetchedWrites()) {
            placed.load(0, filled);
            if (filled < placed.length()) {
                placed.loadChanges();
            }
            forgetWrites();
        }
    }

    /** Notes that the device's copy can no longer be trusted, and whether the user has been told. */
    void lose(String why, boolean reported) {
        if (whyLost == null) {
            whyLost = why;
            lossUnreported = hasUnfetchedWrites();
        }
        lossUnreported &= !reported;
    }

    boolean isLost() {
        if (placed != null && shelf.worker().isGone()) {
            lose("its worker ended", false);
        }
        return whyLost != null;
    }

    /** Returns whether results have been lost that no exception has told the user of. */
    boolean isLostUnnoticed() {
        return isLost() && lossUnreported;
    }

    void requireNotLost() {
        if (isLost()) {
            lossUnreported = false;
            throw new GpuException("a kept " + array.getClass().getSimpleName() + " was lost, and the JVM has what it "
                    + "last fetched: " + whyLost);
        }
    }

    /** Frees the device's copy. Never fails. */
    void drop() {
        if (placed == null) {
            return;
        }
        try {
            if (!shelf.worker().isGone()) {
                ask("array.drop");
            }
        } catch (GpuException notKept) {
            // Either the worker has gone or it never took the array. Both leave nothing to drop.
        }
        forgetWrites();
        shelf.leave();
        placed = null;
    }

    private void place(SegmentPool pool) {
        placed = new HeapObject(array, shelf.enter(pool), position);
    }

    boolean hasUnfetchedWrites() {
        return placed != null && placed.hasSnapshot();
    }

    private void forgetWrites() {
        placed.dropSnapshot(snapshots);
        filled = 0;
    }

    private void ask(String method) {
        try {
            shelf.worker().call(method, Map.of("references", List.of(placed.reference())));
        } catch (GpuException failure) {
            lose(failure.getMessage(), false);
            throw failure;
        }
    }
}
