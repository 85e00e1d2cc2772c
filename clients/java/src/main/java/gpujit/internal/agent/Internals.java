package gpujit.internal.agent;

import gpujit.internal.support.Unchecked;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Reaches into {@code java.base}. Opening its packages to gpujit's module would open them to the whole class path, and
 * some libraries behave otherwise when they can get in. So they are opened to a class loader with one class.
 */
final class Internals {
    private static Consumer<AccessibleObject> key;

    /** The one class. */
    public static final class Key implements Consumer<AccessibleObject> {
        @Override
        public void accept(AccessibleObject member) {
            member.setAccessible(true);
        }
    }

    private static final class KeyLoader extends ClassLoader {
        KeyLoader() {
            super("gpujit-key", null);
        }

        Class<?> defineKey() throws IOException {
            try (InputStream file = Internals.class.getResourceAsStream("Internals$Key.class")) {
                byte[] bytes = file.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            }
        }
    }

    private Internals() {
    }

    /** Returns what reads a field of a class of {@code java.base}. If it is a constant, the JIT makes it one load. */
    static MethodHandle getter(Class<?> owner, String name) throws ReflectiveOperationException {
        return MethodHandles.lookup().unreflectGetter(unlock(owner, owner.getDeclaredField(name)))
                .asType(MethodType.genericMethodType(1));
    }

    /** Makes a member of a class of {@code java.base} accessible, and returns it. */
    static synchronized <T extends AccessibleObject> T unlock(Class<?> owner, T member)
            throws ReflectiveOperationException {
        if (key == null) {
            key = makeKey();
        }
        Agent.instrumentation().redefineModule(owner.getModule(), Set.of(), Map.of(),
                Map.of(owner.getPackageName(), Set.of(key.getClass().getModule())), Set.of(), Map.of());
        key.accept(member);
        return member;
    }

    /** Reads a field that is accessible. */
    static Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException locked) {
            throw new AssertionError(locked);
        }
    }

    /** Takes a {@link #getter}. */
    static Object read(MethodHandle getter, Object owner) {
        try {
            return (Object) getter.invokeExact(owner);
        } catch (Throwable thrown) {
            throw Unchecked.rethrow(thrown);
        }
    }

    @SuppressWarnings("unchecked")
    private static Consumer<AccessibleObject> makeKey() throws ReflectiveOperationException {
        try {
            return (Consumer<AccessibleObject>) new KeyLoader().defineKey().getConstructor().newInstance();
        } catch (IOException unreadable) {
            throw new ClassNotFoundException("gpujit.jar cannot be read", unreadable);
        }
    }
}
