package gpujit.internal.resume;

import gpujit.internal.support.Unchecked;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * Finishes deoptimized work items, by interpreting their frames from where the device left them.
 *
 * <p>Only those frames are interpreted. The calls that they make run natively, unless the caller asks otherwise. A
 * resumer is thread-safe, and cheap to make: what has been read and linked hangs from the classes themselves.
 */
public final class Resumer {
    private final Function<String, Class<?>> finder;
    private final Map<String, ClassCode> classes = new ConcurrentHashMap<>();

    /** An instruction. Its class's name is in a class file's form. */
    public record Step(String className, String methodName, String descriptor, int bytecodeIndex) {
    }

    /** Creates a resumer that finds the classes named by frames through {@code loader}. */
    public Resumer(ClassLoader loader) {
        this(name -> load(name, loader));
    }

    /** Creates a resumer whose {@code finder} gives the class for a name in a class file's form, or else null. */
    public Resumer(Function<String, Class<?>> finder) {
        this.finder = finder;
    }

    /**
     * Checks a work item's frames and makes them ready to run. Nothing runs yet.
     *
     * <p>The innermost frame starts by executing its instruction. Each outer one waits in a call for the next, perhaps
     * by way of a lambda whose own frame is left out.
     *
     * @param pending null, unless the innermost frame too waits in a call, which has returned this
     * @param trace empty, or an instruction that is expected to fail and then the calls that lead to it. Those calls
     *     are interpreted too, because hot native code would throw an exception with no message
     * @throws IllegalArgumentException if the frames do not fit their methods
     */
    public Resumption prepare(List<Frame> outermostFirst, Frame.Result pending, List<Step> trace) {
        if (outermostFirst.isEmpty()) {
            throw new IllegalArgumentException("There is no frame to resume");
        }
        Activation innermost = null;
        for (Frame frame : outermostFirst) {
            MethodCode method = classCode(frame.className()).method(frame.methodName(), frame.descriptor());
            innermost = new Activation(method, frame, innermost);
        }
        return new Resumption(new Interpreter(innermost, pending, calls(trace)));
    }

    /**
     * Makes the lambda that the {@code invokedynamic} at {@code site} would.
     *
     * @param captured an entry for each captured value. A primitive is in its own box, or is a word as in a frame
     * @throws IllegalArgumentException if there is no such instruction
     */
    public Object lambda(Step site, Object... captured) {
        MethodCode method = classCode(site.className()).method(site.methodName(), site.descriptor());
        int position = method.positionOf(site.bytecodeIndex());
        if (!(method.instruction(position) instanceof InvokeDynamicInsnNode)) {
            throw new IllegalArgumentException(method + " makes no lambda at index " + site.bytecodeIndex());
        }
        try {
            return ((Call) method.link(position)).invoke(captured);
        } catch (Throwable unlinkable) {
            throw Unchecked.rethrow(unlinkable);
        }
    }

    /** Leaves out those in the JDK and in the device's own library, which are closed to the interpreter. */
    private Set<AbstractInsnNode> calls(List<Step> trace) {
        Set<AbstractInsnNode> calls = new HashSet<>();
        for (Step call : trace.subList(Math.min(1, trace.size()), trace.size())) {
            if (classes.containsKey(call.className()) || isInterpretable(call.className())) {
                MethodCode caller = classCode(call.className()).method(call.methodName(), call.descriptor());
                calls.add(caller.instruction(caller.positionOf(call.bytecodeIndex())));
            }
        }
        return calls;
    }

    private boolean isInterpretable(String name) {
        Class<?> type = name.startsWith("java/") ? null : finder.apply(name);
        return type != null && ClassCode.isInterpretable(type);
    }

    private ClassCode classCode(String name) {
        ClassCode code = classes.get(name);
        if (code == null) {
            // Loading a class runs foreign code, which must not happen under the map's lock.
            Class<?> type = finder.apply(name);
            if (type == null) {
                throw new IllegalArgumentException("Cannot resume in " + name + ": there is no such class");
            }
            code = ClassCode.of(type);
            classes.put(name, code);
        }
        return code;
    }

    private static Class<?> load(String internalName, ClassLoader loader) {
        try {
            return Class.forName(internalName.replace('/', '.'), false, loader);
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }
}
