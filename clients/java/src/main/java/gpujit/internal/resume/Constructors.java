package gpujit.internal.resume;

import java.util.Set;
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
                && frame.method().linker().owner().isInstance(Callees.operands(call, frame)[0]);
    }

    /** Returns the constructor that the call names, or null if the chain ends there. */
    static Callee next(MethodInsnNode call, Activation frame) {
        if (ROOTS.contains(call.owner)) {
            return null;
        }
        Class<?> owner = frame.method().linker().resolveClass(call.owner);
        if (!ClassCode.isInterpretable(owner)) {
            throw new IllegalStateException("Cannot go on in the constructor of " + owner.getName()
                    + ": it needs a class file, and a module that opens its package to gpujit");
        }
        return new Callee(ClassCode.of(owner).method(call.name, call.desc), Callees.operands(call, frame));
    }
}
