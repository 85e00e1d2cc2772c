package gpujit.internal.resume;

import static org.objectweb.asm.Opcodes.*;

import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The instructions that push constants, use locals and rearrange the operand stack. */
final class Moves {
    private Moves() {
    }

    static void execute(AbstractInsnNode instruction, Activation frame) throws Throwable {
        int opcode = instruction.getOpcode();
        switch (opcode) {
            case ACONST_NULL -> frame.pushReference(null);
            case ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5 ->
                frame.pushInt(opcode - ICONST_0);
            case LCONST_0, LCONST_1 -> frame.pushLong(opcode - LCONST_0);
            case FCONST_0, FCONST_1, FCONST_2 -> frame.pushFloat(opcode - FCONST_0);
            case DCONST_0, DCONST_1 -> frame.pushDouble(opcode - DCONST_0);
            case BIPUSH, SIPUSH -> frame.pushInt(((IntInsnNode) instruction).operand);
            case LDC -> {
                Linker.Constant constant = (Linker.Constant) frame.link();
                frame.push(constant.type(), constant.value());
            }
            case ILOAD, FLOAD, ALOAD -> frame.load(((VarInsnNode) instruction).var, 1);
            case LLOAD, DLOAD -> frame.load(((VarInsnNode) instruction).var, 2);
            case ISTORE, FSTORE, ASTORE -> frame.store(((VarInsnNode) instruction).var, 1);
            case LSTORE, DSTORE -> frame.store(((VarInsnNode) instruction).var, 2);
            case IINC -> frame.increment(((IincInsnNode) instruction).var, ((IincInsnNode) instruction).incr);
            case POP -> frame.drop(1);
            case POP2 -> frame.drop(2);
            case DUP, DUP_X1, DUP_X2 -> frame.duplicate(1, opcode - DUP);
            case DUP2, DUP2_X1, DUP2_X2 -> frame.duplicate(2, opcode - DUP2);
            case SWAP -> frame.swap();
            default -> throw new AssertionError("Not a move: " + opcode);
        }
    }
}
