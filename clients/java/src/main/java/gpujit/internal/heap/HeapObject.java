package gpujit.internal.heap;

import gpujit.internal.support.Parallel;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;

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

    /** Work on a range of elements, a piece at a time. Lambdas here would add 10 ms to a JVM's first call. */
    private abstract class Pieces implements IntConsumer {
        private int start;
        private int end;

        abstract void copy(int piece, int from, int count, ByteBuffer bytes);

        void run(int first, int beyond) {
            start = first;
            end = beyond;
            Parallel.run(pieceCount(end - start), this);
        }

        @Override
        public void accept(int piece) {
            int perPiece = Memory.PIECE_BYTES / type.bytes();
            int from = start + piece * perPiece;
            int count = Math.min(perPiece, end - from);
            copy(piece, from, count, memory.piece(elements + (long) from * type.bytes(), count * type.bytes()));
        }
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
        copyIn(true, null);
    }

    /** Does {@link #store} and {@link #takeSnapshot} in one pass, while each piece is still in the cache. */
    void storeWithSnapshot(SnapshotPool pool) {
        copyIn(true, pool);
    }

    /** Remembers the elements as they are in the connection's heap. */
    void takeSnapshot(SnapshotPool pool) {
        copyIn(false, pool);
    }

    private void copyIn(boolean stores, SnapshotPool pool) {
        ByteBuffer[] pieces = pool == null ? null : new ByteBuffer[pieceCount(length)];
        new Pieces() {
            @Override
            void copy(int piece, int from, int count, ByteBuffer bytes) {
                if (stores) {
                    type.store(object, from, count, bytes);
                }
                if (pieces != null) {
                    pieces[piece] = pool.copyOf(bytes);
                }
            }
        }.run(0, length);
        if (pieces != null) {
            snapshot = pieces;
        }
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
        new Pieces() {
            @Override
            void copy(int piece, int from, int count, ByteBuffer bytes) {
                new Changes(type, object).load(from, bytes, snapshot[piece]);
            }
        }.run(0, length);
    }

    /** Copies to the JVM a range that is known to have been written, less any of it beyond the array's end. */
    void load(long start, long end) {
        if (start < length) {
            new Pieces() {
                @Override
                void copy(int piece, int from, int count, ByteBuffer bytes) {
                    type.load(object, from, count, bytes);
                }
            }.run((int) start, (int) Math.min(end, length));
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
}
