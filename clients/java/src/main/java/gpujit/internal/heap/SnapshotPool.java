package gpujit.internal.heap;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;

/** Private buffers that remember what was sent. Large ones are off the heap, which the arrays may nearly fill. */
public final class SnapshotPool {
    private static final int LARGEST_ON_HEAP = 16 * 1024;
    private static final long IDLE_BYTES = Runtime.getRuntime().maxMemory() / 4;

    private final Deque<ByteBuffer> idle = new ArrayDeque<>();

    /** Returns a little-endian copy of a piece of memory. */
    public ByteBuffer copyOf(ByteBuffer piece) {
        int bytes = piece.limit();
        ByteBuffer copy = bytes <= LARGEST_ON_HEAP ? ByteBuffer.allocate(bytes) : takeDirect().limit(bytes);
        return copy.order(ByteOrder.LITTLE_ENDIAN).put(0, piece, 0, bytes);
    }

    /** Takes back a copy that is no longer needed. */
    public synchronized void give(ByteBuffer copy) {
        if (copy.isDirect() && (long) idle.size() * Memory.PIECE_BYTES < IDLE_BYTES) {
            idle.push(copy);
        }
    }

    private ByteBuffer takeDirect() {
        ByteBuffer buffer;
        synchronized (this) {
            buffer = idle.poll();
        }
        return buffer != null ? buffer : ByteBuffer.allocateDirect(Memory.PIECE_BYTES);
    }
}
