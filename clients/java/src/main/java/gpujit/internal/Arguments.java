package gpujit.internal;

import gpujit.GpuException;
import gpujit.internal.finish.RunContext;
import gpujit.internal.graph.Graph;
import gpujit.internal.graph.Referents;
import gpujit.internal.heap.Cover;
import gpujit.internal.heap.Covered;
import gpujit.internal.heap.ElementType;
import gpujit.internal.heap.Header;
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
    /** A smaller array's snapshot is cheap insurance against having to run the kernel again. */
    private static final long WORTH_RISKING_BYTES = 1 << 20;

    private final Job job;
    private final Invocation invocation;
    private final Layout layout;
    private final Reach reach;
    private final KeptArrays.Lease lease;
    private final SegmentPool segments;
    private final SnapshotPool snapshots;
    private final HeapImage image;
    /** Of each object outside the graph. */
    private final long[] references;
    /** By the same index: the elements that work items are sure to write, or null. */
    private final Covered[] covered;
    private final long[] words;
    private boolean reliesOnWholeItems;
    private Graph graph;
    private Referents referents;

    Arguments(Job job, Invocation invocation, Reach reach, KeptArrays.Lease lease, SegmentPool segments,
            SnapshotPool snapshots) {
        this.job = job;
        this.invocation = invocation;
        this.layout = invocation.code().layout();
        this.reach = reach;
        this.lease = lease;
        this.segments = segments;
        this.snapshots = snapshots;
        references = new long[reach.outside().size()];
        words = invocation.values().bits();
        covered = new Covered[references.length];
        findCovered();
        List<HeapImage.Entry> entries = new ArrayList<>();
        for (int index = 0; index < references.length; index++) {
            Object object = reach.outside().get(index);
            if (!lease.holds(object)) {
                entries.add(new HeapImage.Entry(object, layout.shapeOf(object.getClass()).headerOf(object),
                        reach.access().get(index), covered[index]));
            }
        }
        image = new HeapImage(entries, reach.walk() == null, segments, snapshots);
    }

    /** Puts in place what the kernel may read, and returns the parameters of {@code run} that say where. */
    Map<String, Object> send() {
        reach.copies().expectWrites(reach);
        image.copyIn();
        int entry = 0;
        for (int index = 0; index < references.length; index++) {
            Object object = reach.outside().get(index);
            references[index] = lease.holds(object) ? lease.prepare(object, reach.access().get(index))
                    : image.reference(entry++);
        }
        if (reach.walk() != null) {
            graph = placeGraph(job.workItems());
            graph.copyIn(references);
        }
        Object[] objects = invocation.values().objects();
        int outsideArguments = 0;
        List<Integer> unsent = new ArrayList<>();
        for (int index = 0; index < words.length; index++) {
            if (objects[index] != null && graph != null && ElementType.of(objects[index]) == null) {
                words[index] = graph.referenceOf(objects[index]);
            } else if (objects[index] != null) {
                int place = reach.indexOf(objects[index]);
                words[index] = references[place];
                outsideArguments = Math.max(outsideArguments, place + 1);
                if (covered[place] != null && !covered[place].cover().isRead()) {
                    unsent.add(index);
                }
            }
        }
        return params(outsideArguments, unsent);
    }

    /** Does the part of the write-back that can fail, which changes no object. Returns what references now mean. */
    RunContext receive(Reply result) {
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

    /**
     * Returns whether it is unknown which elements were written by an item that deoptimizes after a side effect. If one
     * does, the run's results are no use. It has then changed no kept array, so it can be made again.
     */
    boolean reliesOnWholeItems() {
        return reliesOnWholeItems;
    }

    /** Notes that the device finished every work item, and so wrote all the elements that they cover. */
    void noteFinished() {
        for (int index = 0; index < references.length; index++) {
            if (covered[index] != null && lease.holds(reach.outside().get(index))) {
                lease.noteFilled(reach.outside().get(index), covered[index].prefix(job.workItems()));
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

    private void findCovered() {
        Object[] objects = invocation.values().objects();
        for (int index = 0; index < objects.length; index++) {
            Cover cover = invocation.code().covers().get(index);
            Object array = objects[index];
            if (cover == null || ElementType.of(array) == null) {
                continue;
            }
            boolean isRisk = cover.isPartial() && !lease.holds(array);
            if (!isRisk || isWorthRisking(array)) {
                int place = reach.indexOf(array);
                covered[place] = cover.in(words, job.width(), job.height());
                reliesOnWholeItems |= isRisk && covered[place] != null;
            }
        }
    }

    private boolean isWorthRisking(Object array) {
        for (int index = 0; index < references.length; index++) {
            if (reach.access().get(index).writes() && lease.holds(reach.outside().get(index))) {
                return false;
            }
        }
        return !invocation.appetite().stopsMidway() && Header.ofArray(array).contentBytes() >= WORTH_RISKING_BYTES;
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

    private Map<String, Object> params(int outsideArguments, List<Integer> unsent) {
        Map<String, Object> params = new HashMap<>();
        params.put("arguments", words);
        if (!unsent.isEmpty()) {
            params.put("unsent", unsent);
        }
        if (graph != null) {
            params.put("graph", graph.reference());
            params.put("outside", Arrays.copyOfRange(references, outsideArguments, references.length));
        } else if (image.inlineBytes() != null) {
            params.put("image", image.inlineBytes());
        }
        return params;
    }
}
