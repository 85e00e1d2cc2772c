package gpujit.internal.heap;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A stretch of the connection's heap that this JVM can see. A buffer ends at 2 GiB, so it is seen through windows. */
public interface Memory {
    /** Copies go in pieces of at most this size, which stay in a core's cache and can be shared among threads. */
    int PIECE_BYTES = 256 * 1024;
    /** Windows start this far apart, and overlap by enough for every piece to lie within one. */
    long WINDOW_BYTES = 1L << 30;
    /** What a reference counts, and the size of a header: {@code u32 class}, {@code i32 length}, eight zero bytes. */
    int UNIT_BYTES = 16;

    /** Returns the heap offset of the first byte, which is a multiple of 64. */
    long heapOffset();

    /** Returns the little-endian buffer that has this position at its {@link #offsetInWindow}. All threads share it. */
    ByteBuffer window(long position);

    /** Returns a little-endian view of at most {@link #PIECE_BYTES}. Any thread may ask. */
    default ByteBuffer piece(long position, int bytes) {
        return window(position).slice(offsetInWindow(position), bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns where a position lies in its {@link #window}. */
    static int offsetInWindow(long position) {
        return (int) (position & WINDOW_BYTES - 1);
    }

    /** Returns how many units hold this many bytes. */
    static long unitsFor(long bytes) {
        return (bytes + UNIT_BYTES - 1) / UNIT_BYTES;
    }

    /** Writes an object's header. */
    static void putHeader(ByteBuffer buffer, int at, int classNumber, int length) {
        buffer.putLong(at, (long) length << Integer.SIZE | classNumber).putLong(at + Long.BYTES, 0);
    }
}
