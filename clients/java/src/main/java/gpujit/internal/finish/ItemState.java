package gpujit.internal.finish;

import gpujit.internal.kernel.BoundKernel;
import gpujit.internal.kernel.Job;
import gpujit.internal.kernel.KernelMethod;
import gpujit.internal.resume.Frame;
import java.util.ArrayList;
import java.util.List;

/**
 * A work item as the JVM takes it over.
 *
 * @param frames outermost first
 * @param positions that of each frame
 * @param pending what a lambda's body has returned to the innermost frame, or null
 */
record ItemState(List<Frame> frames, List<Position> positions, Frame.Result pending) {
    /** Returns an item that is about to start. */
    static ItemState atEntry(BoundKernel kernel, Job job, long item) {
        KernelMethod method = kernel.method();
        List<Object> locals = new ArrayList<>();
        for (int argument = 0; argument < kernel.arguments().length; argument++) {
            Object value = kernel.word(argument);
            locals.add(value);
            if (!method.isReference(argument) && (value instanceof Long || value instanceof Double)) {
                locals.add(null);
            }
        }
        locals.addAll(List.of(job.x(item), job.y(item)).subList(0, method.dimensions()));
        Frame frame = new Frame(method.className(), method.name(), method.descriptor(), 0, locals.toArray(),
                new Object[0]);
        return new ItemState(List.of(frame), List.of(Position.entryOf(method)), null);
    }

    /** Returns an item as a record describes it. The objects that are its alone are made anew each time. */
    static ItemState of(DeoptRecord record, RunContext run, long item) {
        if (record.site().afresh()) {
            return atEntry(run.kernel(), run.job(), item);
        }
        List<Frame> frames = new ArrayList<>();
        List<Position> positions = new ArrayList<>();
        List<DeoptRecord> calls = run.withCallers(record);
        Words words = new Words(run, item, record.stack());
        for (int depth = calls.size() - 1; depth >= 0; depth--) {
            words.enter(calls.get(depth));
            for (Site.FrameSlots frame : calls.get(depth).site().frames()) {
                Position at = frame.position();
                positions.add(at);
                frames.add(new Frame(at.className(), at.methodName(), at.descriptor(), at.bytecodeIndex(),
                        words.all(frame.locals()), words.all(frame.stack()), List.of(words.all(frame.monitors()))));
            }
        }
        Site site = record.site();
        return new ItemState(frames, positions,
                site.result() == null ? null : new Frame.Result(site.resultType(), words.word(site.result())));
    }
}
