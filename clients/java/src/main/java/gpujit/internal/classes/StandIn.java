package gpujit.internal.classes;

import static org.objectweb.asm.Opcodes.*;

import gpujit.internal.support.Declined;
import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;

/**
 * Writes a class file for a class that has none, or that is closed to us. It has the class's place in the hierarchy, no
 * fields, and native methods. So the device can pass its objects around and test their types, and any call deoptimizes.
 * A known lambda's also has the {@code invokedynamic} that would make it, which gives the compiler its code.
 */
final class StandIn {
    private static final int CLASS_FLAGS = ACC_FINAL | ACC_INTERFACE | ACC_ABSTRACT;
    private static final int METHOD_FLAGS = ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE | ACC_STATIC | ACC_FINAL
            | ACC_ABSTRACT;
    private static final Handle METAFACTORY = new Handle(H_INVOKESTATIC, Type.getInternalName(LambdaMetafactory.class),
            "altMetafactory", MethodType.methodType(CallSite.class, MethodHandles.Lookup.class, String.class,
                    MethodType.class, Object[].class).descriptorString(), false);

    private final Class<?> type;
    private final Function<Class<?>, String> names;
    private final ClassWriter writer = new ClassWriter(0);

    StandIn(Class<?> type, Function<Class<?>, String> names) {
        this.type = type;
        this.names = names;
    }

    byte[] classFile() throws Declined {
        Class<?> superclass = type.isInterface() ? Object.class : type.getSuperclass();
        writer.visit(V17, ACC_PUBLIC | type.getModifiers() & CLASS_FLAGS, names.apply(type), null,
                ClassFiles.internalName(superclass),
                Arrays.stream(type.getInterfaces()).map(ClassFiles::internalName).toArray(String[]::new));
        for (Method method : methods()) {
            int flags = method.getModifiers() & METHOD_FLAGS;
            writer.visitMethod((flags & ACC_ABSTRACT) == 0 ? flags | ACC_NATIVE : flags, method.getName(),
                    Type.getMethodDescriptor(method), null, null);
        }
        LambdaRecipe recipe = LambdaRecipe.of(type);
        if (recipe != null) {
            addCallSite(recipe);
        }
        return writer.toByteArray();
    }

    private void addCallSite(LambdaRecipe recipe) throws Declined {
        List<Type> markers = Arrays.stream(type.getInterfaces()).map(Type::getType)
                .filter(marker -> !marker.getInternalName().equals(recipe.interfaceName())).toList();
        List<Type> bridges = methods().stream().filter(method -> method.getName().equals(recipe.methodName()))
                .map(Type::getType).filter(bridge -> !bridge.getDescriptor().equals(recipe.erased())).toList();
        List<Object> arguments = new ArrayList<>(List.of(Type.getType(recipe.erased()), recipe.body(),
                Type.getType(recipe.instantiated()), LambdaMetafactory.FLAG_MARKERS | LambdaMetafactory.FLAG_BRIDGES));
        for (List<Type> counted : List.of(markers, bridges)) {
            arguments.add(counted.size());
            arguments.addAll(counted);
        }
        String descriptor = Type.getMethodDescriptor(Type.getObjectType(recipe.interfaceName()), capturedTypes());
        writer.newInvokeDynamic(recipe.methodName(), descriptor, METAFACTORY, arguments.toArray());
    }

    private Type[] capturedTypes() {
        return Arrays.stream(type.getDeclaredFields()).filter(field -> field.getName().startsWith("arg$"))
                .sorted(Comparator.comparingInt(field -> Integer.parseInt(field.getName().substring("arg$".length()))))
                .map(Field::getType).map(Type::getType).toArray(Type[]::new);
    }

    /** Reflection's order varies, and the code cache goes by the file's digest. */
    private List<Method> methods() throws Declined {
        try {
            return Arrays.stream(type.getDeclaredMethods())
                    .sorted(Comparator.comparing(method -> method.getName() + Type.getMethodDescriptor(method)))
                    .toList();
        } catch (LinkageError unreadable) {
            throw new Declined("the methods of " + type.getName() + " could not be listed: " + unreadable);
        }
    }
}
