package gpujit.internal.graph;

import gpujit.GpuException;
import gpujit.internal.heap.ElementType;
import gpujit.internal.heap.Memory;
import gpujit.internal.objects.Layout;
import gpujit.internal.objects.LayoutField;
import gpujit.internal.objects.Shape;
import java.nio.ByteBuffer;

/** An object or a frame that lies in memory as it would in the heap. */
public record StoredObject(Memory memory, long position, Shape shape, int length) implements DeviceObject {
    /** Reads the header of an object that must be wholly below {@code end}. */
    public static StoredObject at(Memory memory, long position, long end, Layout layout) {
        if (position + Memory.UNIT_BYTES <= end) {
            ByteBuffer window = memory.window(position);
            int at = Memory.offsetInWindow(position);
            Shape shape = layout.shape(window.getInt(at));
            int length = window.getInt(at + Integer.BYTES);
            if (length >= 0 && position + shape.bytes(length) <= end) {
                return new StoredObject(memory, position, shape, length);
            }
        }
        throw new GpuException("gpujitd broke the protocol: a reference leads to no whole object");
    }

    @Override
    public long reference() {
        return (memory.heapOffset() + position) / Memory.UNIT_BYTES;
    }

    @Override
    public long bits(LayoutField field) {
        return field.kind().get(memory.window(position), Memory.offsetInWindow(position) + field.offset());
    }

    @Override
    public long element(int index) {
        long at = position + shape.bytes(index);
        return shape.elements().get(memory.window(at), Memory.offsetInWindow(at));
    }

    @Override
    public void copyPrimitives(Object object) {
        shape.load().run(object, memory.window(position), null, Memory.offsetInWindow(position));
    }

    @Override
    public void copyElements(Object array) {
        ElementType type = shape.elements().elementType();
        for (int from = 0; from < length;) {
            int count = Math.min(length - from, Memory.PIECE_BYTES / type.bytes());
            type.load(array, from, count, memory.piece(position + shape.bytes(from), count * type.bytes()));
            from += count;
        }
    }
}
