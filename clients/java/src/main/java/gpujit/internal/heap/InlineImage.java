package gpujit.internal.heap;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Memory that travels within a {@code run} request and its response. */
record InlineImage(byte[] bytes) implements Memory {
    private static final int HEAP_OFFSET = 64;

    @Override
    public long heapOffset() {
        return HEAP_OFFSET;
    }

    @Override
    public ByteBuffer window(long position) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
