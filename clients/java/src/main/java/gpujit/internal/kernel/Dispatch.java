package gpujit.internal.kernel;

import gpujit.internal.support.Declined;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.objectweb.asm.Type;

/** Selects the method that a virtual or interface call would run, by section 5.4.6 of the JVM specification. */
public final class Dispatch {
    private Dispatch() {
    }

    /** Returns what a call of the method that {@code declarer} declares runs on an instance of {@code receiver}. */
    public static Method select(Class<?> receiver, Class<?> declarer, String name, String descriptor) throws Declined {
        try {
            Method resolved = declared(declarer, name, descriptor);
            Method selected = resolved == null || Modifier.isPrivate(resolved.getModifiers())
                    ? resolved : lowestOverride(receiver, resolved);
            if (selected != null && selected.getDeclaringClass().isInterface() && isOverridable(selected)) {
                selected = soleDefault(receiver, name, descriptor);
            }
            if (selected == null || (selected.getModifiers() & (Modifier.ABSTRACT | Modifier.NATIVE)) != 0) {
                throw new Declined(receiver.getName() + " has no bytecode for " + name + descriptor);
            }
            return selected;
        } catch (LinkageError unreadable) {
            throw new Declined("the methods of " + receiver.getName() + " could not be listed: " + unreadable);
        }
    }

    /** Goes downwards, because a method overrides whatever the methods that it overrides do. */
    private static Method lowestOverride(Class<?> receiver, Method resolved) {
        Deque<Class<?>> subclasses = new ArrayDeque<>();
        for (Class<?> type = receiver; type != null && type != resolved.getDeclaringClass();
                type = type.getSuperclass()) {
            subclasses.push(type);
        }
        List<Method> overriders = new ArrayList<>(List.of(resolved));
        for (Class<?> type : subclasses) {
            Method method = declared(type, resolved.getName(), Type.getMethodDescriptor(resolved));
            if (method != null && isOverridable(method) && overriders.stream().anyMatch(m -> isVisibleIn(m, type))) {
                overriders.add(method);
            }
        }
        return overriders.get(overriders.size() - 1);
    }

    /** {@link Class#getMethods} has left out all but the most specific. */
    private static Method soleDefault(Class<?> receiver, String name, String descriptor) {
        List<Method> defaults = Arrays.stream(receiver.getMethods())
                .filter(method -> method.isDefault() && matches(method, name, descriptor)).toList();
        return defaults.size() == 1 ? defaults.get(0) : null;
    }

    private static boolean isOverridable(Method method) {
        return (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0;
    }

    private static boolean isVisibleIn(Method method, Class<?> subclass) {
        Class<?> declarer = method.getDeclaringClass();
        return (method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
                || declarer.getClassLoader() == subclass.getClassLoader()
                && declarer.getPackageName().equals(subclass.getPackageName());
    }

    private static Method declared(Class<?> type, String name, String descriptor) {
        return Arrays.stream(type.getDeclaredMethods()).filter(method -> matches(method, name, descriptor))
                .findFirst().orElse(null);
    }

    private static boolean matches(Method method, String name, String descriptor) {
        return method.getName().equals(name) && Type.getMethodDescriptor(method).equals(descriptor);
    }
}
