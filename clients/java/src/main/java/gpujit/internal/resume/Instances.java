package gpujit.internal.resume;

import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Array;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;

/** The instructions that create objects and arrays, and ask about their types and lengths. */
final class Instances {
    private Instances() {
    }

    static void execute(AbstractInsnNode instruction, Activation frame) throws Throwable {
        switch (instruction.getOpcode()) {
            case NEW -> {
                // Linking initializes the class. The object itself comes with its constructor, and replaces this one.
                frame.link();
                frame.pushReference(new Object());
            }
            case NEWARRAY, ANEWARRAY -> createArray(frame, 1);
            case MULTIANEWARRAY -> createArray(frame, ((MultiANewArrayInsnNode) instruction).dims);
            case ARRAYLENGTH -> frame.pushInt(Array.getLength(Fault.requireNonNull(frame.popReference(), frame)));
            case CHECKCAST -> {
                Object value = frame.popReference();
                if (value != null && !linkedClass(frame).isInstance(value)) {
                    throw Fault.wrongCast(value.getClass(), linkedClass(frame));
                }
                frame.pushReference(value);
            }
            case INSTANCEOF -> {
                Object value = frame.popReference();
                frame.pushInt(value != null && linkedClass(frame).isInstance(value) ? 1 : 0);
            }
            default -> throw new AssertionError("Unknown opcode " + instruction.getOpcode());
        }
    }

    private static void createArray(Activation frame, int dimensions) throws Throwable {
        Class<?> element = linkedClass(frame);
        int[] lengths = new int[dimensions];
        for (int i = dimensions - 1; i >= 0; i--) {
            lengths[i] = frame.popInt();
        }
        for (int length : lengths) {
            if (length < 0) {
                throw Fault.negativeSize(length);
            }
        }
        frame.pushReference(Array.newInstance(element, lengths));
    }

    private static Class<?> linkedClass(Activation frame) throws Throwable {
        return (Class<?>) frame.link();
    }
}
