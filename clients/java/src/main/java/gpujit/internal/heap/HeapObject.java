package gpujit.internal.heap;

import gpujit.internal.support.Parallel;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;

/**
 * A JVM object's place in the connection's heap, and the copies between the two. Only an array of primitives has
 * contents there; any other object is a header that stands for its identity.
 */
public final class HeapObject {
    private static final int OPAQUE_CLASS = 9;
    private static final int HEADER_BYTES = 16;
    private static final int REFERENCE_UNIT = 16;
    /** Elements start on a cache line, so that no vector access straddles two without need. */
    private static final int ALIGNMENT = 64;

    private final Object object;
    private final ElementType type;
    private final int length;
    private final Memory memory;
    private final long elements;
    /** What the device was given, piece by piece, or null. The live array will not do: other threads may write it. */
    private ByteBuffer[] snapshot;

    private interface PieceTask {
        void run(int piece, int from, int count, ByteBuffer bytes);
    }

    /** Writes the object's header in the {@link #footprint} that starts at {@code position}. */
    HeapObject(Object object, Memory memory, long position) {
        this.object = object;
        this.type = ElementType.of(object);
        this.length = type == null ? 0 : Array.getLength(object);
        this.memory = memory;
        this.elements = position + ALIGNMENT;
        memory.piece(elements - HEADER_BYTES, HEADER_BYTES).putInt(heapClass(object)).putInt(length).putLong(0);
    }

    /** Returns the protocol's number for an object's class, or 0 for null. */
    public static int heapClass(Object object) {
        if (object == null) {
            return 0;
        }
        ElementType type = ElementType.of(object);
        return type == null ? OPAQUE_CLASS : type.heapClass();
    }

    /** Returns the bytes that an object takes up, padding included. */
    static long footprint(Object object) {
        ElementType type = ElementType.of(object);
        long contents = type == null ? 0 : (long) Array.getLength(object) * type.bytes();
        return ALIGNMENT + (contents + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }

    long reference() {
        return (memory.heapOffset() + elements - HEADER_BYTES) / REFERENCE_UNIT;
    }

    int length() {
        return length;
    }

    /** Copies all elements from the JVM. */
    void store() {
        forEachPiece(0, length, (piece, from, count, bytes) -> type.store(object, from, count, bytes));
    }

    /** Does {@link #store} and {@link #takeSnapshot} in one pass, while each piece is still in the cache. */
    void storeWithSnapshot(SnapshotPool pool) {
        snapshot = new ByteBuffer[pieceCount(length)];
        forEachPiece(0, length, (piece, from, count, bytes) -> {
            type.store(object, from, count, bytes);
            snapshot[piece] = pool.copyOf(bytes);
        });
    }

    /** Remembers the elements as they are in the connection's heap. */
    void takeSnapshot(SnapshotPool pool) {
        ByteBuffer[] pieces = new ByteBuffer[pieceCount(length)];
        forEachPiece(0, length, (piece, from, count, bytes) -> pieces[piece] = pool.copyOf(bytes));
        snapshot = pieces;
    }

    boolean hasSnapshot() {
        return snapshot != null;
    }

    void dropSnapshot(SnapshotPool pool) {
        for (int piece = 0; snapshot != null && piece < snapshot.length; piece++) {
            if (snapshot[piece] != null) {
                pool.give(snapshot[piece]);
            }
        }
        snapshot = null;
    }

    /** Copies to the JVM the elements whose bits differ from the snapshot's. */
    void loadChanges() {
        forEachPiece(0, length,
                (piece, from, count, bytes) -> new Changes(type, object).load(from, bytes, snapshot[piece]));
    }

    /** Copies to the JVM a range that is known to have been written, less any of it beyond the array's end. */
    void load(long start, long end) {
        if (start < length) {
            forEachPiece((int) start, (int) Math.min(end, length),
                    (piece, from, count, bytes) -> type.load(object, from, count, bytes));
        }
    }

    private int pieceCount(int elementCount) {
        return elementCount == 0 ? 0 : (elementCount - 1) / (Memory.PIECE_BYTES / type.bytes()) + 1;
    }

    private void forEachPiece(int start, int end, PieceTask task) {
        Parallel.run(pieceCount(end - start), piece -> {
            int perPiece = Memory.PIECE_BYTES / type.bytes();
            int from = start + piece * perPiece;
            int count = Math.min(perPiece, end - from);
            task.run(piece, from, count, memory.piece(elements + (long) from * type.bytes(), count * type.bytes()));
        });
    }
}
