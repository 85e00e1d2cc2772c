package gpujit.internal.resume;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Runs one work item's frames to their end. It owns what outlasts an instruction: returns, exceptions and monitors.
 *
 * <p>Java can take a monitor only for the length of a block. So {@code monitorenter} goes on interpreting inside a
 * {@code synchronized} statement, and {@code monitorexit} leaves it.
 */
final class Interpreter {
    /** A monitor that the current frame entered. If exits come out of order, it is let go after those inside it. */
    private static final class Hold {
        private final Object monitor;
        private boolean exited;

        Hold(Object monitor) {
            this.monitor = monitor;
        }
    }

    private final StackTraces traces = new StackTraces();
    private final Map<AbstractInsnNode, MethodCode> callees;
    private List<Hold> holds = new ArrayList<>();
    private Activation frame;
    private boolean completed;
    private Object result;
    private Throwable thrown;

    /** Takes the calls to interpret, where others run natively. */
    Interpreter(Map<AbstractInsnNode, MethodCode> callees) {
        this.callees = callees;
    }

    void finish(Activation innermost, boolean tracesCallers) throws Throwable {
        frame = innermost;
        runFrame();
        while (frame.caller() != null) {
            returnToCaller();
            runFrame();
        }
        if (thrown != null) {
            if (tracesCallers) {
                traces.appendCallers(thrown);
            }
            throw thrown;
        }
    }

    private void returnToCaller() {
        MethodCode callee = frame.method();
        frame = frame.caller();
        completed = false;
        if (thrown == null) {
            frame.push(callee.returnType(), result);
            frame.advance();
        } else {
            raise(thrown);
        }
    }

    private void interpretCall(MethodCode callee) throws Fault {
        frame = new Activation(callee, frame);
        List<Hold> callersHolds = holds;
        holds = new ArrayList<>();
        runFrame();
        holds = callersHolds;
        returnToCaller();
    }

    private void runFrame() {
        MethodCode method = frame.method();
        if (method.isSynchronized()) {
            // No frame arrives holding a monitor, so this one has yet to begin.
            runHolding(new Hold(method.isStatic() ? method.linker().owner() : frame.referenceIn(0)), false);
        } else {
            run(null);
        }
    }

    private void runHolding(Hold hold, boolean mustExit) {
        holds.add(hold);
        synchronized (hold.monitor) {
            run(hold);
        }
        holds.remove(holds.size() - 1);
        if (mustExit && !hold.exited) {
            thrown = traces.replace(new IllegalMonitorStateException(), frame);
        }
    }

    /** Interprets until the frame completes, or exits the monitor of {@code hold} if there is one. */
    private void run(Hold hold) {
        while (!completed && (hold == null || !hold.exited)) {
            try {
                step(frame.instruction());
            } catch (Fault fault) {
                raise(traces.replace(fault.exception(), frame));
            } catch (Throwable foreign) {
                traces.repair(foreign, frame);
                raise(foreign);
            }
        }
    }

    private void step(AbstractInsnNode instruction) throws Throwable {
        int opcode = instruction.getOpcode();
        switch (opcode) {
            case MethodCode.NOT_AN_INSTRUCTION, NOP -> frame.advance();
            case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN, RETURN -> {
                result = frame.pop(frame.method().returnType());
                completed = true;
            }
            case ATHROW -> throw (Throwable) Fault.requireNonNull(frame.popReference(), frame);
            case MONITORENTER -> {
                Object monitor = Fault.requireNonNull(frame.popReference(), frame);
                frame.advance();
                runHolding(new Hold(monitor), true);
            }
            case MONITOREXIT -> {
                exit(Fault.requireNonNull(frame.popReference(), frame));
                frame.advance();
            }
            default -> {
                if (Branches.includes(opcode)) {
                    Branches.execute(instruction, frame);
                } else if (instruction instanceof MethodInsnNode && callees.containsKey(instruction)) {
                    interpretCall(callees.get(instruction));
                } else {
                    executeInSequence(instruction);
                    frame.advance();
                }
            }
        }
    }

    /** The JVM numbers its opcodes family by family. */
    private void executeInSequence(AbstractInsnNode instruction) throws Throwable {
        int opcode = instruction.getOpcode();
        if (opcode >= IALOAD && opcode <= SALOAD) {
            ArrayElements.load(opcode, frame);
        } else if (opcode >= IASTORE && opcode <= SASTORE) {
            ArrayElements.store(opcode, frame);
        } else if (opcode <= SWAP || opcode == IINC) {
            Moves.execute(instruction, frame);
        } else if (opcode <= DCMPG) {
            Arithmetic.execute(opcode, frame);
        } else if (opcode <= INVOKEDYNAMIC) {
            ((Call) frame.link()).execute(frame, traces);
        } else {
            Instances.execute(instruction, frame);
        }
    }

    private void exit(Object monitor) throws Fault {
        for (int i = holds.size() - 1; i >= 0; i--) {
            Hold hold = holds.get(i);
            if (hold.monitor == monitor && !hold.exited) {
                hold.exited = true;
                return;
            }
        }
        throw new Fault(new IllegalMonitorStateException());
    }

    /** Enters the current frame's handler for an exception, or else completes the frame with it. */
    private void raise(Throwable exception) {
        MethodCode method = frame.method();
        thrown = exception;
        for (TryCatchBlockNode block : method.node().tryCatchBlocks) {
            if (method.positionOf(block.start) <= frame.position() && frame.position() < method.positionOf(block.end)
                    && catches(block)) {
                frame.clearStack();
                frame.pushReference(thrown);
                frame.jump(block.handler);
                thrown = null;
                return;
            }
        }
        completed = true;
    }

    private boolean catches(TryCatchBlockNode block) {
        try {
            return block.type == null || frame.method().linker().resolveClass(block.type).isInstance(thrown);
        } catch (LinkageError unresolved) {
            thrown = traces.replace(unresolved, frame);
            return false;
        }
    }
}
