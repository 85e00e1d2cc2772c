package gpujit.internal.agent;

import gpujit.internal.classes.ClassFiles;
import gpujit.internal.support.Declined;
import gpujit.internal.support.Wrappers;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Keeps one kernel's compilations from running a static initialiser before the program would have. Its class is
 * <em>withheld</em> from the compiler, so an item that does use it deoptimizes, and the JVM initialises it then.
 */
final class Initialisers {
    private static final ThreadLocal<Initialisers> GUARDING = new ThreadLocal<>();

    private final Set<Class<?>> withheld = Collections.newSetFromMap(new WeakHashMap<>());

    /** Since Java 22 there is no other way to ask. */
    private static final class Jvm {
        private static final Object UNSAFE;
        private static final Method IS_PENDING;

        static {
            try {
                Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
                UNSAFE = Internals.unlock(unsafe, unsafe.getMethod("getUnsafe")).invoke(null);
                IS_PENDING = Internals.unlock(unsafe, unsafe.getMethod("shouldBeInitialized", Class.class));
            } catch (ReflectiveOperationException changed) {
                throw new LinkageError("this JDK does not say which classes are initialised", changed);
            }
        }

        static boolean isInitialised(Class<?> type) {
            try {
                return !(Boolean) IS_PENDING.invoke(UNSAFE, type);
            } catch (ReflectiveOperationException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    /** Declines if this thread is guarded, and to initialise the class would run any code. */
    static void check(Class<?> type) throws Declined {
        Initialisers guard = GUARDING.get();
        if (guard != null && !Wrappers.include(type.getName()) && wouldRunCode(type)) {
            synchronized (guard) {
                guard.withheld.add(type);
            }
            throw new Declined(type.getName() + " is not yet initialised");
        }
    }

    /** Guards this thread's compilations until {@link #standDown}. */
    void guard() {
        GUARDING.set(this);
    }

    static void standDown() {
        GUARDING.remove();
    }

    /** Returns the classes that were withheld, and that the program has initialised since. */
    synchronized List<Class<?>> released() {
        List<Class<?>> released = new ArrayList<>();
        for (Class<?> type : withheld) {
            if (Jvm.isInitialised(type)) {
                released.add(type);
            }
        }
        return released;
    }

    private static boolean wouldRunCode(Class<?> start) throws Declined {
        Set<Class<?>> seen = new HashSet<>();
        Deque<Class<?>> waiting = new ArrayDeque<>(List.of(start));
        while (!waiting.isEmpty()) {
            Class<?> type = waiting.pop();
            if (seen.add(type) && !Jvm.isInitialised(type)) {
                if (!ClassFiles.exists(type) || ClassFiles.mentions(type, "<clinit>")) {
                    return true;
                }
                waiting.addAll(List.of(type.getInterfaces()));
                if (type.getSuperclass() != null) {
                    waiting.add(type.getSuperclass());
                }
            }
        }
        return false;
    }
}
