package gpujit.internal.resume;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** Enters the method that a call selects, for the interpreter to run in place of the JVM. */
final class Callees {
    private Callees() {
    }

    /** Takes the call's operands and returns its frame. Does nothing and returns null if the JVM must make the call. */
    static Activation enter(MethodInsnNode call, Activation frame) throws Throwable {
        Class<?> owner = frame.method().linker().resolveClass(call.owner);
        MethodCode callee = ClassCode.isInterpretable(owner) ? ClassCode.of(owner).declared(call.name, call.desc) : null;
        if (callee == null || callee.length() == 0 || callee.isConstructor()
                || !callee.isStatic() && ((callee.node().access & Opcodes.ACC_PRIVATE) == 0 || receiver(call, frame) == null)) {
            return null;
        }
        return activate(callee, Type.getArgumentTypes(call.desc), frame);
    }

    static Object receiver(MethodInsnNode call, Activation frame) {
        // ASM counts the receiver among the arguments.
        return frame.referenceUnder((Type.getArgumentsAndReturnSizes(call.desc) >> 2) - 1);
    }

    static Activation activate(MethodCode callee, Type[] parameters, Activation frame) {
        Object[] values = frame.pop(parameters);
        Object[] words = new Object[callee.node().maxLocals];
        int next = 0;
        if (!callee.isStatic()) {
            words[next++] = frame.popReference();
        }
        for (int i = 0; i < values.length; i++) {
            words[next] = values[i];
            next += parameters[i].getSize();
        }
        return new Activation(callee, words, frame);
    }
}
