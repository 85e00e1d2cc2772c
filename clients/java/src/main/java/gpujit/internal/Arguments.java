package gpujit.internal;

import gpujit.GpuException;
import gpujit.internal.finish.RunContext;
import gpujit.internal.graph.Graph;
import gpujit.internal.graph.Referents;
import gpujit.internal.heap.Access;
import gpujit.internal.heap.ElementType;
import gpujit.internal.heap.HeapImage;
import gpujit.internal.heap.KeptArrays;
import gpujit.internal.heap.Ranges;
import gpujit.internal.heap.SegmentPool;
import gpujit.internal.heap.SnapshotPool;
import gpujit.internal.kernel.Invocation;
import gpujit.internal.kernel.Job;
import gpujit.internal.objects.Layout;
import gpujit.internal.rpc.Reply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One run's data, there and back: bits, kept arrays, an image of the other arrays, and a graph of the objects. */
final class Arguments implements AutoCloseable {
    private final Invocation invocation;
    private final Layout layout;
    private final Reach reach;
    private final KeptArrays.Lease lease;
    private final SegmentPool segments;
    private final SnapshotPool snapshots;
    private final HeapImage image;
    /** Of each object outside the graph. */
    private final long[] references;
    private final long[] words;
    private Graph graph;
    private Referents referents;

    Arguments(Invocation invocation, Reach reach, KeptArrays.Lease lease, SegmentPool segments,
            SnapshotPool snapshots) {
        this.invocation = invocation;
        this.layout = invocation.code().layout();
        this.reach = reach;
        this.lease = lease;
        this.segments = segments;
        this.snapshots = snapshots;
        references = new long[reach.outside().size()];
        words = invocation.values().bits();
        List<HeapImage.Entry> entries = new ArrayList<>();
        for (int index = 0; index < references.length; index++) {
            Object object = reach.outside().get(index);
            if (!lease.holds(object)) {
                entries.add(new HeapImage.Entry(object, layout.shapeOf(object.getClass()).headerOf(object),
                        reach.access().get(index)));
            }
        }
        image = new HeapImage(entries, reach.walk() == null, segments, snapshots);
    }

    /** Puts in place what the kernel may read, and returns the parameters of {@code run} that say where. */
    Map<String, Object> send(long workItems) {
        reach.copies().expectWrites(reach::accessTo);
        image.copyIn();
        int entry = 0;
        for (int index = 0; index < references.length; index++) {
            Object object = reach.outside().get(index);
            references[index] = lease.holds(object) ? lease.prepare(object, reach.access().get(index))
                    : image.reference(entry++);
        }
        if (reach.walk() != null) {
            graph = placeGraph(workItems);
            graph.copyIn(references);
        }
        Object[] objects = invocation.values().objects();
        int outsideArguments = 0;
        for (int index = 0; index < words.length; index++) {
            if (objects[index] != null && graph != null && ElementType.of(objects[index]) == null) {
                words[index] = graph.referenceOf(objects[index]);
            } else if (objects[index] != null) {
                int place = reach.indexOf(objects[index]);
                words[index] = references[place];
                outsideArguments = Math.max(outsideArguments, place + 1);
            }
        }
        return params(outsideArguments);
    }

    /** Does the part of the write-back that can fail, which changes no object. Returns what references now mean. */
    RunContext receive(Job job, Reply result) {
        if (!result.get("image").isNil()) {
            image.receiveInline(result.get("image").asBuffer());
        }
        if (graph != null && graph.demandedBytes() > graph.roomBytes()) {
            invocation.appetite().noteHeapFull(graph.roomBytes(), graph.demandedBytes());
        }
        referents = new Referents(reach.outside(), references, graph);
        if (graph != null) {
            graph.rebuildStored(referents);
        }
        return new RunContext(job, invocation.kernel(), words, layout, referents);
    }

    /** Notes that the device finished all of this many items, and so wrote every such element of what it fills. */
    void noteFinished(long workItems) {
        for (int index = 0; index < references.length; index++) {
            if (reach.access().get(index) == Access.FILL && lease.holds(reach.outside().get(index))) {
                lease.noteFilled(reach.outside().get(index), workItems);
            }
        }
    }

    /** Writes to the JVM what work items wrote. The graph stays, for the new objects that only records reach. */
    void writeBack(Ranges finishedItems) {
        image.writeBack(finishedItems);
        image.close();
        if (graph != null) {
            graph.writeBack(referents);
        }
        reach.copies().forward();
    }

    @Override
    public void close() {
        image.close();
        if (referents != null) {
            referents.detach();
        }
        if (graph != null) {
            graph.close();
        }
    }

    private Graph placeGraph(long workItems) {
        if (layout.allocates()) {
            try {
                return new Graph(reach.walk(), invocation.appetite().room(workItems), segments, snapshots);
            } catch (GpuException noRoom) {
                // Items can do without room, by deoptimizing. Any other failure will come again.
                invocation.appetite().forgetRoom();
            }
        }
        return new Graph(reach.walk(), layout.allocates() ? invocation.appetite().room(0) : 0, segments, snapshots);
    }

    private Map<String, Object> params(int outsideArguments) {
        Map<String, Object> params = new HashMap<>();
        params.put("arguments", words);
        if (graph != null) {
            params.put("graph", graph.reference());
            params.put("outside", Arrays.copyOfRange(references, outsideArguments, references.length));
        } else if (image.inlineBytes() != null) {
            params.put("image", image.inlineBytes());
        }
        return params;
    }
}
