package gpujit.internal.heap;

import gpujit.GpuException;
import gpujit.internal.rpc.Unserved;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * All the arrays that one client keeps, and which copy of them is the truth.
 *
 * <p>Code on the JVM can reach any array, through a field if not an argument. So while any work item runs there, all
 * the kept arrays are <em>at home</em>: fetched, with the JVM's copy the truth. A call that starts then, on another
 * thread or nested in that item, does not wait, which could deadlock. It <em>borrows</em> them, copying them like any
 * other array. When the last item and the last borrower are done, the arrays are sent again.
 */
public final class KeptArrays {
    private final Supplier<SegmentPool> segments;
    private final SnapshotPool snapshots;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final Map<Object, KeptArray> arrays = new IdentityHashMap<>();
    private boolean atHome;
    /** The calls that are running items on the JVM, or waiting to. */
    private int callsOnJvm;
    private int borrowers;

    /** Keeps arrays in the segments of whichever worker is current. */
    public KeptArrays(Supplier<SegmentPool> segments, SnapshotPool snapshots) {
        this.segments = segments;
        this.snapshots = snapshots;
    }

    /** Returns a set for a client with no device, whose arrays never leave home. */
    public static KeptArrays withoutDevice() {
        KeptArrays kept = new KeptArrays(null, null);
        kept.new Lease().moveToJvm();
        return kept;
    }

    /** Keeps all of these arrays, or none. */
    public List<KeptArray> keep(List<Object> wanted) {
        return Unserved.retrying(() -> tryKeep(wanted));
    }

    private List<KeptArray> tryKeep(List<Object> wanted) {
        Map<Object, KeptArray> added = new IdentityHashMap<>();
        locked(() -> {
            Shelf shelf = new Shelf();
            for (Object array : wanted) {
                requireKeepable(array);
                if (!added.containsKey(array)) {
                    shelf = shelf.hasRoomFor(array) ? shelf : new Shelf();
                    added.put(array, new KeptArray(array, false, snapshots, shelf));
                }
            }
            try {
                if (!atHome) {
                    added.values().forEach(array -> array.send(segments.get()));
                }
            } catch (GpuException failure) {
                added.values().forEach(KeptArray::drop);
                throw failure;
            }
            arrays.putAll(added);
        });
        return List.copyOf(added.values());
    }

    /** Keeps an array of our own, whose contents matter neither now nor once it is released. */
    public KeptArray keepScratch(Object array) {
        return Unserved.retrying(() -> tryKeepScratch(array));
    }

    private KeptArray tryKeepScratch(Object array) {
        KeptArray scratch = new KeptArray(array, true, snapshots, new Shelf());
        locked(() -> {
            try {
                if (!atHome) {
                    scratch.reserve(segments.get());
                }
            } catch (GpuException failure) {
                scratch.drop();
                throw failure;
            }
            arrays.put(array, scratch);
        });
        return scratch;
    }

    /** Brings what work items have written to the JVM. */
    public void fetch(KeptArray array) {
        whenIdle(array, () -> {
            array.beginFetch();
            array.finishFetch();
        });
    }

    /** Takes the JVM's contents to the device. */
    public void send(KeptArray array) {
        whenIdle(array, () -> {
            if (!atHome) {
                array.send(null);
            }
        });
    }

    /** Fetches these arrays and stops keeping them. Throws only for a loss of results that is news to the user. */
    public void release(List<KeptArray> released) {
        locked(() -> {
            awaitUntil(() -> released.stream().noneMatch(KeptArray::isInUse));
            try {
                for (KeptArray array : released) {
                    fetchUnlessLost(array);
                }
                released.stream().filter(KeptArray::isLostUnnoticed).forEach(KeptArray::requireNotLost);
            } finally {
                for (KeptArray array : released) {
                    arrays.remove(array.array(), array);
                    array.drop();
                }
            }
        });
    }

    /** Releases every array but those that a run is still using, which could take for ever. */
    public void releaseAll() {
        locked(() -> {
            if (!arrays.isEmpty()) {
                release(arrays.values().stream().filter(array -> !array.isInUse()).toList());
            }
        });
    }

    /** Returns the arrays that are kept now, as a set that goes by identity. */
    public Set<Object> current() {
        Set<Object> current = Collections.newSetFromMap(new IdentityHashMap<>());
        locked(() -> current.addAll(arrays.keySet()));
        return current;
    }

    /** Returns whether the JVM lacks something that items wrote to a kept array, and can no longer get it. */
    public boolean hasLostResults() {
        boolean[] found = {false};
        locked(() -> arrays.values().forEach(array -> found[0] |= array.isLost() && array.hasUnfetchedWrites()));
        return found[0];
    }

    /** Begins a call that uses these values, and throws if one of them was lost. */
    public Lease lease(Object[] arguments) {
        Lease lease = new Lease();
        lock.lock();
        try {
            lease.acquire(arguments);
        } finally {
            lock.unlock();
        }
        return lease;
    }

