package gpujit.internal.resume;

import java.util.List;

/**
 * One method activation of a deoptimized work item.
 *
 * <p>{@code locals} and {@code stack} have an entry for each JVM word: an {@link Integer}, {@link Long},
 * {@link Float} or {@link Double}, the reference itself, or an {@link Uninitialized}. The entry is null for a word that
 * is never read again and for the second word of a {@code long} or {@code double}.
 *
 * <p>In a constructor, and in the frame that called it, the object is an ordinary reference: it exists already.
 *
 * @param className the declaring class, in internal form ({@code java/lang/Math})
 * @param methodName the method's name
 * @param descriptor the method's descriptor
 * @param bytecodeIndex the instruction to execute next, or in an outer frame the call that is in progress
 * @param locals the local variables; missing trailing words count as null
 * @param stack the operand stack, bottom first; in an outer frame, without the arguments of the call in progress
 * @param monitors those that the frame has entered, in order. A synchronized method's own comes first, and is absent
 *     only if the method has yet to begin
 */
public record Frame(String className, String methodName, String descriptor, int bytecodeIndex, Object[] locals,
        Object[] stack, List<Object> monitors) {
    /** What the frame's {@code new} at this index pushed, before its constructor is called. Equal ones are one. */
    public record Uninitialized(int bytecodeIndex) {
    }

    /**
     * What the body of a lambda has returned to the innermost frame, which is still in the call.
     *
     * @param type the first letter of the descriptor of the body's return type
     * @param value a word as in a frame, so an {@link Integer} for each of {@code ZBCSI}
     */
    public record Result(char type, Object value) {
    }

    /** A frame that holds no monitor. */
    public Frame(String className, String methodName, String descriptor, int bytecodeIndex, Object[] locals,
            Object[] stack) {
        this(className, methodName, descriptor, bytecodeIndex, locals, stack, List.of());
    }
}
