package gpujit.internal.resume;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Which instruction pushed each operand, and which locals have been assigned, on the way to one instruction.
 *
 * <p>Messages must match HotSpot's, so this is no more exact than its analysis: it sweeps the code in order, stops on
 * reaching the goal with no fixed point, and starts each handler with nothing assigned.
 */
final class OperandSources {
    static final int UNKNOWN = -1;

    /** HotSpot counts every local from this one on as assigned. */
    private static final int TRACKED_LOCALS = 64;

    private record State(List<Integer> stack, BitSet assigned) {
        State copy() {
            return new State(new ArrayList<>(stack), (BitSet) assigned.clone());
        }
    }

    private final MethodCode method;
    private final State[] before;

    OperandSources(MethodCode method, int goal) {
        this.method = method;
        before = new State[method.length() + 1];
        before[0] = new State(List.of(), new BitSet());
        for (TryCatchBlockNode block : method.node().tryCatchBlocks) {
            before[method.positionOf(block.handler)] = new State(List.of(UNKNOWN), new BitSet());
        }
        boolean progress = true;
        while (progress) {
            progress = false;
            for (int position = 0; position < method.length(); position++) {
                if (before[position] != null) {
                    if (position == goal) {
                        return;
                    }
                    progress |= propagate(position);
                }
            }
        }
    }

    /** The position that pushed the word {@code depth} below the top of the stack before {@code position}. */
    int sourceOf(int position, int depth) {
        List<Integer> stack = before[position] == null ? List.of() : before[position].stack();
        return depth < stack.size() ? stack.get(stack.size() - 1 - depth) : UNKNOWN;
    }

    boolean isAssigned(int position, int local) {
        return local >= TRACKED_LOCALS || before[position].assigned().get(local);
    }

    /** Returns whether a position was reached for the first time. */
    private boolean propagate(int position) {
        State state = before[position].copy();
        apply(position, state);
        boolean reachedNew = false;
        for (int successor : successors(position)) {
            State known = before[successor];
            if (known == null) {
                reachedNew = true;
            } else {
                for (int word = 0; word < Math.min(state.stack().size(), known.stack().size()); word++) {
                    if (!state.stack().get(word).equals(known.stack().get(word))) {
                        state.stack().set(word, UNKNOWN);
                    }
                }
                state.assigned().or(known.assigned());
            }
            before[successor] = state.copy();
        }
        return reachedNew;
    }

    private void apply(int position, State state) {
        AbstractInsnNode instruction = method.instruction(position);
        int opcode = instruction.getOpcode();
        List<Integer> stack = state.stack();
        switch (opcode) {
            case DUP, DUP_X1, DUP_X2 -> duplicate(stack, 1, opcode - DUP);
            case DUP2, DUP2_X1, DUP2_X2 -> duplicate(stack, 2, opcode - DUP2);
            case SWAP -> Collections.swap(stack, stack.size() - 1, stack.size() - 2);
            default -> {
                StackEffect effect = StackEffect.of(instruction);
                stack.subList(stack.size() - effect.popped(), stack.size()).clear();
                stack.addAll(Collections.nCopies(effect.pushed(), position));
                if (opcode >= ISTORE && opcode <= ASTORE) {
                    int local = ((VarInsnNode) instruction).var;
                    state.assigned().set(local, local + effect.popped());
                }
            }
        }
    }

    private static void duplicate(List<Integer> stack, int words, int skipped) {
        stack.addAll(stack.size() - words - skipped, List.copyOf(stack.subList(stack.size() - words, stack.size())));
    }

    private List<Integer> successors(int position) {
        AbstractInsnNode instruction = method.instruction(position);
        int opcode = instruction.getOpcode();
        List<LabelNode> targets = new ArrayList<>();
        if (instruction instanceof JumpInsnNode jump) {
            targets.add(jump.label);
        } else if (instruction instanceof TableSwitchInsnNode table) {
            targets.add(table.dflt);
            targets.addAll(table.labels);
        } else if (instruction instanceof LookupSwitchInsnNode lookup) {
            targets.add(lookup.dflt);
            targets.addAll(lookup.labels);
        }
        List<Integer> successors = new ArrayList<>();
        boolean fallsThrough = opcode != ATHROW && (opcode < GOTO || opcode > RETURN);
        if (fallsThrough) {
            successors.add(position + 1);
        }
        targets.forEach(target -> successors.add(method.positionOf(target)));
        return successors;
    }
}
