package gpujit.internal.resume;

import static org.objectweb.asm.Opcodes.*;

import gpujit.internal.resume.Call.Receiver;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Resolves one class's symbolic references with that class's own rights (JVMS 5.4.3). Shared between threads. */
final class Linker {
    /** A loadable constant, and its type on the operand stack. */
    record Constant(Type type, Object value) {
    }

    /** In the order of {@code newarray}'s operand, from {@code T_BOOLEAN}. */
    private static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class, char.class, float.class, double.class, byte.class, short.class, int.class, long.class);

    private final Class<?> owner;
    private final Map<String, Class<?>> classes = new ConcurrentHashMap<>();
    private final Map<ConstantDynamic, Constant> dynamicConstants = new ConcurrentHashMap<>();

    Linker(Class<?> owner) {
        this.owner = owner;
    }

    Class<?> owner() {
        return owner;
    }

    /**
     * Returns a {@link Call} for an invocation or a field access, a {@link Constant} for {@code ldc}, the class of the
     * innermost elements created for a new array, and otherwise the class that the instruction names.
     */
    Object link(AbstractInsnNode instruction) throws Throwable {
        return switch (instruction.getOpcode()) {
            case LDC -> linkConstant(((LdcInsnNode) instruction).cst);
            case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> linkField((FieldInsnNode) instruction);
            case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE ->
                linkMethod((MethodInsnNode) instruction);
            case INVOKEDYNAMIC -> linkCallSite((InvokeDynamicInsnNode) instruction);
            case NEW -> initializeForNew(resolveClass(((TypeInsnNode) instruction).desc));
            case NEWARRAY -> PRIMITIVES.get(((IntInsnNode) instruction).operand - T_BOOLEAN);
            case MULTIANEWARRAY -> {
                MultiANewArrayInsnNode array = (MultiANewArrayInsnNode) instruction;
                yield fieldType(array.desc.substring(array.dims));
            }
            default -> resolveClass(((TypeInsnNode) instruction).desc);
        };
    }

    Class<?> resolveClass(String internalName) {
        Class<?> type = classes.get(internalName);
        if (type == null) {
            try {
                type = Class.forName(internalName.replace('/', '.'), false, owner.getClassLoader());
            } catch (ClassNotFoundException e) {
                throw withCause(new NoClassDefFoundError(internalName), e);
            }
            classes.put(internalName, type);
        }
        return type;
    }

    private Class<?> initializeForNew(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new InstantiationError(type.getName());
        }
        try {
            return Privileges.lookupIn(owner).ensureInitialized(type);
        } catch (IllegalAccessException e) {
            throw linkageError(e);
        }
    }

    private Call linkField(FieldInsnNode field) {
        int kind = switch (field.getOpcode()) {
            case GETSTATIC -> H_GETSTATIC;
            case PUTSTATIC -> H_PUTSTATIC;
            case GETFIELD -> H_GETFIELD;
            default -> H_PUTFIELD;
        };
        MethodHandle access = kind == H_PUTFIELD && field.owner.equals(Type.getInternalName(owner))
                ? finalSetter(field) : null;
        if (access == null) {
            access = resolveHandle(new Handle(kind, field.owner, field.name, field.desc, false));
        }
        return new Call(access, kind == H_GETFIELD || kind == H_PUTFIELD ? Receiver.OBJECT : Receiver.NONE);
    }

    /** A constructor sets its class's final fields, which no lookup may. Returns null for any other field. */
    private MethodHandle finalSetter(FieldInsnNode name) {
        for (Field field : owner.getDeclaredFields()) {
            if (field.getName().equals(name.name) && Type.getDescriptor(field.getType()).equals(name.desc)
                    && Modifier.isFinal(field.getModifiers())) {
                try {
                    field.setAccessible(true);
                    return Privileges.lookupIn(owner).unreflectSetter(field);
                } catch (IllegalAccessException e) {
                    throw linkageError(e);
                }
            }
        }
        return null;
    }

    private Call linkMethod(MethodInsnNode method) {
        int kind = switch (method.getOpcode()) {
            case INVOKESTATIC -> H_INVOKESTATIC;
            case INVOKEVIRTUAL -> H_INVOKEVIRTUAL;
            case INVOKEINTERFACE -> H_INVOKEINTERFACE;
            default -> method.name.equals("<init>") ? H_NEWINVOKESPECIAL : H_INVOKESPECIAL;
        };
        Receiver receiver = switch (kind) {
            case H_INVOKESTATIC -> Receiver.NONE;
            case H_NEWINVOKESPECIAL -> Receiver.UNINITIALIZED;
            default -> Receiver.OBJECT;
        };
        return new Call(resolveHandle(new Handle(kind, method.owner, method.name, method.desc, method.itf)), receiver);
    }

    private Call linkCallSite(InvokeDynamicInsnNode instruction) throws Throwable {
        MethodType type = methodType(instruction.desc);
        Object result = bootstrap(instruction.bsm, instruction.name, type, instruction.bsmArgs);
        if (result instanceof CallSite site && site.type().equals(type)) {
            return new Call(site.dynamicInvoker(), Receiver.NONE);
        }
        throw new BootstrapMethodError(instruction.bsm.getName() + " gave no call site of type " + type);
    }

    private Constant linkConstant(Object symbol) throws Throwable {
        if (symbol instanceof ConstantDynamic dynamic) {
            Constant constant = resolveDynamic(dynamic);
            if (constant.type().getSort() >= Type.INT) {
                return constant;
            }
            // Boolean, Character, Byte and Short all become the int that the operand stack holds.
            MethodHandle narrow = MethodHandles.constant(fieldType(dynamic.getDescriptor()), constant.value());
            int value = (int) MethodHandles.explicitCastArguments(narrow, MethodType.methodType(int.class)).invoke();
            return new Constant(Type.INT_TYPE, value);
        }
        Object value = resolveConstant(symbol);
        return new Constant(Type.getType(MethodType.methodType(value.getClass()).unwrap().returnType()), value);
    }

    private Object resolveConstant(Object symbol) throws Throwable {
        if (symbol instanceof String text) {
            return text.intern();
        }
        if (symbol instanceof Type type) {
            String descriptor = type.getDescriptor();
            return type.getSort() == Type.METHOD ? methodType(descriptor) : fieldType(descriptor);
        }
        if (symbol instanceof Handle handle) {
            return resolveHandle(handle);
        }
        return symbol instanceof ConstantDynamic dynamic ? resolveDynamic(dynamic).value() : symbol;
    }

    private Constant resolveDynamic(ConstantDynamic symbol) throws Throwable {
        if (!dynamicConstants.containsKey(symbol)) {
            Object[] arguments = IntStream.range(0, symbol.getBootstrapMethodArgumentCount())
                    .mapToObj(symbol::getBootstrapMethodArgument)
                    .toArray();
            Class<?> type = fieldType(symbol.getDescriptor());
            Object result = bootstrap(symbol.getBootstrapMethod(), symbol.getName(), type, arguments);
            Object converted = MethodHandles.identity(type).invoke(result);
            dynamicConstants.putIfAbsent(symbol, new Constant(Type.getType(type), converted));
        }
        return dynamicConstants.get(symbol);
    }

    private Object bootstrap(Handle method, String name, Object type, Object[] symbols) throws Throwable {
        MethodHandle bootstrap = resolveHandle(method);
        List<Object> arguments = new ArrayList<>(List.of(Privileges.lookupIn(owner), name, type));
        for (Object symbol : symbols) {
            arguments.add(resolveConstant(symbol));
        }
        try {
            return bootstrap.invokeWithArguments(arguments);
        } catch (Exception e) {
            throw new BootstrapMethodError("bootstrap method initialization exception", e);
        }
    }

    private MethodHandle resolveHandle(Handle member) {
        try {
            return find(member);
        } catch (ReflectiveOperationException e) {
            throw linkageError(e);
        }
    }

    private MethodHandle find(Handle member) throws ReflectiveOperationException {
        Lookup lookup = Privileges.lookupIn(owner);
        Class<?> holder = resolveClass(member.getOwner());
        String name = member.getName();
        String descriptor = member.getDesc();
        return switch (member.getTag()) {
            case H_GETFIELD -> lookup.findGetter(holder, name, fieldType(descriptor));
            case H_PUTFIELD -> lookup.findSetter(holder, name, fieldType(descriptor));
            case H_GETSTATIC -> lookup.findStaticGetter(holder, name, fieldType(descriptor));
            case H_PUTSTATIC -> lookup.findStaticSetter(holder, name, fieldType(descriptor));
            case H_NEWINVOKESPECIAL -> lookup.findConstructor(holder, methodType(descriptor));
            case H_INVOKESPECIAL -> lookup.findSpecial(holder, name, methodType(descriptor), owner);
            default -> Privileges.findMethod(
                    lookup, holder, name, methodType(descriptor), member.getTag() == H_INVOKESTATIC);
        };
    }

    MethodType methodType(String descriptor) {
        try {
            return MethodType.fromMethodDescriptorString(descriptor, owner.getClassLoader());
        } catch (TypeNotPresentException e) {
            throw withCause(new NoClassDefFoundError(e.typeName().replace('.', '/')), e.getCause());
        }
    }

    Class<?> fieldType(String descriptor) {
        return methodType("()" + descriptor).returnType();
    }

    /** A lookup wraps the JVM's own error, when the JVM was what refused. */
    private static LinkageError linkageError(ReflectiveOperationException failure) {
        if (failure.getCause() instanceof LinkageError error) {
            return error;
        }
        if (failure instanceof NoSuchMethodException) {
            return withCause(new NoSuchMethodError(failure.getMessage()), failure);
        }
        if (failure instanceof NoSuchFieldException) {
            return withCause(new NoSuchFieldError(failure.getMessage()), failure);
        }
        return withCause(new IllegalAccessError(failure.getMessage()), failure);
    }

    private static LinkageError withCause(LinkageError error, Throwable cause) {
        error.initCause(cause);
        return error;
    }
}
