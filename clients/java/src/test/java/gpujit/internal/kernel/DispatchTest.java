package gpujit.internal.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gpujit.Kernel;
import gpujit.internal.kernel.elsewhere.Outsider;
import gpujit.internal.support.Declined;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

/** A method reference must lead to the very method that the JVM would call. */
public class DispatchTest {
    private static Class<?> lastRun;

    /** Has a method of each visibility that matters. */
    public static class Base {
        private void secret(int i) {
            note(Base.class);
        }

        void local(int i) {
            note(Base.class);
        }

        public void open(int i) {
            note(Base.class);
        }
    }

    /** Overrides the package's method and opens it to other packages. */
    public static class Widening extends Base {
        public void secret(int i) {
            note(Widening.class);
        }

        @Override
        public void local(int i) {
            note(Widening.class);
        }
    }

    interface General {
        default void open(int i) {
            note(General.class);
        }
    }

    interface Specific extends General {
        @Override
        default void open(int i) {
            note(Specific.class);
        }
    }

    static class Inheriting implements General, Specific {
    }

    static class Mixed extends Base implements Specific {
    }

    /** Each method tells which class it is in. */
    public static void note(Class<?> declarer) {
        lastRun = declarer;
    }

    @Test
    void aPrivateMethodIsNeverOverridden() throws Declined {
        Base receiver = new Widening();
        assertSelects(Base.class, receiver::secret);
    }

    @Test
    void aPackagesMethodIsOverriddenFromOutsideOnlyOnceItIsWidened() throws Declined {
        Base direct = new Outsider.OfBase();
        assertSelects(Base.class, direct::local);
        Base indirect = new Outsider.OfWidening();
        assertSelects(Outsider.OfWidening.class, indirect::local);
    }

    @Test
    void aClassComesBeforeTheMostSpecificDefault() throws Declined {
        General inheriting = new Inheriting();
        assertSelects(Specific.class, inheriting::open);
        General mixed = new Mixed();
        assertSelects(Base.class, mixed::open);
    }

    @Test
    void aLambdaAsReceiverLeadsToItsOwnMethod() throws Declined {
        Base receiver = new Widening();
        Kernel inner = receiver::local;
        assertSelects(Widening.class, inner::run);
    }

    @Test
    void aReceiverThatCannotBeTakenApartIsDeclined() {
        IntConsumer inner = i -> { };
        Kernel outer = inner::accept;
        assertThrows(Declined.class, () -> KernelClass.bind(outer, 1));
    }

    private static void assertSelects(Class<?> expected, Kernel kernel) throws Declined {
        kernel.run(0);
        assertEquals(expected, lastRun);
        assertEquals(expected, KernelClass.bind(kernel, 1).method().owner());
    }
}
