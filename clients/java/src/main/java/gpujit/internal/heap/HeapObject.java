package gpujit.internal.heap;

import gpujit.internal.support.Parallel;
import java.nio.ByteBuffer;

/**
 * A JVM object's place in the connection's heap outside any graph, and the copies between the two. Only an array of
 * primitives has contents there; any other object is a header that stands for its identity.
 */
final class HeapObject {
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

    /** Writes the header of an array of primitives in the {@link #footprint} that starts at {@code position}. */
    HeapObject(Object array, Memory memory, long position) {
        this(array, Header.ofArray(array), memory, position);
    }

    HeapObject(Object object, Header header, Memory memory, long position) {
        this.object = object;
        this.type = ElementType.of(object);
        this.length = type == null ? 0 : header.length();
        this.memory = memory;
        this.elements = position + ALIGNMENT;
        Memory.putHeader(memory.piece(elements - Memory.UNIT_BYTES, Memory.UNIT_BYTES), 0, header.classNumber(),
                header.length());
    }

    /** Returns the bytes that an array of primitives takes up, padding included. */
    static long footprint(Object array) {
        return footprint(Header.ofArray(array));
    }

    static long footprint(Header header) {
        return ALIGNMENT + (header.contentBytes() + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }

    long reference() {
        return (memory.heapOffset() + elements) / Memory.UNIT_BYTES - 1;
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

    /** Copies to the JVM the elements of the work items from {@code start} up to {@code end}, which all finished. */
    void load(Covered covered, long start, long end) {
        if (covered.isContiguous()) {
            loadItems(covered, start, end);
            return;
        }
        long width = covered.width();
        long rowBytes = width * covered.cover().step() * type.bytes();
        long share = Math.max(1, Memory.PIECE_BYTES / rowBytes) * width;
        long firstRow = start - start % width;
        Parallel.run((int) ((end - firstRow - 1) / share + 1), task -> {
            long from = firstRow + task * share;
            for (long row = from; row < Math.min(end, from + share); row += width) {
                loadItems(covered, Math.max(start, row), Math.min(end, row + width));
            }
        });
    }

    private void loadItems(Covered covered, long start, long end) {
        long element = covered.elementOf(start);
        load(element, element + (end - start) * covered.cover().step());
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
