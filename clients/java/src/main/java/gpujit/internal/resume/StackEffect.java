package gpujit.internal.resume;

import static org.objectweb.asm.Opcodes.*;

import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;

/** How many words an instruction pops, and how many new ones it pushes. Those that only pass words on have none. */
record StackEffect(int popped, int pushed) {
    static StackEffect of(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof FieldInsnNode field) {
            int receiver = opcode == GETFIELD || opcode == PUTFIELD ? 1 : 0;
            int size = Type.getType(field.desc).getSize();
            boolean reads = opcode == GETFIELD || opcode == GETSTATIC;
            return reads ? new StackEffect(receiver, size) : new StackEffect(receiver + size, 0);
        }
        if (instruction instanceof MethodInsnNode method) {
            return ofCall(method.desc, opcode == INVOKESTATIC ? 0 : 1);
        }
        if (instruction instanceof InvokeDynamicInsnNode site) {
            return ofCall(site.desc, 0);
        }
        if (instruction instanceof MultiANewArrayInsnNode array) {
            return new StackEffect(array.dims, 1);
        }
        if (instruction instanceof LdcInsnNode constant) {
            boolean wide = constant.cst instanceof Long || constant.cst instanceof Double
                    || constant.cst instanceof ConstantDynamic dynamic && dynamic.getSize() == 2;
            return new StackEffect(0, wide ? 2 : 1);
        }
        return ofOpcode(opcode);
    }

    private static StackEffect ofCall(String descriptor, int receiver) {
        int popped = receiver;
        for (Type parameter : Type.getArgumentTypes(descriptor)) {
            popped += parameter.getSize();
        }
        return new StackEffect(popped, Type.getReturnType(descriptor).getSize());
    }

    private static StackEffect ofOpcode(int opcode) {
        return switch (opcode) {
            case ACONST_NULL, ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5, FCONST_0, FCONST_1,
                    FCONST_2, BIPUSH, SIPUSH, ILOAD, FLOAD, ALOAD, JSR, NEW -> new StackEffect(0, 1);
            case LCONST_0, LCONST_1, DCONST_0, DCONST_1, LLOAD, DLOAD -> new StackEffect(0, 2);
            case ISTORE, FSTORE, ASTORE, POP, IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE, IFNULL, IFNONNULL, TABLESWITCH,
                    LOOKUPSWITCH, IRETURN, FRETURN, ARETURN, ATHROW, MONITORENTER, MONITOREXIT -> new StackEffect(1, 0);
            case INEG, FNEG, I2F, F2I, I2B, I2C, I2S, NEWARRAY, ANEWARRAY, ARRAYLENGTH, INSTANCEOF ->
                new StackEffect(1, 1);
            case I2L, I2D, F2L, F2D -> new StackEffect(1, 2);
            case LSTORE, DSTORE, POP2, IF_ICMPEQ, IF_ICMPNE, IF_ICMPLT, IF_ICMPGE, IF_ICMPGT, IF_ICMPLE, IF_ACMPEQ,
                    IF_ACMPNE, LRETURN, DRETURN -> new StackEffect(2, 0);
            case IALOAD, FALOAD, AALOAD, BALOAD, CALOAD, SALOAD, IADD, FADD, ISUB, FSUB, IMUL, FMUL, IDIV, FDIV, IREM,
                    FREM, ISHL, ISHR, IUSHR, IAND, IOR, IXOR, L2I, L2F, D2I, D2F, FCMPL, FCMPG -> new StackEffect(2, 1);
            case LALOAD, DALOAD, LNEG, DNEG, L2D, D2L -> new StackEffect(2, 2);
            case IASTORE, FASTORE, AASTORE, BASTORE, CASTORE, SASTORE -> new StackEffect(3, 0);
            case LSHL, LSHR, LUSHR -> new StackEffect(3, 2);
            case LASTORE, DASTORE -> new StackEffect(4, 0);
            case LCMP, DCMPL, DCMPG -> new StackEffect(4, 1);
            case LADD, DADD, LSUB, DSUB, LMUL, DMUL, LDIV, DDIV, LREM, DREM, LAND, LOR, LXOR -> new StackEffect(4, 2);
            default -> new StackEffect(0, 0);
        };
    }
}
