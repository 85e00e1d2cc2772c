package gpujit.internal.resume;

import static org.objectweb.asm.Opcodes.*;

import java.util.Collections;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The instructions that choose the next position within a method. */
final class Branches {
    private record ReturnAddress(int position) {
    }

    private Branches() {
    }

    static boolean includes(int opcode) {
        return opcode >= IFEQ && opcode <= LOOKUPSWITCH || opcode == IFNULL || opcode == IFNONNULL;
    }

    static void execute(AbstractInsnNode instruction, Activation frame) {
        switch (instruction.getOpcode()) {
            case TABLESWITCH -> {
                TableSwitchInsnNode table = (TableSwitchInsnNode) instruction;
                int key = frame.popInt();
                frame.jump(key >= table.min && key <= table.max ? table.labels.get(key - table.min) : table.dflt);
            }
            case LOOKUPSWITCH -> {
                LookupSwitchInsnNode lookup = (LookupSwitchInsnNode) instruction;
                int match = Collections.binarySearch(lookup.keys, frame.popInt());
                frame.jump(match >= 0 ? lookup.labels.get(match) : lookup.dflt);
            }
            case JSR -> {
                frame.pushReference(new ReturnAddress(frame.position() + 1));
                frame.jump(((JumpInsnNode) instruction).label);
            }
            case RET -> frame.jump(((ReturnAddress) frame.referenceIn(((VarInsnNode) instruction).var)).position());
            default -> {
                if (isTaken(instruction.getOpcode(), frame)) {
                    frame.jump(((JumpInsnNode) instruction).label);
                } else {
                    frame.advance();
                }
            }
        }
    }

    private static boolean isTaken(int opcode, Activation frame) {
        return switch (opcode) {
            case GOTO -> true;
            case IFNULL -> frame.popReference() == null;
            case IFNONNULL -> frame.popReference() != null;
            case IF_ACMPEQ -> frame.popReference() == frame.popReference();
            case IF_ACMPNE -> frame.popReference() != frame.popReference();
            default -> {
                int right = opcode >= IF_ICMPEQ ? frame.popInt() : 0;
                yield compare(opcode, frame.popInt(), right);
            }
        };
    }

    private static boolean compare(int opcode, int left, int right) {
        return switch (opcode) {
            case IFEQ, IF_ICMPEQ -> left == right;
            case IFNE, IF_ICMPNE -> left != right;
            case IFLT, IF_ICMPLT -> left < right;
            case IFGE, IF_ICMPGE -> left >= right;
            case IFGT, IF_ICMPGT -> left > right;
            case IFLE, IF_ICMPLE -> left <= right;
            default -> throw new AssertionError("Not a branch: " + opcode);
        };
    }
}
