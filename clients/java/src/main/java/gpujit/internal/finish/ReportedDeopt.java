package gpujit.internal.finish;

import gpujit.Deopt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** One record as a user sees it. Most are never looked at, so frames and traces are built on demand. */
final class ReportedDeopt implements Deopt {
    private final long workItem;
    private final int x;
    private final int y;
    private final Site site;
    private final long[] values;
    private final ClassLoader loader;

    private record ReportedFrame(String className, String methodName, int bytecodeIndex, int line, List<Object> locals,
            List<Object> stack) implements Frame {
    }

    ReportedDeopt(long workItem, int x, int y, Site site, long[] values, ClassLoader loader) {
        this.workItem = workItem;
        this.x = x;
        this.y = y;
        this.site = site;
        this.values = values;
        this.loader = loader;
    }

    @Override
    public long workItem() {
        return workItem;
    }

    @Override
    public String reason() {
        return site.reason();
    }

    @Override
    public String detail() {
        return site.detail();
    }

    @Override
    public List<StackTraceElement> trace() {
        return site.trace().stream().map(position -> SourceInfo.element(position, loader)).toList();
    }

    @Override
    public List<Frame> frames() {
        List<Frame> frames = new ArrayList<>();
        for (gpujit.internal.resume.Frame frame : site.frames(x, y, values)) {
            Position position = site.layouts().get(frames.size()).position();
            frames.add(new ReportedFrame(position.binaryName(), position.methodName(), position.bytecodeIndex(),
                    SourceInfo.line(position, loader), readOnly(frame.locals()), readOnly(frame.stack())));
        }
        return Collections.unmodifiableList(frames);
    }

    @Override
    public String toString() {
        return "work item " + workItem + ": " + reason() + (detail().isEmpty() ? "" : " (" + detail() + ")")
                + trace().stream().findFirst().map(place -> " at " + place).orElse("");
    }

    private static List<Object> readOnly(Object[] words) {
        return Collections.unmodifiableList(Arrays.asList(words));
    }
}
