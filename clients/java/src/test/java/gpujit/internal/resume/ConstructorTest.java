package gpujit.internal.resume;

import static gpujit.internal.resume.Frames.words;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.objectweb.asm.Opcodes.*;

import gpujit.internal.resume.Frame.Uninitialized;
import gpujit.internal.resume.samples.ConstructorSamples;
import gpujit.internal.resume.samples.ConstructorSamples.Base;
import gpujit.internal.resume.samples.ConstructorSamples.Derived;
import gpujit.internal.resume.samples.ConstructorSamples.Pair;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.Type;

/** Resuming while objects are being made. */
class ConstructorTest {
    private static final Frames MAKE = Frames.of(ConstructorSamples.class, "make");
    private static final Frames DERIVED = new Frames(
            Derived.class, "<init>", "(" + Type.getDescriptor(ConstructorSamples.class) + "I)V");

    private final Resumer resumer = new Resumer(getClass().getClassLoader());
    private final ConstructorSamples outer = new ConstructorSamples();

    /** Returns an object as the device leaves it. The factory is named in a string, which spares javac's warning. */
    private static Object withoutConstructor(Class<?> type) throws ReflectiveOperationException {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        return ((Constructor<?>) factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, Object.class.getConstructor()))
                .newInstance();
    }

    private void resume(Frame... frames) throws Throwable {
        resumer.prepare(List.of(frames), null, List.of()).finish();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aChainOfConstructorsSetsFinalFields(int divisor) throws ReflectiveOperationException {
        Object made = withoutConstructor(Derived.class);
        assertEquals(
                Transcript.of(log -> outer.make(log, divisor)),
                Transcript.of(log -> resume(MAKE.at(INVOKESPECIAL, words(), words(log, made)),
                        DERIVED.atEntry(made, outer, divisor))));
    }

    @Test
    void aSuperclassGoesOnWithTheSameObject() throws Throwable {
        Base made = (Base) withoutConstructor(Derived.class);
        resume(new Frames(Base.class, "<init>", "(JI)V").at(LDIV, words(), words(made, 90L, null, 2L, null)));
        assertEquals(45, made.longValue());
    }

    @Test
    void aConstructorReferenceGivesItsObject() throws Throwable {
        Object made = withoutConstructor(Derived.class);
        List<Object> log = new ArrayList<>();
        resume(Frames.of(ConstructorSamples.class, "makeByReference").at(INVOKEINTERFACE, words(), words(log)),
                DERIVED.atEntry(made, outer, 2));
        assertSame(made, log.get(0));
        outer.makeByReference(log, 2);
        assertEquals(log.get(1).toString(), made.toString());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4})
    void eachUninitializedObjectGetsItsOwnConstructor(int divisor) {
        Frames nest = Frames.of(ConstructorSamples.class, "nest");
        int first = nest.index(NEW, 0);
        int second = nest.index(NEW, 1);
        assertEquals(
                Transcript.of(log -> ConstructorSamples.nest(log, divisor)),
                Transcript.of(log -> resume(nest.at(IDIV, words(), words(log, new Uninitialized(first),
                        new Uninitialized(first), 1, new Uninitialized(second), new Uninitialized(second), 100,
                        divisor)))));
    }

    @Test
    void aConstructorMayMakeAnotherObjectOfItsOwnClass() throws Throwable {
        Object made = withoutConstructor(Derived.class);
        Uninitialized next = new Uninitialized(DERIVED.index(NEW, 0));
        resume(DERIVED.at(INVOKESPECIAL, words(), words(made, outer, 2, next, next, outer, 1)));
        List<Object> log = new ArrayList<>();
        outer.make(log, 2);
        assertEquals(log.get(0).toString(), made.toString());
    }

    @Test
    void anObjectThatExistsBeforeItsConstructorIsCalledIsReplaced() throws Throwable {
        Frames nest = Frames.of(ConstructorSamples.class, "nest");
        Pair early = new Pair(0, null);
        List<Object> log = new ArrayList<>();
        resume(nest.atIndex(nest.index(INVOKESPECIAL, 1), words(), words(log, early, early, 1, "rest")));
        assertEquals(List.of(new Pair(1, "rest")), log);
    }
}
