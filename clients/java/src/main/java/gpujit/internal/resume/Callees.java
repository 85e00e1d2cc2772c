package gpujit.internal.resume;

import gpujit.internal.kernel.Dispatch;
import gpujit.internal.support.Declined;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Finds the method that a call would run, so that the interpreter can run it in place of the JVM. Wherever that is not
 * plain, the answer is null, and the JVM makes the call.
 */
final class Callees {
    private record Name(Class<?> owner, String name, String descriptor, boolean isVirtual) {
    }

    /** By the receiver's class, or by the named one if the call is not virtual. */
    private static final ClassValue<Map<Name, Optional<MethodCode>>> SELECTED = new ClassValue<>() {
        @Override
        protected Map<Name, Optional<MethodCode>> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private Callees() {
    }

    /** Leaves the frame as it is. */
    static Callee select(MethodInsnNode call, Activation frame) {
        Class<?> owner = frame.method().linker().resolveClass(call.owner);
        Object[] operands = operands(call, frame);
        return switch (call.getOpcode()) {
            case Opcodes.INVOKEVIRTUAL, Opcodes.INVOKEINTERFACE -> selectVirtual(owner, call.name, call.desc, operands);
            default -> selectMethod(owner, call.name, call.desc, false, operands);
        };
    }

    /** Looks through a receiver that is a serializable lambda, to its body. */
    static Callee selectVirtual(Class<?> owner, String name, String descriptor, Object[] operands) {
        LambdaBody lambda = LambdaBody.of(operands[0]);
        return lambda != null && lambda.isCalledBy(name, descriptor)
                ? lambda.select(operands) : selectMethod(owner, name, descriptor, true, operands);
    }

    static Callee selectMethod(Class<?> owner, String name, String descriptor, boolean isVirtual, Object[] operands) {
        if (isVirtual && operands[0] == null) {
            return null;
        }
        Class<?> receiver = isVirtual ? operands[0].getClass() : owner;
        Map<Name, Optional<MethodCode>> selected = SELECTED.get(receiver);
        Name key = new Name(owner, name, descriptor, isVirtual);
        if (!selected.containsKey(key)) {
            // This may initialise a class, which must not happen under the map's lock.
            selected.put(key, Optional.ofNullable(find(receiver, key)));
        }
        return selected.get(key).filter(method -> method.isStatic() || operands[0] != null)
                .map(method -> new Callee(method, operands)).orElse(null);
    }

    /** Returns a call's receiver, if it has one, and its arguments, and leaves them on the stack. */
    static Object[] operands(MethodInsnNode call, Activation frame) {
        return frame.peek(MethodCode.operandTypes(call.desc, call.getOpcode() == Opcodes.INVOKESTATIC));
    }

    private static MethodCode find(Class<?> receiver, Name name) {
        try {
            Class<?> declarer = declarer(name);
            if (declarer != null && name.isVirtual()) {
                declarer = Dispatch.select(receiver, declarer, name.name(), name.descriptor()).getDeclaringClass();
            }
            if (declarer == null || !ClassCode.isInterpretable(declarer)) {
                return null;
            }
            MethodCode method = ClassCode.of(declarer).method(name.name(), name.descriptor());
            if (method.isStatic()) {
                Privileges.lookupIn(declarer).ensureInitialized(declarer);
            }
            return method.length() == 0 ? null : method;
        } catch (Declined | IllegalAccessException | NoClassDefFoundError unclear) {
            return null;
        }
    }

    /** Returns null for a constructor. */
    private static Class<?> declarer(Name name) {
        for (Class<?> type = name.owner(); type != null; type = type.getSuperclass()) {
            if (declarerAmong(type.getDeclaredMethods(), name) != null) {
                return type;
            }
        }
        return name.isVirtual() ? declarerAmong(name.owner().getMethods(), name) : null;
    }

    private static Class<?> declarerAmong(Method[] methods, Name name) {
        return Arrays.stream(methods)
                .filter(method -> method.getName().equals(name.name())
                        && Type.getMethodDescriptor(method).equals(name.descriptor()))
                .findFirst().map(Method::getDeclaringClass).orElse(null);
    }
}
