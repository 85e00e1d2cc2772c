package gpujit.internal.graph;

import gpujit.internal.heap.Access;
import gpujit.internal.heap.Changes;
import gpujit.internal.heap.Memory;
import gpujit.internal.heap.Segment;
import gpujit.internal.heap.SegmentPool;
import gpujit.internal.heap.SnapshotPool;
import gpujit.internal.objects.Kind;
import gpujit.internal.objects.LayoutField;
import gpujit.internal.objects.Shape;
import gpujit.internal.support.Parallel;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** What a {@link Walk} found, in a segment: the copy there, and the changes back. */
public final class Graph implements AutoCloseable {
    /** Stands for a reference that no work item reads. It differs from all that one could write. */
    private static final int UNSENT = 1;
    private static final int TOP = 16;
    private static final int LIMIT = 24;

    private final Walk walk;
    private final List<Chunk> chunks;
    private final SegmentPool segments;
    private final SnapshotPool snapshots;
    private final Segment segment;
    private final long oldBytes;
    private final long roomBytes;
    /** By chunk: what the device was given, if it may write there. */
    private final ByteBuffer[] sent;

    /** Takes a segment, with this much room for new objects. */
    public Graph(Walk walk, long roomBytes, SegmentPool segments, SnapshotPool snapshots) {
        this.walk = walk;
        this.chunks = walk.chunks();
        this.segments = segments;
        this.snapshots = snapshots;
        this.oldBytes = walk.position(walk.count());
        this.roomBytes = Memory.unitsFor(roomBytes) * Memory.UNIT_BYTES;
        this.sent = new ByteBuffer[chunks.size()];
        this.segment = segments.take(oldBytes + this.roomBytes + Memory.UNIT_BYTES);
    }

    /** Returns the reference of the globals. */
    public long reference() {
        return segment.heapOffset() / Memory.UNIT_BYTES;
    }

    /** Returns the reference of an argument that is no array of primitives. */
    public long referenceOf(Object argument) {
        return reference() + walk.position(walk.numberOf(argument)) / Memory.UNIT_BYTES;
    }

    /** Copies the objects in, given the references of the walk's {@link Walk#outside} arrays. */
    public void copyIn(long[] outside) {
        Parallel.run(chunks.size(), index -> store(index, outside));
        segment.window(0).putLong(TOP, oldBytes / Memory.UNIT_BYTES)
                .putLong(LIMIT, (oldBytes + roomBytes) / Memory.UNIT_BYTES);
    }

    /** Returns the room for new objects. */
    public long roomBytes() {
        return roomBytes;
    }

    /** Returns how many bytes of new objects the run asked for, which may be more than there was room for. */
    public long demandedBytes() {
        return Math.max(0, segment.window(0).getLong(TOP) * Memory.UNIT_BYTES - oldBytes);
    }

    /** Makes the new objects that old ones now refer to. That could fail, so it comes before any write. */
    public void rebuildStored(Referents referents) {
        for (int index = 0; demandedBytes() > 0 && index < chunks.size(); index++) {
            compare(index, referents, false);
        }
    }

    /** Writes to the JVM the fields and elements whose bits differ from those sent, and no others. */
    public void writeBack(Referents referents) {
        Parallel.run(chunks.size(), index -> compare(index, referents, true));
        dropSnapshots();
    }

    /** Gives up the segment, which the worker must have stopped using. */
    @Override
    public void close() {
        dropSnapshots();
        segments.give(segment);
    }

    Walk walk() {
        return walk;
    }

    Memory memory() {
        return segment;
    }

    private void store(int index, long[] outside) {
        Chunk chunk = chunks.get(index);
        ByteBuffer piece = segment.piece(chunk.start(), chunk.bytes());
        int edge = chunk.firstEdge();
        for (int number = chunk.firstObject(); number < chunk.endObject(); number++) {
            Shape shape = walk.shape(number);
            edge = shape.elements() == null
                    ? storeFields(walk.object(number), shape, piece, offsetIn(chunk, number), edge, outside)
                    : storeArray(number, shape, chunk, piece, edge, outside);
        }
        sent[index] = chunk.written() ? snapshots.copyOf(piece) : null;
    }

    /** This and the next return the edge that follows the object's. */
    private int storeFields(Object object, Shape shape, ByteBuffer piece, int at, int firstEdge, long[] outside) {
        int edge = firstEdge;
        Memory.putHeader(piece, at, shape.number(), 0);
        shape.store().run(object, piece, null, at);
        for (LayoutField field : shape.references()) {
            piece.putInt(at + field.offset(), field.read() ? referenceAt(edge++, outside) : UNSENT);
        }
        return edge;
    }

