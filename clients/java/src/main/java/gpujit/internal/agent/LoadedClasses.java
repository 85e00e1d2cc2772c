package gpujit.internal.agent;

import gpujit.internal.classes.ClassFiles;
import gpujit.internal.classes.Witness;
import gpujit.internal.support.Declined;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * The application's classes as the JVM has them: after any other agent's changes, and without ours.
 *
 * <p>To retransform a class shows us its bytes. But to succeed would throw away its compiled code and link its lambdas
 * anew. So we hand back a copy with other modifiers, which the JVM must refuse.
 */
final class LoadedClasses extends Witness {
    private static final Map<Class<?>, byte[]> SEEN = Collections.synchronizedMap(new WeakHashMap<>());
    private static final ThreadLocal<Class<?>> WANTED = new ThreadLocal<>();
    private static volatile String outdated;

    /** Returns whether a class is neither the JDK's nor the inside of gpujit. */
    static boolean isApplications(Module module, ClassLoader loader, String name) {
        // The JDK's tools, and its proxies, belong to the application's loaders.
        return loader != null && loader != ClassLoader.getPlatformClassLoader() && !name.startsWith("gpujit.internal.")
                && !(module.isNamed() && module.getName().startsWith("jdk."));
    }

    /** Takes the bytes of a class that is being redefined. Returns null, unless this is our doing and must fail. */
    static byte[] noteRedefinition(Class<?> type, byte[] bytes) {
        if (WANTED.get() != type) {
            if (SEEN.remove(type) != null) {
                outdated = type.getName();
            }
            return null;
        }
        SEEN.put(type, bytes);
        byte[] spoilt = bytes.clone();
        spoilt[new ClassReader(bytes).header + 1] ^= Opcodes.ACC_PUBLIC;
        return spoilt;
    }

    /** Declines once any compiled code may be of a class that a debugger or another agent has since changed. */
    static void requireCurrent() throws Declined {
        if (outdated != null) {
            throw new Declined(outdated + " was redefined after it had been compiled");
        }
    }

    @Override
    protected boolean hasBytes(Class<?> type) {
        return isApplications(type) && !Proxy.isProxyClass(type) && Agent.instrumentation().isModifiableClass(type);
    }

    @Override
    protected byte[] loadedBytes(Class<?> type) throws Declined {
        Throwable refusal = SEEN.containsKey(type) ? null : retransform(type);
        byte[] bytes = SEEN.get(type);
        if (bytes == null) {
            throw new Declined("the JVM did not show the bytes of " + type.getName() + ": " + refusal);
        }
        return bytes;
    }

    @Override
    protected void open(Class<?> type) {
        Module ours = ClassFiles.class.getModule();
        if (!type.getModule().isOpen(type.getPackageName(), ours) && isApplications(type) && !type.isArray()) {
            Agent.instrumentation().redefineModule(type.getModule(), Set.of(), Map.of(),
                    Map.of(type.getPackageName(), Set.of(ours)), Set.of(), Map.of());
        }
    }

    @Override
    protected SerializedLambda reveal(Object lambda) {
        return Lambdas.reveal(lambda);
    }

    @Override
    protected void checkInitialising(Class<?> type) throws Declined {
        Initialisers.check(type);
    }

    private static boolean isApplications(Class<?> type) {
        return isApplications(type.getModule(), type.getClassLoader(), type.getName());
    }

    /** Returns the JVM's refusal. */
    private static Throwable retransform(Class<?> type) {
        WANTED.set(type);
        try {
            Agent.instrumentation().retransformClasses(type);
            return null;
        } catch (UnsupportedOperationException | UnmodifiableClassException | LinkageError | InternalError refusal) {
            return refusal;
        } finally {
            WANTED.remove();
        }
    }
}
