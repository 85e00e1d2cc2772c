package gpujit.internal.finish;

import gpujit.GpuException;
import gpujit.internal.graph.Referents;
import gpujit.internal.graph.StoredObject;
import gpujit.internal.kernel.BoundKernel;
import gpujit.internal.kernel.Job;
import gpujit.internal.objects.Layout;
import gpujit.internal.objects.LayoutField;
import gpujit.internal.objects.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the deopt records of one run refer to. */
public final class RunContext {
    private final Job job;
    private final BoundKernel kernel;
    private final long[] arguments;
    private final Layout layout;
    private final Referents referents;
    private final Map<Shape, Site> callSites = new HashMap<>();

    /** Takes the arguments as {@code run} did. */
    public RunContext(Job job, BoundKernel kernel, long[] arguments, Layout layout, Referents referents) {
        this.job = job;
        this.kernel = kernel;
        this.arguments = arguments;
        this.layout = layout;
        this.referents = referents;
    }

    Job job() {
        return job;
    }

    BoundKernel kernel() {
        return kernel;
    }

    long argument(int index) {
        return arguments[index];
    }

    Layout layout() {
        return layout;
    }

    Referents referents() {
        return referents;
    }

    /** Must precede the reading of any stack. */
    void parseCallSites() {
        layout.frames().forEach(shape -> callSites.put(shape, Site.parse(shape.frameSite())));
    }

    boolean mayCallInMonitor() {
        return callSites.values().stream().anyMatch(Site::holdsMonitor);
    }

    /** Returns a record, and then each of the calls on its stack as a record of its own, innermost first. */
    List<DeoptRecord> withCallers(DeoptRecord record) {
        DeoptRecord.Stack stack = record.stack();
        if (stack == null) {
            return List.of(record);
        }
        List<DeoptRecord> records = new ArrayList<>(List.of(record));
        for (long at = stack.objectBytes(); at < stack.bytes().limit();) {
            StoredObject frame = StoredObject.at(stack, at, stack.bytes().limit(), layout);
            Site site = callSites.get(frame.shape());
            LayoutField[] fields = frame.shape().fields();
            if (site == null || fields.length < site.valueCount()) {
                throw new GpuException("gpujitd broke the protocol: a stack has something other than a frame");
            }
            long[] values = new long[site.valueCount()];
            for (int index = 0; index < values.length; index++) {
                values[index] = frame.bits(fields[index]);
            }
            records.add(new DeoptRecord(site, values, stack));
            at += frame.shape().bytes();
        }
        return records;
    }

    /** Returns the instruction that failed, then all the calls that led to it. */
    List<Position> trace(DeoptRecord record) {
        return withCallers(record).stream().flatMap(call -> call.site().trace().stream()).toList();
    }
}