    private int storeArray(int number, Shape shape, Chunk chunk, ByteBuffer piece, int firstEdge, long[] outside) {
        Object array = walk.object(number);
        int length = shape.lengthOf(array);
        int edge = firstEdge;
        Access access = walk.access(number, shape);
        if (walk.position(number) >= chunk.start()) {
            Memory.putHeader(piece, offsetIn(chunk, number), shape.number(), length);
        }
        if (shape.elements() == Kind.REFERENCE) {
            long elements = walk.position(number) + Memory.UNIT_BYTES;
            int end = chunk.endElement(elements, length);
            for (int index = chunk.firstElement(elements); index < end; index++) {
                piece.putInt(elementAt(chunk, elements, index), access.reads() ? referenceAt(edge++, outside) : UNSENT);
            }
        } else if (access != Access.NONE) {
            shape.elements().elementType()
                    .store(array, 0, length, elementsIn(piece, offsetIn(chunk, number), shape, length));
        }
        return edge;
    }

    private int referenceAt(int number, long[] outside) {
        int edge = walk.edge(number);
        return (int) (edge == Walk.NULL_EDGE ? 0 : edge > 0 ? reference() + edge : outside[~edge]);
    }

    private void compare(int index, Referents referents, boolean write) {
        Chunk chunk = chunks.get(index);
        ByteBuffer before = sent[index];
        ByteBuffer now = segment.piece(chunk.start(), chunk.bytes());
        if (before == null || now.equals(before)) {
            return;
        }
        for (int number = chunk.firstObject(); number < chunk.endObject(); number++) {
            Shape shape = walk.shape(number);
            int at = offsetIn(chunk, number);
            if (shape.elements() == null) {
                compareFields(walk.object(number), shape, now, before, at, referents, write);
            } else if (!walk.access(number, shape).writes()) {
                continue;
            } else if (shape.elements() == Kind.REFERENCE) {
                compareElements(number, chunk, now, before, referents, write);
            } else if (write) {
                int length = shape.lengthOf(walk.object(number));
                new Changes(shape.elements().elementType(), walk.object(number))
                        .load(0, elementsIn(now, at, shape, length), elementsIn(before, at, shape, length));
            }
        }
    }

    private static void compareFields(Object object, Shape shape, ByteBuffer now, ByteBuffer before, int at,
            Referents referents, boolean write) {
        if (write) {
            shape.loadChanges().run(object, now, before, at);
        }
        for (LayoutField field : shape.writtenReferences()) {
            long reference = Integer.toUnsignedLong(now.getInt(at + field.offset()));
            if ((int) reference == before.getInt(at + field.offset())) {
                continue;
            }
            if (write) {
                field.member().setReference(object, referents.existing(reference));
            } else {
                referents.rebuildIfNew(reference);
            }
        }
    }

    private void compareElements(int number, Chunk chunk, ByteBuffer now, ByteBuffer before, Referents referents,
            boolean write) {
        Object[] array = (Object[]) walk.object(number);
        long elements = walk.position(number) + Memory.UNIT_BYTES;
        int end = chunk.endElement(elements, array.length);
        for (int index = chunk.firstElement(elements); index < end; index++) {
            int at = elementAt(chunk, elements, index);
            long reference = Integer.toUnsignedLong(now.getInt(at));
            if ((int) reference == before.getInt(at)) {
                continue;
            }
            if (write) {
                array[index] = referents.existing(reference);
            } else {
                referents.rebuildIfNew(reference);
            }
        }
    }

    private int offsetIn(Chunk chunk, int number) {
        return (int) (walk.position(number) - chunk.start());
    }

    private static int elementAt(Chunk chunk, long elements, int index) {
        return (int) (elements - chunk.start() + (long) index * Integer.BYTES);
    }

    private static ByteBuffer elementsIn(ByteBuffer piece, int at, Shape shape, int length) {
        return piece.slice(at + Memory.UNIT_BYTES, length * shape.elements().bytes()).order(ByteOrder.LITTLE_ENDIAN);
    }

    private void dropSnapshots() {
        for (int index = 0; index < sent.length; index++) {
            if (sent[index] != null) {
                snapshots.give(sent[index]);
                sent[index] = null;
            }
        }
    }
}
