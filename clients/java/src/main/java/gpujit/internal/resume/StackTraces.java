package gpujit.internal.resume;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Puts one work item's interpreted frames into stack traces, in place of the interpreter's own.
 *
 * <p>Reading a trace costs far more than anything else in a resume, and grows with the caller's depth. So an exception
 * that begins in an interpreted frame names only those frames, and gains the resumer's callers if it escapes.
 * One that is both thrown and caught inside a native call is never seen here, and goes on naming the interpreter.
 */
final class StackTraces {
    private static final String PACKAGE = StackTraces.class.getPackageName();

    /** As many frames as HotSpot records by default. */
    private static final int DEPTH = 1024;

    // The exceptions that lack callers. A loop may throw and catch without end, so earlier ones are held weakly;
    // most items have only one, and are spared the cost of that.
    private Throwable latest;
    private Set<Throwable> earlier = Set.of();

    /** Sets the trace of an exception that the frame's current instruction has just created. */
    Throwable replace(Throwable exception, Activation frame) {
        exception.setStackTrace(interpreted(frame).toArray(StackTraceElement[]::new));
        if (latest != null) {
            if (earlier.isEmpty()) {
                earlier = Collections.newSetFromMap(new WeakHashMap<>());
            }
            earlier.add(latest);
        }
        latest = exception;
        return exception;
    }

    /**
     * Mends the traces of an exception, its causes and its suppressed exceptions, where native code under the frame's
     * current instruction created them. Older ones do not mention the interpreter, and stay as they are.
     */
    void repair(Throwable exception, Activation frame) {
        repair(exception, frame, Collections.newSetFromMap(new IdentityHashMap<>(2)));
    }

    /** Completes the trace of an exception that is leaving the outermost frame. */
    void appendCallers(Throwable exception) {
        if (exception == latest || earlier.contains(exception)) {
            List<StackTraceElement> here = Arrays.asList(new Throwable().getStackTrace());
            List<StackTraceElement> trace = new ArrayList<>(Arrays.asList(exception.getStackTrace()));
            trace.addAll(here.subList(indexOfResumer(here) + 1, here.size()));
            exception.setStackTrace(trace.toArray(StackTraceElement[]::new));
        }
    }

    private static void repair(Throwable exception, Activation frame, Set<Throwable> seen) {
        if (exception == null || !seen.add(exception)) {
            return;
        }
        List<StackTraceElement> original = Arrays.asList(exception.getStackTrace());
        int resumer = indexOfResumer(original);
        if (resumer >= 0) {
            List<StackTraceElement> trace = new ArrayList<>(original.subList(0, countCallees(original, resumer)));
            trace.addAll(interpreted(frame));
            trace.addAll(original.subList(resumer + 1, original.size()));
            exception.setStackTrace(trace.toArray(StackTraceElement[]::new));
        }
        repair(exception.getCause(), frame, seen);
        for (Throwable suppressed : exception.getSuppressed()) {
            repair(suppressed, frame, seen);
        }
    }

    private static List<StackTraceElement> interpreted(Activation innermost) {
        List<StackTraceElement> trace = new ArrayList<>();
        for (Activation frame = innermost; frame != null && trace.size() < DEPTH; frame = frame.caller()) {
            trace.add(frame.method().traceElement(frame.position()));
        }
        return trace;
    }

    /** The last of the resumer's frames in the innermost resume, or -1. */
    private static int indexOfResumer(List<StackTraceElement> trace) {
        int found = -1;
        for (int i = 0; i < trace.size(); i++) {
            if (trace.get(i).getClassName().equals(Resumption.class.getName())) {
                found = i;
            } else if (found >= 0) {
                break;
            }
        }
        return found;
    }

    /** How many elements at the top of a trace the JVM would have shown too. */
    private static int countCallees(List<StackTraceElement> trace, int resumer) {
        int count = resumer;
        while (count > 0 && isInThisPackage(trace.get(count - 1).getClassName())) {
            count--;
        }
        // A method handle initializes a class through visible calls, where an instruction does it unseen.
        for (int i = count - 1; i >= 0 && isHandleMachinery(trace.get(i).getClassName()); i--) {
            if (trace.get(i).isNativeMethod() && trace.get(i).getMethodName().startsWith("ensureClassInitialized")) {
                return i;
            }
        }
        return count;
    }

    private static boolean isHandleMachinery(String className) {
        return className.startsWith("java.lang.invoke.") || className.equals("java.lang.ClassValue")
                || className.equals("jdk.internal.misc.Unsafe");
    }

    private static boolean isInThisPackage(String className) {
        return className.startsWith(PACKAGE) && className.lastIndexOf('.') == PACKAGE.length();
    }
}
