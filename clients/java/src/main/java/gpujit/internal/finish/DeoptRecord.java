package gpujit.internal.finish;

import gpujit.internal.heap.Memory;
import java.nio.ByteBuffer;

/**
 * The state in which some work items left the device.
 *
 * @param site null for a kernel whose method is unknown
 * @param stack null if the site has none
 */
record DeoptRecord(Site site, long[] values, Stack stack) {
    /** References from here up are to a record's stack. */
    static final long FIRST_IN_STACK = 0xE000_0000L;

    /** A work item's own objects, and then the frames of its real calls, innermost first. */
    record Stack(ByteBuffer bytes, int objectBytes) implements Memory {
        @Override
        public long heapOffset() {
            return FIRST_IN_STACK * UNIT_BYTES;
        }

        @Override
        public ByteBuffer window(long position) {
            return bytes;
        }
    }
}
