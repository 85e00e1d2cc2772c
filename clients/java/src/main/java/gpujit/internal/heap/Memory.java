package gpujit.internal.heap;

import java.nio.ByteBuffer;

/** A stretch of the connection's heap that this JVM can read and write: a segment or the inline image. */
interface Memory {
    /** Copies go in pieces of at most this size, which stay in a core's cache and can be shared among threads. */
    int PIECE_BYTES = 256 * 1024;

    /** Returns the heap offset of the first byte, which is a multiple of 64. */
    long heapOffset();

    /** Returns a little-endian view of at most {@link #PIECE_BYTES}. Any thread may ask. */
    ByteBuffer piece(long position, int bytes);
}
