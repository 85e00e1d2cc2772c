package gpujit.internal.resume;

import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Carries on a constructor's {@code this(...)} or {@code super(...)}. Nothing in the JDK calls a constructor on an
 * object that exists, so the whole chain is interpreted.
 */
final class Constructors {
    /** The classes of the JDK in which a chain may end: their constructors do nothing. */
    private static final Set<String> ROOTS = Set.of("java/lang/Object", "java/lang/Record", "java/lang/Number");

    private Constructors() {
    }

    static boolean continuesChain(MethodInsnNode call, Activation frame) {
        return frame.method().isConstructor() && call.name.equals("<init>")
                && frame.method().linker().owner().isInstance(Callees.receiver(call, frame));
    }

    /** Takes the call's operands, and returns the constructor's frame, or null if there is nothing to do. */
    static Activation enter(MethodInsnNode call, Activation frame) {
        if (ROOTS.contains(call.owner)) {
            frame.drop(1);
            return null;
        }
        Class<?> owner = frame.method().linker().resolveClass(call.owner);
        if (!ClassCode.isInterpretable(owner)) {
            throw new IllegalStateException("Cannot go on in the constructor of " + owner.getName()
                    + ": it needs a class file, and a module that opens its package to gpujit");
        }
        return Callees.activate(ClassCode.of(owner).method(call.name, call.desc), Type.getArgumentTypes(call.desc),
                frame);
    }
}
