package gpujit.internal.agent;

import java.io.IOException;
import java.io.InputStream;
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

    /** Returns a field of a class of {@code java.base}, ready for use. */
    static Field field(Class<?> owner, String name) throws ReflectiveOperationException {
        return unlock(owner, owner.getDeclaredField(name));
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

    @SuppressWarnings("unchecked")
    private static Consumer<AccessibleObject> makeKey() throws ReflectiveOperationException {
        try {
            return (Consumer<AccessibleObject>) new KeyLoader().defineKey().getConstructor().newInstance();
        } catch (IOException unreadable) {
            throw new ClassNotFoundException("gpujit.jar cannot be read", unreadable);
        }
    }
}
