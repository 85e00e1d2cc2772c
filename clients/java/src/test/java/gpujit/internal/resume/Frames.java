package gpujit.internal.resume;

import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;

/** Makes frames by hand. An instruction is named by its opcode, since its index depends on the compiler. */
record Frames(Class<?> type, String name, String descriptor) {
    private static final int LONGEST = 1000;

    /** Takes a method whose name is its own. */
    static Frames of(Class<?> type, String name) {
        return List.of(type.getDeclaredMethods()).stream().filter(method -> method.getName().equals(name))
                .map(method -> new Frames(type, name, Type.getMethodDescriptor(method))).findFirst().orElseThrow();
    }

    static Object[] words(Object... values) {
        return values;
    }

    /** Prepares an item that has no pending result, and follows no call. */
    static Resumption prepare(Resumer resumer, List<Frame> outermostFirst) {
        return resumer.prepare(outermostFirst, null, List.of());
    }

    static void resume(Resumer resumer, List<Frame> outermostFirst) throws Throwable {
        prepare(resumer, outermostFirst).finish();
    }

    /** Returns the index of the instruction that has this many of its opcode before it. */
    int index(int opcode, int earlier) {
        MethodCode method = ClassCode.of(type).method(name, descriptor);
        int left = earlier;
        for (int index = 0; index < LONGEST; index++) {
            AbstractInsnNode instruction = instructionAt(method, index);
            if (instruction != null && instruction.getOpcode() == opcode && left-- == 0) {
                return index;
            }
        }
        throw new AssertionError(method + " lacks opcode " + opcode);
    }

    Resumer.Step step(int opcode) {
        return new Resumer.Step(Type.getInternalName(type), name, descriptor, index(opcode, 0));
    }

    /** Returns a frame at the first instruction with this opcode. */
    Frame at(int opcode, Object[] locals, Object[] stack, Object... monitors) {
        return atIndex(index(opcode, 0), locals, stack, monitors);
    }

    Frame atIndex(int index, Object[] locals, Object[] stack, Object... monitors) {
        return new Frame(Type.getInternalName(type), name, descriptor, index, locals, stack, List.of(monitors));
    }

    Frame atEntry(Object... locals) {
        return atIndex(0, locals, words());
    }

    private static AbstractInsnNode instructionAt(MethodCode method, int index) {
        try {
            return method.instruction(method.positionOf(index));
        } catch (IllegalArgumentException withinInstruction) {
            return null;
        }
    }
}
