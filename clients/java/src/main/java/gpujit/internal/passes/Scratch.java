package gpujit.internal.passes;

import gpujit.internal.heap.KeptArray;
import gpujit.internal.heap.KeptArrays;
import java.util.List;

/**
 * An array in which one pass leaves values for the next. It is a kept array, so its contents come to the JVM only if a
 * work item has to run there.
 */
public final class Scratch implements AutoCloseable {
    /** Up to this length, copying the array costs less than the round trips that keeping it takes. */
    private static final int WORTH_COPYING = 1 << 13;
    private static final int LONGEST = Integer.MAX_VALUE - 8;

    private final KeptArrays kept;
    private final ScratchPool pool;
    private long[] array = {};
    private KeptArray onDevice;
    private boolean staysHome;

    Scratch(KeptArrays kept, ScratchPool pool) {
        this.kept = kept;
        this.pool = pool;
    }

    /** Returns the array, as of the latest {@link #reserve}. */
    public long[] array() {
        return array;
    }

    /** Makes the array at least this long. Its contents are then arbitrary. */
    public void reserve(long length) {
        reserve(length, length);
    }

    /** As {@link #reserve(long)}, for a caller that could use more. */
    void reserve(long length, long useful) {
        if (length <= array.length) {
            return;
        }
        if (length > LONGEST) {
            throw new IllegalArgumentException(
                    "one run of items has " + length + " keys and terms, and the limit is " + LONGEST);
        }
        close();
        if (length <= WORTH_COPYING) {
            array = new long[(int) length];
        } else {
            array = pool.take((int) length, useful);
            onDevice = staysHome ? null : kept.keepScratch(array);
        }
    }

    /** Makes the JVM's copy the truth, as it stands, and has each pass copy it like any other array. */
    void stayHome() {
        staysHome = true;
        leaveDevice();
    }

    @Override
    public void close() {
        leaveDevice();
        if (array.length > WORTH_COPYING) {
            pool.give(array);
        }
        array = new long[0];
    }

    private void leaveDevice() {
        if (onDevice != null) {
            kept.release(List.of(onDevice));
            onDevice = null;
        }
    }
}