    private void requireKeepable(Object array) {
        if (ElementType.of(array) == null) {
            throw new IllegalArgumentException(
                    "only arrays of primitives can be kept, not " + array.getClass().getTypeName());
        }
        if (arrays.containsKey(array) && !arrays.get(array).isLost()) {
            throw new IllegalStateException("this " + array.getClass().getTypeName() + " is kept already");
        }
    }

    private static void fetchUnlessLost(KeptArray array) {
        try {
            if (!array.isLost() && !array.isScratch()) {
                array.beginFetch();
                array.finishFetch();
            }
        } catch (GpuException lost) {
            // The array has noted its loss, which the caller reports once the others are safe.
        }
    }

    private void whenIdle(KeptArray array, Runnable transfer) {
        locked(() -> {
            awaitUntil(() -> !array.isInUse());
            try {
                array.requireNotLost();
                transfer.run();
            } catch (GpuException failure) {
                array.lose(failure.getMessage(), true);
                throw failure;
            }
        });
    }

    /** Writes nothing to the JVM until nothing can fail. */
    private void bringHome(List<KeptArray> valid) {
        valid.forEach(KeptArray::beginFetch);
        valid.forEach(KeptArray::finishFetch);
        atHome = true;
    }

    private void sendAway() {
        atHome = false;
        for (KeptArray array : validArrays()) {
            try {
                array.send(segments.get());
            } catch (GpuException | IllegalStateException failure) {
                // The call that brought the array home has finished, so it is the next use that fails.
                array.lose(failure.getMessage(), false);
            }
        }
    }

    private List<KeptArray> validArrays() {
        return arrays.values().stream().filter(array -> !array.isLost()).toList();
    }

    private void awaitUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            changed.awaitUninterruptibly();
        }
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    /** One call's hold on the kept arrays. It belongs to the calling thread. */
    public final class Lease implements AutoCloseable {
        private final Map<Object, KeptArray> onDevice = new IdentityHashMap<>(2);
        private boolean running;
        private boolean borrowing;
        private boolean onJvm;

        /** Returns whether the device's copy of this argument is the one to use. */
        public boolean holds(Object argument) {
            return onDevice.containsKey(argument);
        }

        /** Readies an argument that this {@link #holds} for a run, and returns its reference. */
        public long prepare(Object argument, Access access) {
            KeptArray array = onDevice.get(argument);
            if (access.writes()) {
                locked(array::expectWrites);
            }
            return array.reference();
        }

        /** Notes that a run wrote each of the first {@code count} elements of an argument that this holds. */
        public void noteFilled(Object argument, long count) {
            locked(() -> onDevice.get(argument).noteFilled(count));
        }

        /** Loses the arrays that this holds, after a run that failed. */
        public void lose(String why) {
            locked(() -> onDevice.values().forEach(array -> array.lose(why, true)));
        }

        /** Ends the use of the device's copies, and has every kept array at home until {@link #close}. */
        public void moveToJvm() {
            locked(() -> {
                onJvm = true;
                callsOnJvm++;
                endRun();
                awaitUntil(() -> atHome || arrays.values().stream().noneMatch(KeptArray::isInUse));
                // Another call may have failed on the same arrays, and taken this one's results with it. The list comes
                // first, so that an array which is lost meanwhile fails its fetch and is not left out.
                List<KeptArray> valid = validArrays();
                onDevice.values().forEach(KeptArray::requireNotLost);
                try {
                    if (!atHome) {
                        bringHome(valid);
                    }
                } catch (GpuException failure) {
                    lose(failure.getMessage());
                    throw failure;
                }
                changed.signalAll();
            });
        }

        /** Sends the arrays again if this was their last user at home. Closing twice does no harm. */
        @Override
        public void close() {
            if (running || borrowing || onJvm) {
                locked(() -> {
                    endRun();
                    borrowers -= borrowing ? 1 : 0;
                    callsOnJvm -= onJvm ? 1 : 0;
                    borrowing = false;
                    onJvm = false;
                    if (atHome && borrowers == 0 && callsOnJvm == 0) {
                        sendAway();
                    }
                });
            }
        }

        private void acquire(Object[] arguments) {
            if (captured(arguments).isEmpty()) {
                return;
            }
            // Let a move in either direction finish first, or a steady flow of calls would hold it off for ever.
            awaitUntil(() -> atHome == callsOnJvm > 0);
            List<KeptArray> captured = captured(arguments);
            captured.forEach(KeptArray::requireNotLost);
            if (atHome) {
                borrowing = true;
                borrowers++;
            } else {
                running = true;
                captured.forEach(array -> onDevice.put(array.array(), array));
                onDevice.values().forEach(KeptArray::beginRun);
            }
        }

        private List<KeptArray> captured(Object[] arguments) {
            List<KeptArray> captured = new ArrayList<>();
            for (Object argument : arguments) {
                KeptArray array = arrays.isEmpty() ? null : arrays.get(argument);
                if (array != null) {
                    captured.add(array);
                }
            }
            return captured;
        }

        private void endRun() {
            if (running) {
                onDevice.values().forEach(KeptArray::endRun);
                running = false;
            }
            changed.signalAll();
        }
    }
}
