package gpujit.internal.resume;

import static org.objectweb.asm.Opcodes.*;

import java.util.List;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Runs one work item's frames to their end. It owns what outlasts an instruction: calls, exceptions and monitors.
 *
 * <p>Frames are a linked list, so their number costs no Java stack. But Java can take a monitor only for the length of
 * a block. So the first entry of a monitor goes on interpreting inside a {@code synchronized} statement, further
 * entries are counted, and the last exit leaves the statement.
 */
final class Interpreter {
    /** Calls are followed only this deep, so that a runaway recursion overflows the JVM's stack as it should. */
    private static final int MOST_FOLLOWED = 256;

    private final StackTraces traces = new StackTraces();
    private final Set<AbstractInsnNode> followed;
    private final Holds holds = new Holds();
    private Frame.Result pending;
    /** Null once the outermost frame has completed. */
    private Activation frame;
    private int depthFollowed;
    private boolean begun;
    /** The exception that is leaving {@link #frame}, which has no handler for it. */
    private Throwable thrown;

    /** Takes the calls to interpret, where others run natively. */
    Interpreter(Activation innermost, Frame.Result pending, Set<AbstractInsnNode> followed) {
        if (pending != null) {
            innermost.requireAtCall();
        }
        this.frame = innermost;
        this.pending = pending;
        this.followed = followed;
    }

    void leaveMonitors() {
        if (!begun) {
            begun = true;
            for (Activation holder = frame; holder != null; holder = holder.caller()) {
                holder.monitors().forEach(holds::enter);
            }
            runHolding(holds.monitors(), 0);
        }
    }

    void finish(boolean tracesCallers) throws Throwable {
        leaveMonitors();
        while (frame != null) {
            proceed();
        }
        if (thrown != null) {
            if (tracesCallers) {
                traces.appendCallers(thrown);
            }
            throw thrown;
        }
    }

    /** Takes those of the monitors that are yet to be taken, last first, and runs until they have been left. */
    private void runHolding(List<Object> monitors, int taken) {
        if (taken < monitors.size()) {
            Object monitor = monitors.get(monitors.size() - 1 - taken);
            synchronized (monitor) {
                runHolding(monitors, taken + 1);
                while (holds.isEntered(monitor)) {
                    proceed();
                }
            }
            holds.forget(monitor);
        }
    }

    /** Executes one instruction, or takes an exception out by one frame. */
    private void proceed() {
        if (thrown != null) {
            leaveFrame();
            if (frame != null) {
                raise(thrown);
            }
            return;
        }
        try {
            if (pending != null) {
                Frame.Result result = pending;
                pending = null;
                receive(Conversions.typeOf(result.type()), result.value());
            } else if (frame.method().isSynchronized() && frame.monitors().isEmpty()) {
                enterMonitor(frame.method().isStatic() ? frame.method().linker().owner() : frame.referenceIn(0));
            } else {
                execute(frame.instruction());
            }
        } catch (Fault fault) {
            raise(traces.replace(fault.exception(), frame));
        } catch (Throwable foreign) {
            traces.repair(foreign, frame);
            raise(foreign);
        }
    }

    private void execute(AbstractInsnNode instruction) throws Throwable {
        int opcode = instruction.getOpcode();
        switch (opcode) {
            case MethodCode.NOT_AN_INSTRUCTION, NOP -> frame.advance();
            case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN, RETURN -> returnToCaller();
            case ATHROW -> throw (Throwable) Fault.requireNonNull(frame.popReference(), frame);
            case MONITORENTER -> {
                Object monitor = Fault.requireNonNull(frame.popReference(), frame);
                frame.advance();
                enterMonitor(monitor);
            }
            case MONITOREXIT -> {
                exitMonitor(Fault.requireNonNull(frame.popReference(), frame));
                frame.advance();
            }
            case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE -> invoke((MethodInsnNode) instruction);
            default -> {
                if (Branches.includes(opcode)) {
                    Branches.execute(instruction, frame);
                } else {
                    executeInSequence(instruction);
                    frame.advance();
                }
            }
        }
    }

    private void invoke(MethodInsnNode call) throws Throwable {
        if (Constructors.continuesChain(call, frame)) {
            Callee constructor = Constructors.next(call, frame);
            if (constructor != null) {
                enter(constructor);
                return;
            }
            frame.drop(1);
        } else {
            Callee callee = follows(call) ? Callees.select(call, frame) : null;
            if (callee != null) {
                enter(callee);
                return;
            }
            executeInSequence(call);
        }
        frame.advance();
    }

    /** A wrapper's calls are followed since, to the user, what it calls is the kernel. */
    private boolean follows(MethodInsnNode call) {
        return depthFollowed < MOST_FOLLOWED && (followed.contains(call) || frame.method().isWrapper());
    }

    private void enter(Callee callee) {
        frame = callee.enter(frame);
        depthFollowed++;
    }

    private void returnToCaller() throws Fault {
        MethodCode callee = frame.method();
        // A constructor gives its object, which only a call through a method reference wants.
        Type type = callee.isConstructor() ? Conversions.OBJECT : callee.returnType();
        Object value = callee.isConstructor() ? frame.referenceIn(0) : frame.pop(type);
        leaveFrame();
        if (frame != null && thrown != null) {
            raise(thrown);
        } else if (frame != null) {
            receive(type, value);
        }
    }

    /** Completes the current frame's call. */
    private void receive(Type type, Object value) throws Fault {
        Type expected = Type.getReturnType(((MethodInsnNode) frame.instruction()).desc);
        frame.push(expected, Conversions.convert(value, type, expected, frame.method().linker()));
        frame.advance();
    }

    private void leaveFrame() {
        List<Object> monitors = frame.monitors();
        if (monitors.size() > (frame.method().isSynchronized() ? 1 : 0)) {
            thrown = traces.replace(new IllegalMonitorStateException(), frame);
        }
        monitors.forEach(holds::exit);
        frame = frame.caller();
        depthFollowed = Math.max(0, depthFollowed - 1);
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

    private void enterMonitor(Object monitor) {
        frame.noteEntered(monitor);
        if (holds.enter(monitor)) {
            runHolding(List.of(monitor), 0);
        }
    }

    private void exitMonitor(Object monitor) throws Fault {
        List<Object> monitors = frame.monitors();
        for (int i = monitors.size() - 1; i >= (frame.method().isSynchronized() ? 1 : 0); i--) {
            if (monitors.get(i) == monitor) {
                holds.exit(monitors.remove(i));
                return;
            }
        }
        throw new Fault(new IllegalMonitorStateException());
    }

    /** Enters the current frame's handler for an exception, or else leaves it {@link #thrown}. */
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
