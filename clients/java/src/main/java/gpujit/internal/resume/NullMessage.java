package gpujit.internal.resume;

import static org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Words a {@code NullPointerException} as HotSpot does (JEP 358): what could not be done, and what was null. */
final class NullMessage {
    /** In the order of the array load opcodes, and of the store opcodes. */
    private static final List<String> ELEMENTS =
            List.of("int", "long", "float", "double", "object", "byte/boolean", "char", "short");

    /** How many steps of an access path are spelled out. */
    private static final int PATH_STEPS = 5;

    private final MethodCode method;
    private final OperandSources sources;

    private NullMessage(MethodCode method, int position) {
        this.method = method;
        sources = new OperandSources(method, position);
    }

    static String describe(MethodCode method, int position) {
        return action(method.instruction(position)) + new NullMessage(method, position).cause(position);
    }

    private static String action(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (opcode >= IALOAD && opcode <= SALOAD) {
            return "Cannot load from " + ELEMENTS.get(opcode - IALOAD) + " array";
        }
        if (opcode >= IASTORE && opcode <= SASTORE) {
            return "Cannot store to " + ELEMENTS.get(opcode - IASTORE) + " array";
        }
        return switch (opcode) {
            case ARRAYLENGTH -> "Cannot read the array length";
            case ATHROW -> "Cannot throw exception";
            case MONITORENTER -> "Cannot enter synchronized block";
            case MONITOREXIT -> "Cannot exit synchronized block";
            case GETFIELD -> "Cannot read field \"" + ((FieldInsnNode) instruction).name + "\"";
            case PUTFIELD -> "Cannot assign field \"" + ((FieldInsnNode) instruction).name + "\"";
            default -> "Cannot invoke \"" + methodName((MethodInsnNode) instruction) + "\"";
        };
    }

    private String cause(int position) {
        // The reference that an instruction uses is always its deepest operand.
        int depth = StackEffect.of(method.instruction(position)).popped() - 1;
        int source = sources.sourceOf(position, depth);
        if (source == OperandSources.UNKNOWN) {
            return "";
        }
        String opening = method.instruction(source) instanceof MethodInsnNode
                ? " because the return value of \"" : " because \"";
        return opening + operand(position, depth, PATH_STEPS).map(path -> path + "\" is null").orElse("");
    }

    /** Source-like text for an operand of the instruction at {@code user}, if it is simple enough. */
    private Optional<String> operand(int user, int depth, int steps) {
        int source = sources.sourceOf(user, depth);
        if (steps == 0 || source == OperandSources.UNKNOWN) {
            return Optional.empty();
        }
        AbstractInsnNode instruction = method.instruction(source);
        int opcode = instruction.getOpcode();
        return Optional.ofNullable(switch (opcode) {
            case ACONST_NULL -> "null";
            case ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5 ->
                Integer.toString(opcode - ICONST_0);
            case BIPUSH -> Integer.toString(((IntInsnNode) instruction).operand);
            case SIPUSH -> Integer.toString((char) ((IntInsnNode) instruction).operand);
            case ILOAD, ALOAD -> localName(((VarInsnNode) instruction).var, source, user);
            case IALOAD, AALOAD ->
                operand(source, 1, steps - 1).orElse("<array>") + "[" + operand(source, 0, steps).orElse("...") + "]";
            case GETSTATIC -> className(((FieldInsnNode) instruction).owner) + "." + ((FieldInsnNode) instruction).name;
            case GETFIELD -> operand(source, 0, steps - 1).map(holder -> holder + ".").orElse("")
                    + ((FieldInsnNode) instruction).name;
            case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE ->
                methodName((MethodInsnNode) instruction);
            default -> null;
        });
    }

    private String localName(int local, int load, int user) {
        for (LocalVariableNode variable : method.node().localVariables) {
            if (variable.index == local
                    && method.positionOf(variable.start) <= load && load < method.positionOf(variable.end)) {
                return variable.name;
            }
        }
        if (!sources.isAssigned(user, local)) {
            int next = method.isStatic() ? 0 : 1;
            if (local < next) {
                return "this";
            }
            Type[] parameters = Type.getArgumentTypes(method.node().desc);
            for (int i = 0; i < parameters.length; i++) {
                next += parameters[i].getSize();
                if (local < next) {
                    return "<parameter" + (i + 1) + ">";
                }
            }
        }
        return "<local" + local + ">";
    }

    private static String methodName(MethodInsnNode call) {
        String parameters = Arrays.stream(Type.getArgumentTypes(call.desc))
                .map(parameter -> parameter.getClassName().replaceFirst("^java\\.lang\\.(?=Object|String)", ""))
                .collect(Collectors.joining(", "));
        return className(call.owner) + "." + call.name + "(" + parameters + ")";
    }

    private static String className(String internalName) {
        return internalName.replace('/', '.').replaceFirst("^java\\.lang\\.(?=(Object|String)$)", "");
    }
}
