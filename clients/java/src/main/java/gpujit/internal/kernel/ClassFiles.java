package gpujit.internal.kernel;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicReference;

/** Finds the classes that a kernel reaches, and their bytes. */
public final class ClassFiles {
    private static final String FAILED_EARLIER = "Could not initialize class ";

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
    public static Throwable owedInPlaceOf(Throwable thrown, ClassLoader loader) {
        if (thrown instanceof NoClassDefFoundError && String.valueOf(thrown.getMessage()).startsWith(FAILED_EARLIER)) {
            Class<?> type = load(thrown.getMessage().substring(FAILED_EARLIER.length()), loader);
            Error owed = type == null ? null : OWED_ERRORS.get(type).getAndSet(null);
            if (owed instanceof ExceptionInInitializerError) {
                // Its trace is of the use, which was ours. Any other error's is of the initialiser.
                owed.setStackTrace(thrown.getStackTrace());
            }
            return owed == null ? thrown : owed;
        }
        return thrown;
    }

    static String internalName(Class<?> type) {
        return type.getName().replace('.', '/');
    }

    /** Returns a class by its internal or binary name, uninitialised, or null. */
    static Class<?> load(String name, ClassLoader loader) {
        try {
            return Class.forName(name.replace('/', '.'), false, loader);
        } catch (ClassNotFoundException | LinkageError absent) {
            return null;
        }
    }

    /** Returns whether the JVM could resume a frame in this class, which needs access to its private members. */
    static boolean isOpen(Class<?> type) {
        return type.getModule().isOpen(type.getPackageName(), ClassFiles.class.getModule());
    }

    static boolean isPartOfJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    static boolean exists(Class<?> type) {
        return type.getResource(resourceName(type)) != null;
    }

    /** Initialises a class, as the device's code cannot, and returns its class file. */
    static byte[] initialiseAndRead(Class<?> type) throws Declined {
        try {
            Class.forName(type.getName(), true, type.getClassLoader());
        } catch (ClassNotFoundException | Error failure) {
            if (failure instanceof Error error && !String.valueOf(error.getMessage()).startsWith(FAILED_EARLIER)) {
                OWED_ERRORS.get(type).set(error);
            }
            throw new Declined(type.getName() + " could not be initialised: " + failure);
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
