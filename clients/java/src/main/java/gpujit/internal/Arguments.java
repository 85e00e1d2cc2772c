package gpujit.internal;

import gpujit.internal.heap.Access;
import gpujit.internal.heap.HeapImage;
import gpujit.internal.heap.KeptArrays;
import gpujit.internal.heap.SegmentPool;
import gpujit.internal.heap.SnapshotPool;
import gpujit.internal.kernel.BoundKernel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A kernel's captured values as one run takes them: bits, references to kept arrays, and references into an image. */
final class Arguments implements AutoCloseable {
    private final BoundKernel kernel;
    private final List<Access> access;
    private final KeptArrays.Lease lease;
    private final HeapImage image;

    Arguments(BoundKernel kernel, List<Access> access, KeptArrays.Lease lease, SegmentPool segments,
            SnapshotPool snapshots) {
        this.kernel = kernel;
        this.access = access;
        this.lease = lease;
        List<HeapImage.Entry> entries = new ArrayList<>();
        for (int index = 0; index < kernel.arguments().length; index++) {
            if (travels(index)) {
                entries.add(new HeapImage.Entry(kernel.arguments()[index], access.get(index)));
            }
        }
        image = new HeapImage(entries, segments, snapshots);
    }

    HeapImage image() {
        return image;
    }

    /** Puts in place what the kernel may read, and returns the run's {@code arguments}. */
    long[] send() {
        image.copyIn();
        long[] words = new long[kernel.arguments().length];
        int entry = 0;
        for (int index = 0; index < words.length; index++) {
            if (!kernel.isObject(index)) {
                words[index] = kernel.bits(index);
            } else if (kernel.sameAs(index) != index) {
                words[index] = words[kernel.sameAs(index)];
            } else if (travels(index)) {
                words[index] = image.reference(entry++);
            } else {
                words[index] = lease.prepare(kernel.arguments()[index], access.get(index));
            }
        }
        return words;
    }

    /** Returns the objects by the references that {@link #send} gave them. */
    Map<Long, Object> objects(long[] words) {
        Map<Long, Object> objects = new HashMap<>();
        for (int index = 0; index < words.length; index++) {
            if (kernel.isObject(index)) {
                objects.put(words[index], kernel.arguments()[index]);
            }
        }
        return objects;
    }

    /** Notes that the device finished all of this many items, and so wrote every such element of what it fills. */
    void noteFinished(long workItems) {
        for (int index = 0; index < kernel.arguments().length; index++) {
            if (access.get(index) == Access.FILL && lease.holds(kernel.arguments()[index])) {
                lease.noteFilled(kernel.arguments()[index], workItems);
            }
        }
    }

    @Override
    public void close() {
        image.close();
    }

    private boolean travels(int index) {
        return kernel.isObject(index) && kernel.sameAs(index) == index && !lease.holds(kernel.arguments()[index]);
    }
}
