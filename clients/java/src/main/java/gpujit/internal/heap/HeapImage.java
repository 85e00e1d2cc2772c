package gpujit.internal.heap;

import gpujit.GpuException;
import java.nio.ByteBuffer;
import java.util.List;

/** What travels to the device and back for one call, the graph apart: inline if it is small, else in a segment. */
public final class HeapImage implements AutoCloseable {
    /** Above this, the socket's extra copies cost more than a pooled segment does. */
    private static final int WORTH_INLINING = 4096;

    private final List<Entry> entries;
    private final SegmentPool segments;
    private final SnapshotPool snapshots;
    private final Memory memory;
    private final HeapObject[] placed;
    private boolean closed;

    /** An object, what the kernel may do to it, and the elements that it is sure to write, or null. */
    public record Entry(Object object, Header header, Access access, Covered covered) {
    }

    private record Filler(HeapObject object, Covered covered) implements Ranges.Visitor {
        @Override
        public void visit(long start, long end) {
            object.load(covered, start, end);
        }
    }

    /** Lays out distinct objects, without their contents. A run with a graph may have no inline image. */
    public HeapImage(List<Entry> entries, boolean mayInline, SegmentPool segments, SnapshotPool snapshots) {
        this.entries = entries;
        this.segments = segments;
        this.snapshots = snapshots;
        long bytes = 0;
        for (Entry entry : entries) {
            bytes += HeapObject.footprint(entry.header());
        }
        boolean inline = bytes == 0 || mayInline && bytes <= Math.min(WORTH_INLINING, segments.worker().inlineBytes());
        memory = inline ? new InlineImage(new byte[(int) bytes]) : segments.take(bytes);
        placed = new HeapObject[entries.size()];
        long position = 0;
        for (int index = 0; index < placed.length; index++) {
            Entry entry = entries.get(index);
            placed[index] = new HeapObject(entry.object(), entry.header(), memory, position);
            position += HeapObject.footprint(entry.header());
        }
    }

    /** Returns the reference to the object of one entry. */
    public long reference(int entry) {
        return placed[entry].reference();
    }

    /** Copies in the elements that the kernel may read. */
    public void copyIn() {
        for (int index = 0; index < placed.length; index++) {
            Entry entry = entries.get(index);
            if (entry.covered() == null && entry.access().writes()) {
                placed[index].storeWithSnapshot(snapshots);
            } else if (entry.covered() == null ? entry.access().reads() : entry.covered().cover().isRead()) {
                placed[index].store();
            }
        }
    }

    /** Returns the bytes to send with the request, or null if there are none. */
    public byte[] inlineBytes() {
        return memory instanceof InlineImage image && placed.length > 0 ? image.bytes() : null;
    }

    /** Takes the inline image as the device left it. */
    public void receiveInline(ByteBuffer afterwards) {
        if (memory instanceof InlineImage image) {
            if (afterwards.remaining() != image.bytes().length) {
                throw new GpuException("gpujitd broke the protocol: the inline image came back with another size");
            }
            afterwards.get(image.bytes());
        }
    }

    /** Writes to the JVM the elements that work items wrote, and no others. */
    public void writeBack(Ranges finishedItems) {
        for (int index = 0; index < placed.length; index++) {
            HeapObject object = placed[index];
            Covered covered = entries.get(index).covered();
            if (covered != null) {
                finishedItems.forEach(new Filler(object, covered));
            } else if (object.hasSnapshot()) {
                object.loadChanges();
            }
        }
    }

    /** Gives up the image's memory, which the worker must have stopped using. Closing twice does no harm. */
    @Override
    public void close() {
        for (HeapObject object : placed) {
            object.dropSnapshot(snapshots);
        }
        if (memory instanceof Segment segment && !closed) {
            segments.give(segment);
        }
        closed = true;
    }
}
