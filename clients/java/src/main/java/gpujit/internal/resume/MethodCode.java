package gpujit.internal.resume;

import gpujit.internal.support.Wrappers;
import java.lang.module.ModuleDescriptor;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * One method's instructions, and what has been worked out about each. Shared between threads.
 *
 * <p>A <em>position</em> is an index into ASM's instruction list, in which labels and line numbers take places too.
 */
final class MethodCode {
    /** The opcode that ASM gives to labels and line numbers. */
    static final int NOT_AN_INSTRUCTION = -1;

    private static final int UNKNOWN_LINE = -1;

    private final Linker linker;
    private final String sourceFile;
    private final MethodNode node;
    private final Type returnType;
    private final Map<Integer, Integer> positions;
    private final AbstractInsnNode[] instructions;
    private final int[] lines;
    private final AtomicReferenceArray<Object> links;
    private final AtomicReferenceArray<String> nullMessages;

    /** {@code positions} maps each bytecode index to its instruction, or to a label just before it. */
    MethodCode(Linker linker, String sourceFile, MethodNode node, Map<Integer, Integer> positions) {
        this.linker = linker;
        this.sourceFile = sourceFile;
        this.node = node;
        this.positions = positions;
        returnType = Type.getReturnType(node.desc);
        instructions = new AbstractInsnNode[node.instructions.size()];
        lines = new int[instructions.length];
        int line = UNKNOWN_LINE;
        for (int position = 0; position < instructions.length; position++) {
            // get() also builds the list's lazy index, which later makes positionOf() a plain read for all threads.
            instructions[position] = node.instructions.get(position);
            if (instructions[position] instanceof LineNumberNode number) {
                line = number.line;
            }
            lines[position] = line;
        }
        links = new AtomicReferenceArray<>(instructions.length);
        nullMessages = new AtomicReferenceArray<>(instructions.length);
    }

    Linker linker() {
        return linker;
    }

    MethodNode node() {
        return node;
    }

    Type returnType() {
        return returnType;
    }

    Type[] operandTypes() {
        return operandTypes(node.desc, isStatic());
    }

    /** The types of any receiver and of the parameters. */
    static Type[] operandTypes(String descriptor, boolean isStatic) {
        return Type.getArgumentTypes(isStatic ? descriptor : "(" + Conversions.OBJECT + descriptor.substring(1));
    }

    /** Whether this is one of gpujit's own kernels. */
    boolean isWrapper() {
        return Wrappers.include(linker.owner().getName());
    }

    boolean isStatic() {
        return (node.access & Opcodes.ACC_STATIC) != 0;
    }

    boolean isConstructor() {
        return node.name.equals("<init>");
    }

    boolean isSynchronized() {
        return (node.access & Opcodes.ACC_SYNCHRONIZED) != 0;
    }

    int length() {
        return instructions.length;
    }

    AbstractInsnNode instruction(int position) {
        return instructions[position];
    }

    int positionOf(LabelNode label) {
        return node.instructions.indexOf(label);
    }

    int positionOf(int bytecodeIndex) {
        Integer start = positions.get(bytecodeIndex);
        if (start == null) {
            throw new IllegalArgumentException(this + " has no instruction at index " + bytecodeIndex);
        }
        int position = start;
        while (instructions[position].getOpcode() == NOT_AN_INSTRUCTION) {
            position++;
        }
        return position;
    }

    /** What {@link Linker#link} makes of an instruction. As in the JVM, racing threads all get the first result. */
    Object link(int position) throws Throwable {
        if (links.get(position) == null) {
            links.compareAndSet(position, null, linker.link(instructions[position]));
        }
        return links.get(position);
    }

    /** The message for a null reference met by an instruction. */
    String nullMessage(int position) {
        if (nullMessages.get(position) == null) {
            nullMessages.set(position, NullMessage.describe(this, position));
        }
        return nullMessages.get(position);
    }

    /** The stack trace line for a position, printing as the JVM's own would. */
    StackTraceElement traceElement(int position) {
        Class<?> owner = linker.owner();
        ClassLoader loader = owner.getClassLoader();
        ModuleDescriptor module = owner.getModule().getDescriptor();
        return new StackTraceElement(
                ClassOrigin.isBuiltIn(loader) ? null : loader.getName(),
                module == null ? null : module.name(),
                module == null ? null : module.rawVersion().orElse(null),
                owner.getName(), node.name, sourceFile, lines[position]);
    }

    @Override
    public String toString() {
        return linker.owner().getName() + "." + node.name + node.desc;
    }
}
