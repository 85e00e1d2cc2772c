package gpujit.internal.graph;

import gpujit.GpuException;
import gpujit.internal.heap.Memory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The JVM's object for each reference into the heap that a run left. New objects are rebuilt when first asked for, so
 * garbage costs nothing, and each is one object to the write-back and to all deopt records. Any thread may ask.
 */
public final class Referents extends Rebuilder {
    /** A block is this many bytes of the graph, so it has few enough objects to search in a line. */
    private static final int BLOCK_BYTES = 256;

    private final Map<Long, Object> outside = new HashMap<>();
    private final Walk walk;
    /** The references of the globals, of the first new object, and of where those end. All are 0 with no graph. */
    private final long start;
    private final long firstNew;
    private final long end;
    /** By unit, from the first new object. Like the memory, guarded by this object's lock. */
    private final ObjectPages rebuilt = new ObjectPages();
    private Memory memory;
    /** By block: the number of the first object that starts in or after it. */
    private volatile int[] firstInBlock;

    /** Takes the objects that lay outside the graph with their references, and the graph after its run, or null. */
    public Referents(List<Object> objects, long[] references, Graph graph) {
        for (int index = 0; index < references.length; index++) {
            outside.put(references[index], objects.get(index));
        }
        this.walk = graph == null ? null : graph.walk();
        this.memory = graph == null ? null : graph.memory();
        this.start = graph == null ? 0 : graph.reference();
        this.firstNew = graph == null ? 0 : start + walk.position(walk.count()) / Memory.UNIT_BYTES;
        this.end = graph == null ? 0 : firstNew + Memory.unitsFor(Math.min(graph.demandedBytes(), graph.roomBytes()));
    }

    /** Returns the object for a reference, or null for null. */
    public Object object(long reference) {
        if (isNew(reference)) {
            synchronized (this) {
                return rebuild(reference);
            }
        }
        return existing(reference);
    }

    /** Ends the use of the graph's memory. What has been asked for can still be asked for. */
    public synchronized void detach() {
        memory = null;
    }

    /** For the calling thread, before any other has this. */
    void rebuildIfNew(long reference) {
        if (isNew(reference)) {
            rebuild(reference);
        }
    }

    /** As {@link #object} with no lock, for when all that is asked for has been rebuilt and nothing is being. */
    Object existing(long reference) {
        return reference == 0 ? null : known(reference);
    }

    @Override
    protected Object known(long reference) {
        if (isNew(reference)) {
            return rebuilt.get((int) (reference - firstNew));
        }
        Object object = reference > start && reference < firstNew ? old((reference - start) * Memory.UNIT_BYTES)
                : outside.get(reference);
        if (object == null) {
            throw new GpuException("gpujitd broke the protocol: a reference leads to no object of this call");
        }
        return object;
    }

    @Override
    protected DeviceObject open(long reference) {
        return StoredObject.at(memory, (reference - start) * Memory.UNIT_BYTES, (end - start) * Memory.UNIT_BYTES,
                walk.layout());
    }

    @Override
    protected void remember(long reference, Object object) {
        rebuilt.set((int) (reference - firstNew), object);
    }

    @Override
    protected long mostObjects() {
        return end - firstNew;
    }

    private boolean isNew(long reference) {
        return reference >= firstNew && reference < end;
    }

    private Object old(long position) {
        int[] blocks = firstInBlock;
        int number = (blocks != null ? blocks : indexBlocks())[(int) (position / BLOCK_BYTES)];
        while (walk.position(number) < position) {
            number++;
        }
        return walk.position(number) == position ? walk.object(number) : null;
    }

    private synchronized int[] indexBlocks() {
        if (firstInBlock == null) {
            int[] blocks = new int[(int) (walk.position(walk.count()) / BLOCK_BYTES) + 1];
            int number = 0;
            for (int block = 0; block < blocks.length; block++) {
                while (walk.position(number) < (long) block * BLOCK_BYTES) {
                    number++;
                }
                blocks[block] = number;
            }
            firstInBlock = blocks;
        }
        return firstInBlock;
    }
}
