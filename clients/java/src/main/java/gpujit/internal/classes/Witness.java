package gpujit.internal.classes;

import gpujit.internal.support.Declined;
import java.lang.invoke.SerializedLambda;

/** What only an agent can see of the JVM's classes. This one stands in where there is none, and has seen nothing. */
public class Witness {
    private static volatile Witness current = new Witness();

    /** For the agent's subclass. */
    protected Witness() {
    }

    /** Replaces the witness, before the application starts. */
    public static void install(Witness witness) {
        current = witness;
    }

    static Witness current() {
        return current;
    }

    /** Returns whether {@link #loadedBytes} serves this class. If not, its class file must. */
    protected boolean hasBytes(Class<?> type) {
        return false;
    }

    /** Returns the bytes that the JVM runs for a class. */
    protected byte[] loadedBytes(Class<?> type) throws Declined {
        throw new UnsupportedOperationException();
    }

    /** Opens a class's package to gpujit, if it can. */
    protected void open(Class<?> type) {
    }

    /** Takes apart a lambda that is not serializable, or returns null. */
    protected SerializedLambda reveal(Object lambda) {
        return null;
    }

    /** Declines if this thread's compilation must not run a class's initialiser. */
    protected void checkInitialising(Class<?> type) throws Declined {
    }
}
