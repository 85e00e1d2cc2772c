package gpujit.internal.resume;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.objectweb.asm.Type;

/** A linked invocation or field access: it pops its operands, runs a method handle and pushes the result. */
final class Call {
    /** What lies under the arguments on the operand stack. */
    enum Receiver {
        NONE,
        /** An object, which is the handle's first parameter. */
        OBJECT,
        /** What {@code new} pushed, to be replaced by the handle's result. */
        UNINITIALIZED
    }

    private final Receiver receiver;
    private final Type[] parameters;
    private final Type result;
    private final MethodHandle spreader;

    Call(MethodHandle target, Receiver receiver) {
        this.receiver = receiver;
        MethodType onStack = stackTypes(target.type());
        parameters = Type.getArgumentTypes(onStack.descriptorString());
        result = Type.getType(onStack.returnType());
        spreader = MethodHandles.explicitCastArguments(target.asFixedArity(), onStack)
                .asType(onStack.generic())
                .asSpreader(Object[].class, parameters.length);
    }

    private static MethodType stackTypes(MethodType type) {
        return MethodType.methodType(
                stackType(type.returnType()), type.parameterList().stream().<Class<?>>map(Call::stackType).toList());
    }

    private static Class<?> stackType(Class<?> type) {
        if (type == boolean.class || type == byte.class || type == char.class || type == short.class) {
            return int.class;
        }
        return type.isPrimitive() ? type : Object.class;
    }

    /** Calls with arguments that are words as in a frame, or primitives in their own boxes. */
    Object invoke(Object[] arguments) throws Throwable {
        Object[] words = arguments.clone();
        for (int i = 0; i < Math.min(words.length, parameters.length); i++) {
            if (parameters[i].getSort() == Type.INT && words[i] instanceof Boolean flag) {
                words[i] = flag ? 1 : 0;
            }
        }
        return spreader.invokeExact(words);
    }

    void execute(Activation frame, StackTraces traces) throws Throwable {
        Object[] arguments = frame.pop(parameters);
        if (receiver == Receiver.OBJECT) {
            Fault.requireNonNull(arguments[0], frame);
        }
        Object value = spreader.invokeExact(arguments);
        if (receiver == Receiver.UNINITIALIZED) {
            frame.initialize(frame.popReference(), value);
        } else {
            frame.push(result, value);
        }
        // An exception's trace names where it was made, which need not be where it is thrown.
        if (value instanceof Throwable exception) {
            if (receiver == Receiver.UNINITIALIZED && exception.getClass().getModule() == Object.class.getModule()) {
                // Unlike a user's, these constructors do nothing unusual to the trace, so it need not be read.
                traces.replace(exception, frame);
            } else {
                traces.repair(exception, frame);
            }
        }
    }
}
