package gpujit.internal.resume;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finishes deoptimized work items, by interpreting their frames from where the device left them.
 *
 * <p>Only those frames are interpreted. Every call that they make runs natively. A resumer is thread-safe, and keeps
 * the classes that it has read and the instructions that it has linked, so reuse it.
 */
public final class Resumer {
    private final ClassLoader loader;
    private final Map<String, ClassCode> classes = new ConcurrentHashMap<>();

    /** Creates a resumer that finds the classes named by frames through {@code loader}. */
    public Resumer(ClassLoader loader) {
        this.loader = loader;
    }

    /**
     * Runs the frames until the outermost one completes, and drops its result.
     *
     * <p>The innermost frame starts by executing its instruction. Each outer one waits in a call for the next.
     *
     * @throws IllegalArgumentException if the frames do not fit their methods; then nothing has run
     * @throws Throwable whatever escapes the outermost frame
     */
    public void resume(List<Frame> outermostFirst) throws Throwable {
        resume(outermostFirst, true);
    }

    /**
     * As {@link #resume(List)}. Unless {@code tracesCallers}, the trace of an escaping exception may end at the
     * outermost frame. That more than halves the cost of an exception that will only be counted.
     */
    public void resume(List<Frame> outermostFirst, boolean tracesCallers) throws Throwable {
        if (outermostFirst.isEmpty()) {
            throw new IllegalArgumentException("There is no frame to resume");
        }
        Activation innermost = null;
        for (Frame frame : outermostFirst) {
            MethodCode method = classCode(frame.className()).method(frame.methodName(), frame.descriptor());
            innermost = new Activation(method, frame, innermost);
        }
        new Interpreter().finish(innermost, tracesCallers);
    }

    private ClassCode classCode(String name) {
        ClassCode known = classes.get(name);
        if (known != null) {
            return known;
        }
        // Loading a class runs foreign code, which must not happen under the map's lock.
        ClassCode read = ClassCode.read(name, loader);
        ClassCode winner = classes.putIfAbsent(name, read);
        return winner == null ? read : winner;
    }
}
