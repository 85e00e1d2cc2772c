package gpujit.internal.passes;

import gpujit.Deopt;
import gpujit.internal.resume.Entry;
import gpujit.internal.support.Wrappers;
import java.util.List;

/** A deopt of a wrapper's work item, told as if the user's function had been the kernel. */
final class UserDeopt implements Deopt {
    private final Deopt wrapped;
    private final int first;
    private final UserFunction function;

    /** Takes the number that the user knows the wrapper's item 0 by. */
    UserDeopt(Deopt wrapped, int first, UserFunction function) {
        this.wrapped = wrapped;
        this.first = first;
        this.function = function;
    }

    @Override
    public long workItem() {
        return first + wrapped.workItem();
    }

    @Override
    public String reason() {
        return wrapped.reason();
    }

    @Override
    public String detail() {
        return wrapped.detail();
    }

    @Override
    public List<StackTraceElement> trace() {
        return wrapped.trace().stream().filter(element -> !Wrappers.include(element.getClassName())).toList();
    }

    @Override
    public List<Frame> frames() {
        List<Frame> frames = wrapped.frames();
        if (frames.size() == 1 && frames.get(0).bytecodeIndex() == 0) {
            return Entry.of(function.function(), function.type(), function.argument().apply((int) workItem()))
                    .stream().toList();
        }
        return frames.stream().filter(frame -> !Wrappers.include(frame.className())).toList();
    }

    @Override
    public String toString() {
        return "work item " + workItem() + ": " + reason() + (detail().isEmpty() ? "" : " (" + detail() + ")")
                + trace().stream().findFirst().map(place -> " at " + place).orElse("");
    }
}
