package gpujit.internal.classes;

import gpujit.internal.support.Declined;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** Finds the classes that a kernel reaches, and their bytes. */
public final class ClassFiles {
    private static final String FAILED_EARLIER = "Could not initialize class ";
    /** The compiler knows these to be closed: it uses no private field of theirs, and no record stops in them. */
    private static final List<String> JDK_PACKAGES = List.of("java.", "jdk.", "sun.");

    /** The JVM gives a failed initialiser's error to its first user alone, and that was us. It is owed to an item. */
    private static final ClassValue<AtomicReference<Error>> OWED_ERRORS = new ClassValue<>() {
        @Override
        protected AtomicReference<Error> computeValue(Class<?> type) {
            return new AtomicReference<>();
        }
    };

    private ClassFiles() {
    }

    /** Returns what an item would have thrown in place of {@code thrown}, had no class been initialised early. */
    public static Throwable owedInPlaceOf(Throwable thrown, Function<String, Class<?>> finder) {
        if (thrown instanceof NoClassDefFoundError && String.valueOf(thrown.getMessage()).startsWith(FAILED_EARLIER)) {
            Class<?> type = finder.apply(thrown.getMessage().substring(FAILED_EARLIER.length()).replace('.', '/'));
            Error owed = type == null ? null : OWED_ERRORS.get(type).getAndSet(null);
            if (owed instanceof ExceptionInInitializerError) {
                // Its trace is of the use, which was ours. Any other error's is of the initialiser.
                owed.setStackTrace(thrown.getStackTrace());
            }
            return owed == null ? thrown : owed;
        }
        return thrown;
    }

    /** Returns a class's name in a class file's form, which for an array is its descriptor. */
    public static String internalName(Class<?> type) {
        return type.getName().replace('.', '/');
    }

    /** Returns a class by its internal or binary name, uninitialised, or null. */
    public static Class<?> load(String name, ClassLoader loader) {
        try {
            return Class.forName(name.replace('/', '.'), false, loader);
        } catch (ClassNotFoundException | LinkageError absent) {
            return null;
        }
    }

    /** Returns whether the JVM could resume a frame in this class, which needs access to its private members. */
    public static boolean isOpen(Class<?> type) {
        Witness.current().open(type);
        return type.getModule().isOpen(type.getPackageName(), ClassFiles.class.getModule());
    }

    /** Returns whether a class has a class file. */
    public static boolean exists(Class<?> type) {
        return !type.isHidden() && (Witness.current().hasBytes(type) || type.getResource(resourceName(type)) != null);
    }

    /** Returns whether the compiler may be given a class's own file. If not, it gets a stand-in. */
    static boolean isUsable(Class<?> type) {
        boolean knownClosed = false;
        for (String prefix : JDK_PACKAGES) {
            knownClosed |= isPartOfJdk(type) && type.getName().startsWith(prefix);
        }
        return (knownClosed || isOpen(type)) && exists(type);
    }

    static boolean isPartOfJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    /** Returns whether a class's constant pool has this name, alone or in a descriptor. */
    public static boolean mentions(Class<?> type, String name) throws Declined {
        if (!exists(type)) {
            return false;
        }
        String pool = new String(read(type), StandardCharsets.ISO_8859_1);
        String text = new String(name.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
        return pool.contains((char) (text.length() & 0xff) + text) || pool.contains("L" + text + ";");
    }

    /** Initialises a class, as the device's code cannot. A hidden one is known to us only by its instances. */
    static void initialise(Class<?> type) throws Declined {
        Witness.current().checkInitialising(type);
        try {
            if (!type.isHidden()) {
                Class.forName(type.getName(), true, type.getClassLoader());
            }
        } catch (ClassNotFoundException | Error failure) {
            if (failure instanceof Error error && !String.valueOf(error.getMessage()).startsWith(FAILED_EARLIER)) {
                OWED_ERRORS.get(type).set(error);
            }
            throw new Declined(type.getName() + " could not be initialised: " + failure);
        }
    }

    /** Returns a class's bytes, which must not be changed. */
    public static byte[] read(Class<?> type) throws Declined {
        if (Witness.current().hasBytes(type)) {
            return Witness.current().loadedBytes(type);
        }
        try (InputStream bytes = type.getResourceAsStream(resourceName(type))) {
            if (bytes == null) {
                throw new Declined(type.getName() + " has no class file");
            }
            return bytes.readAllBytes();
        } catch (IOException failure) {
            throw new Declined("the class file of " + type.getName() + " could not be read: " + failure);
        }
    }

    private static String resourceName(Class<?> type) {
        return "/" + internalName(type) + ".class";
    }
}
