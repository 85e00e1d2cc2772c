package gpujit.internal.resume;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * A frame while it is interpreted: its position, locals and operand stack.
 *
 * <p>The words are the locals and then the stack. Each has a primitive and a reference half, so that nothing is boxed
 * and words move without regard to type. A {@code long} or {@code double} lies whole in the first of its two words.
 */
final class Activation {
    private final MethodCode method;
    private final Activation caller;
    private final long[] primitives;
    private final Object[] references;
    private int top;
    private int position;
    private List<Object> monitors = List.of();

    /** {@code caller} is the next frame out, or null. */
    Activation(MethodCode method, Frame frame, Activation caller) {
        this.method = method;
        this.caller = caller;
        position = method.positionOf(frame.bytecodeIndex());
        int localCount = method.node().maxLocals;
        if (frame.locals().length > localCount || frame.stack().length > method.node().maxStack) {
            throw new IllegalArgumentException("The frame has more words than " + method);
        }
        if (method.isSynchronized() && frame.monitors().isEmpty() && frame.bytecodeIndex() != 0) {
            throw new IllegalArgumentException("The frame lacks the monitor of " + method);
        }
        if (caller != null) {
            caller.requireAtCall();
        }
        primitives = new long[localCount + method.node().maxStack];
        references = new Object[primitives.length];
        fill(0, frame.locals());
        fill(localCount, frame.stack());
        top = localCount + frame.stack().length;
        monitors = frame.monitors().isEmpty() ? List.of() : new ArrayList<>(frame.monitors());
    }

    /** Enters a method. {@code arguments} has an entry for each word. */
    Activation(MethodCode method, Object[] arguments, Activation caller) {
        this.method = method;
        this.caller = caller;
        top = method.node().maxLocals;
        primitives = new long[top + method.node().maxStack];
        references = new Object[primitives.length];
        fill(0, arguments);
    }

    /** An {@code Integer} may stand for an {@code int} or for itself, so both halves are set and the code chooses. */
    private void fill(int first, Object[] values) {
        for (int i = 0; i < values.length; i++) {
            references[first + i] = values[i];
            primitives[first + i] = bitsOf(values[i]);
        }
    }

    private static long bitsOf(Object value) {
        if (value instanceof Integer number) {
            return number;
        }
        if (value instanceof Long number) {
            return number;
        }
        if (value instanceof Float number) {
            return Float.floatToRawIntBits(number);
        }
        return value instanceof Double number ? Double.doubleToRawLongBits(number) : 0;
    }

    MethodCode method() {
        return method;
    }

    Activation caller() {
        return caller;
    }

    int position() {
        return position;
    }

    AbstractInsnNode instruction() {
        return method.instruction(position);
    }

    void requireAtCall() {
        if (!(instruction() instanceof MethodInsnNode)) {
            throw new IllegalArgumentException("The waiting frame in " + method + " is not at a call");
        }
    }

    /** The monitors that this frame has entered and not yet left, in order. */
    List<Object> monitors() {
        return monitors;
    }

    void noteEntered(Object monitor) {
        if (monitors.isEmpty()) {
            monitors = new ArrayList<>();
        }
        monitors.add(monitor);
    }

    /** What the current instruction refers to. */
    Object link() throws Throwable {
        return method.link(position);
    }

    void advance() {
        position++;
    }

    void jump(LabelNode target) {
        position = method.positionOf(target);
    }

    void jump(int target) {
        position = target;
    }

    Object referenceIn(int local) {
        return references[local];
    }

    void load(int local, int words) {
        copy(local, top);
        top += words;
    }

    void store(int local, int words) {
        top -= words;
        copy(top, local);
    }

    void increment(int local, int amount) {
        primitives[local] = (int) primitives[local] + amount;
    }

    void pushInt(int value) {
        primitives[top++] = value;
    }

    void pushLong(long value) {
        primitives[top] = value;
        top += 2;
    }

    void pushFloat(float value) {
        pushInt(Float.floatToRawIntBits(value));
    }

    void pushDouble(double value) {
        pushLong(Double.doubleToRawLongBits(value));
    }

    void pushReference(Object value) {
        references[top++] = value;
    }

    int popInt() {
        return (int) primitives[--top];
    }

    long popLong() {
        top -= 2;
        return primitives[top];
    }

    float popFloat() {
        return Float.intBitsToFloat(popInt());
    }

    double popDouble() {
        return Double.longBitsToDouble(popLong());
    }

    Object popReference() {
        return references[--top];
    }

    /** As {@link #pop(Type[])}, but leaves the stack as it is. */
    Object[] peek(Type[] types) {
        int before = top;
        Object[] values = pop(types);
        top = before;
        return values;
    }

    /** Pops the operands of a call, each boxed as by {@link #pop(Type)}. */
    Object[] pop(Type[] types) {
        Object[] values = new Object[types.length];
        for (int i = values.length - 1; i >= 0; i--) {
            values[i] = pop(types[i]);
        }
        return values;
    }

    /** Pushes a boxed value, in which every type narrower than {@code int} is an {@code Integer}. */
    void push(Type type, Object value) {
        if (type.getSize() > 0) {
            references[top] = value;
            primitives[top] = bitsOf(value);
            top += type.getSize();
        }
    }

    /** Pops a value and boxes it. A narrow type becomes an {@code Integer}, cut down as {@code ireturn} does. */
    Object pop(Type type) {
        return switch (type.getSort()) {
            case Type.VOID -> null;
            case Type.BOOLEAN -> Integer.valueOf(popInt() & 1);
            case Type.BYTE -> Integer.valueOf((byte) popInt());
            case Type.CHAR -> Integer.valueOf((char) popInt());
            case Type.SHORT -> Integer.valueOf((short) popInt());
            case Type.INT -> Integer.valueOf(popInt());
            case Type.LONG -> Long.valueOf(popLong());
            case Type.FLOAT -> Float.valueOf(popFloat());
            case Type.DOUBLE -> Double.valueOf(popDouble());
            default -> popReference();
        };
    }

    void drop(int words) {
        top -= words;
    }

    void clearStack() {
        top = method.node().maxLocals;
    }

    /** Copies the top {@code words} to below the {@code skipped} words under them: every form of {@code dup}. */
    void duplicate(int words, int skipped) {
        int bottom = top - words - skipped;
        for (int word = top - 1; word >= bottom; word--) {
            copy(word, word + words);
        }
        for (int word = 0; word < words; word++) {
            copy(top + word, bottom + word);
        }
        top += words;
    }

    void swap() {
        long primitive = primitives[top - 1];
        Object reference = references[top - 1];
        copy(top - 2, top - 1);
        primitives[top - 2] = primitive;
        references[top - 2] = reference;
    }

    /** Puts an object in place of every copy of what {@code new} pushed for it. */
    void initialize(Object placeholder, Object value) {
        for (int word = 0; word < top; word++) {
            Object held = references[word];
            if (held == placeholder || held instanceof Frame.Uninitialized marker && marker.equals(placeholder)) {
                references[word] = value;
            }
        }
    }

    private void copy(int from, int to) {
        primitives[to] = primitives[from];
        references[to] = references[from];
    }
}
