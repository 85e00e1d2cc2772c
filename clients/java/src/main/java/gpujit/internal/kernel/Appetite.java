package gpujit.internal.kernel;

/** What a kernel's calls have shown of the memory that it needs. Threads may race to update it: any outcome will do. */
public final class Appetite {
    /** Shared memory is costly to create, even untouched. So a first call gets a few small objects an item. */
    private static final long LEAST_ROOM = 4L << 20;
    private static final long ROOM_PER_ITEM = 128;
    private static final long MOST_FIRST_ROOM = 512L << 20;
    /** Beyond the JVM's own heap, most of it would be garbage, which the JVM can collect and the device cannot. */
    private static final long MOST_ROOM = Math.min(16L << 30, Runtime.getRuntime().maxMemory());
    private static final int GROWTH = 4;
    private static final int STACK_GROWTH = 8;
    /** Each item that overflows sends its stack, which must fit a message, and all of them must fit in memory. */
    private static final long MOST_STACK = 16L << 20;
    private static final long MOST_OVERFLOWED_BYTES = 1L << 30;

    private volatile long room;
    private volatile long stackBytes;
    private volatile int objects;
    private volatile boolean stopsMidway;

    /** Returns how many bytes to leave for new objects. */
    public long room(long workItems) {
        return Math.max(room, LEAST_ROOM + Math.min(workItems, MOST_FIRST_ROOM / ROOM_PER_ITEM) * ROOM_PER_ITEM);
    }

    /** Notes a full heap. An item stops at its first failure, so the demand is only the least that would do. */
    public void noteHeapFull(long given, long demanded) {
        // Room for part of a demand that can never be met would cost much, and may help no item.
        room = Math.min(MOST_ROOM, Math.max(GROWTH * given, demanded <= MOST_ROOM ? 2 * demanded : 0));
    }

    /** Notes that the host could not give as much room as was asked for. */
    public void forgetRoom() {
        room = 0;
    }

    /** Returns the stack for each work item, or 0 for the device's default. */
    public long stackBytes() {
        return stackBytes;
    }

    /** Notes that this many items overflowed stacks of this size. */
    public void noteStackOverflow(long given, long items) {
        long most = Math.min(MOST_STACK, MOST_OVERFLOWED_BYTES / items);
        stackBytes = Math.max(given, Math.min(STACK_GROWTH * given, most));
    }

    /** Returns whether an item has ever deoptimized after a side effect. */
    public boolean stopsMidway() {
        return stopsMidway;
    }

    /** Notes that one has. */
    public void noteStopMidway() {
        stopsMidway = true;
    }

    /** Returns how many objects the latest graph had. */
    public int objects() {
        return objects;
    }

    /** Notes that number. */
    public void noteObjects(int count) {
        objects = count;
    }
}
