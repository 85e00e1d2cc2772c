package gpujit.internal.resume;

/**
 * One method activation of a deoptimized work item.
 *
 * <p>{@code locals} and {@code stack} have an entry for each JVM word: an {@link Integer}, {@link Long},
 * {@link Float} or {@link Double}, or the reference itself. The entry is null for a word that is never read again
 * and for the second word of a {@code long} or {@code double}.
 *
 * @param className the declaring class, in internal form ({@code java/lang/Math})
 * @param methodName the method's name
 * @param descriptor the method's descriptor
 * @param bytecodeIndex the instruction to execute next, or in an outer frame the call that is in progress
 * @param locals the local variables; missing trailing words count as null
 * @param stack the operand stack, bottom first; in an outer frame, without the arguments of the call in progress
 */
public record Frame(
        String className, String methodName, String descriptor, int bytecodeIndex, Object[] locals, Object[] stack) {
}
