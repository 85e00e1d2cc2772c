package gpujit.internal.finish;

import gpujit.Deopt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** One record as a user sees it. Most are never looked at, so frames and traces are built on demand. */
final class ReportedDeopt implements Deopt {
    private final long workItem;
    private final DeoptRecord record;
    private final RunContext run;

    private record ReportedFrame(String className, String methodName, int bytecodeIndex, int line, List<Object> locals,
            List<Object> stack) implements Frame {
    }

    ReportedDeopt(long workItem, DeoptRecord record, RunContext run) {
        this.workItem = workItem;
        this.record = record;
        this.run = run;
    }

    @Override
    public long workItem() {
        return workItem;
    }

    @Override
    public String reason() {
        return record.site().reason();
    }

    @Override
    public String detail() {
        return record.site().detail();
    }

    @Override
    public List<StackTraceElement> trace() {
        return run.trace(record).stream().map(position -> SourceInfo.element(position, this::find)).toList();
    }

    @Override
    public List<Frame> frames() {
        ItemState state = ItemState.of(record, run, workItem);
        List<Frame> frames = new ArrayList<>();
        for (gpujit.internal.resume.Frame frame : state.frames()) {
            Position position = state.positions().get(frames.size());
            frames.add(new ReportedFrame(position.binaryName(), position.methodName(), position.bytecodeIndex(),
                    SourceInfo.line(position, this::find), readOnly(frame.locals()), readOnly(frame.stack())));
        }
        return Collections.unmodifiableList(frames);
    }

    @Override
    public String toString() {
        return "work item " + workItem + ": " + reason() + (detail().isEmpty() ? "" : " (" + detail() + ")")
                + record.site().trace().stream().findFirst()
                        .map(position -> " at " + SourceInfo.element(position, this::find)).orElse("");
    }

    private Class<?> find(String name) {
        return run.layout().classes().find(name);
    }

    /** An object whose constructor is yet to be called is not one that a user can hold. */
    private static List<Object> readOnly(Object[] words) {
        return Arrays.stream(words)
                .map(word -> word instanceof gpujit.internal.resume.Frame.Uninitialized ? null : word).toList();
    }
}
