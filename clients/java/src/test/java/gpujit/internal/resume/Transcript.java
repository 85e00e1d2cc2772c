package gpujit.internal.resume;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** All that a sample did, as text, so that a run on the JVM and one in the interpreter can be compared. */
final class Transcript {
    /** Something that reports to a log and may throw. */
    interface Action {
        void run(List<Object> log) throws Throwable;
    }

    private Transcript() {
    }

    static List<String> of(Action action) {
        List<Object> log = new ArrayList<>();
        try {
            action.run(log);
            log.add("returned");
        } catch (InvocationTargetException e) {
            log.add(e.getCause());
        } catch (Throwable e) {
            log.add(e);
        }
        return log.stream().map(Transcript::describe).toList();
    }

    private static String describe(Object value) {
        if (value instanceof Throwable exception) {
            return describe(exception);
        }
        return value == null ? "null" : value.getClass().getName() + Arrays.deepToString(new Object[] {value});
    }

    /** The trace is cut below the outermost sample, where the two ways of calling it differ. */
    private static String describe(Throwable exception) {
        StackTraceElement[] trace = exception.getStackTrace();
        int end = trace.length;
        while (end > 0 && !trace[end - 1].getClassName().startsWith(SampleLoader.SAMPLES)) {
            end--;
        }
        String lines = Arrays.stream(trace, 0, end).map(element -> "\n  at " + element).collect(Collectors.joining());
        // Messages name a loader by its identity hash, and each run has its own.
        return exception.toString().replaceAll("@\\p{XDigit}+", "@") + lines
                + (exception.getCause() == null ? "" : "\ncaused by " + describe(exception.getCause()))
                + Arrays.stream(exception.getSuppressed()).map(Transcript::describe).toList();
    }
}
