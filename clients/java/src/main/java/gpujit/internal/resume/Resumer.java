package gpujit.internal.resume;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;

/**
 * Finishes deoptimized work items, by interpreting their frames from where the device left them.
 *
 * <p>Only those frames are interpreted. The calls that they make run natively, unless the caller asks otherwise. A
 * resumer is thread-safe, and keeps the classes that it has read and the instructions that it has linked, so reuse it.
 */
public final class Resumer {
    private final ClassLoader loader;
    private final Map<String, ClassCode> classes = new ConcurrentHashMap<>();

    /** An instruction. Its class's name is in a class file's form. */
    public record Step(String className, String methodName, String descriptor, int bytecodeIndex) {
    }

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
        resumeToward(outermostFirst, List.of());
    }

    /**
     * As {@link #resume}, and also interprets the calls that lead to an instruction that is expected to fail, because
     * hot native code would throw an exception with no message. {@code trace} is that instruction, then those calls.
     */
    public void resumeToward(List<Frame> outermostFirst, List<Step> trace) throws Throwable {
        new Interpreter(callees(trace)).finish(activate(outermostFirst), true);
    }

    /**
     * As {@link #resume}, but the trace of an escaping exception may end at the outermost frame. That more than halves
     * the cost of an exception that nobody will see.
     */
    public void resumeUnseen(List<Frame> outermostFirst) throws Throwable {
        new Interpreter(Map.of()).finish(activate(outermostFirst), false);
    }

    private Activation activate(List<Frame> outermostFirst) {
        if (outermostFirst.isEmpty()) {
            throw new IllegalArgumentException("There is no frame to resume");
        }
        Activation innermost = null;
        for (Frame frame : outermostFirst) {
            MethodCode method = classCode(frame.className()).method(frame.methodName(), frame.descriptor());
            innermost = new Activation(method, frame, innermost);
        }
        return innermost;
    }

    /** Leaves out a virtual call unless its method is private, since it may have another receiver next time. */
    private Map<AbstractInsnNode, MethodCode> callees(List<Step> trace) {
        Map<AbstractInsnNode, MethodCode> callees = new HashMap<>();
        for (int depth = trace.size() - 1; depth > 0; depth--) {
            Step call = trace.get(depth);
            MethodCode caller = method(call);
            MethodCode callee = method(trace.get(depth - 1));
            if (callee == null) {
                break;
            }
            AbstractInsnNode instruction = caller.instruction(caller.positionOf(call.bytecodeIndex()));
            if (callee.isStatic() || (callee.node().access & Opcodes.ACC_PRIVATE) != 0) {
                callees.put(instruction, callee);
            }
        }
        return callees;
    }

    /** Returns null for a method of the JDK, which is closed to the interpreter. */
    private MethodCode method(Step step) {
        return step.className().startsWith("java/") ? null
                : classCode(step.className()).method(step.methodName(), step.descriptor());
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
