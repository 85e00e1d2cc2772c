package gpujit.internal.resume;

import static gpujit.internal.resume.Frames.words;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.objectweb.asm.Opcodes.*;

import gpujit.internal.resume.samples.LambdaSamples;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Making lambdas, returning through their missing frames, and following calls into them. */
class LambdaTest {
    private final Resumer resumer = new Resumer(getClass().getClassLoader());

    private static Frame inCall(String caller, List<Object> log) {
        Frames frames = Frames.of(LambdaSamples.class, caller);
        return frames.at(INVOKEINTERFACE, words(log), caller.equals("wantNothing") ? words() : words(log));
    }

    /** Returns what a caller logs when a lambda's body has returned a word of this type. */
    private Object received(String caller, char type, Object word) throws Throwable {
        List<Object> log = new ArrayList<>();
        resumer.prepare(List.of(inCall(caller, log)), new Frame.Result(type, word), List.of()).finish();
        return log.get(0);
    }

    private Object probed(LambdaSamples.Probe<LambdaSamples.Table> lambda, Object table, boolean follow)
            throws Throwable {
        Frames probe = Frames.of(LambdaSamples.class, "probe");
        Resumer.Step call = probe.step(INVOKEINTERFACE);
        List<Object> log = new ArrayList<>();
        resumer.prepare(List.of(probe.atEntry(log, lambda, table)), null, follow ? List.of(call, call) : List.of())
                .finish();
        return log.get(0);
    }

    @Test
    void resultsAreBoxed() throws Throwable {
        assertEquals(true, received("wantObject", 'Z', 1));
        assertEquals((byte) -3, received("wantObject", 'B', -3));
        assertEquals('x', received("wantObject", 'C', (int) 'x'));
        assertEquals((short) -300, received("wantObject", 'S', -300));
        assertEquals(70_000, received("wantObject", 'I', 70_000));
        assertEquals(1L << 40, received("wantObject", 'J', 1L << 40));
        assertEquals(0.1f, received("wantObject", 'F', 0.1f));
        assertEquals(0.1, received("wantObject", 'D', 0.1));
        assertEquals(5L, received("wantBox", 'I', 5));
    }

    @Test
    void resultsAreUnboxedAndWidened() throws Throwable {
        assertEquals((double) 0.1f, received("wantDouble", 'F', 0.1f));
        assertEquals((double) Long.MAX_VALUE, received("wantDouble", 'J', Long.MAX_VALUE));
        assertEquals(-3.0, received("wantDouble", 'L', (byte) -3));
        assertEquals(0xffff, received("wantInt", 'L', '\uffff'));
    }

    @Test
    void resultsAreDropped() throws Throwable {
        assertEquals("next", received("wantNothing", 'J', 1L));
        assertEquals("next", received("wantNothing", 'V', null));
    }

    @Test
    void aResultOfTheWrongClassFailsAsOnTheJvm() {
        Supplier<Long> polluted = polluted("text");
        assertEquals(
                Transcript.of(log -> LambdaSamples.wantBox(log, polluted::get)),
                Transcript.of(log -> received("wantBox", 'L', "text")));
        assertEquals(
                Transcript.of(log -> LambdaSamples.wantDouble(log, polluted::get)),
                Transcript.of(log -> received("wantDouble", 'L', "text")));
    }

    @Test
    void aNullResultFailsAsOnTheJvm() {
        Supplier<Integer> absent = () -> null;
        assertEquals(
                Transcript.of(log -> LambdaSamples.wantInt(log, absent::get)),
                Transcript.of(log -> received("wantInt", 'L', null)));
    }

    @Test
    void aBodyThatIsStillRunningIsConvertedWhenItReturns() throws Throwable {
        List<Object> log = new ArrayList<>();
        Frame body = Frames.of(LambdaSamples.class, "letter").atEntry();
        resumer.prepare(List.of(inCall("wantObject", log), body), null, List.of()).finish();
        resumer.prepare(List.of(inCall("wantDouble", log), body), null, List.of()).finish();
        assertEquals(List.of('x', 120.0), log);
    }

    @Test
    void aLambdaIsMadeFromWordsOrFromBoxes() {
        Resumer.Step site = Frames.of(LambdaSamples.class, "capture").step(INVOKEDYNAMIC);
        String expected = LambdaSamples.capture(true, 'x', -5, null).get();
        assertEquals(expected, ((Supplier<?>) resumer.lambda(site, 1, (int) 'x', -5L, null)).get());
        assertEquals(expected, ((Supplier<?>) resumer.lambda(site, true, 'x', -5L, null)).get());
        Resumer.Step other = Frames.of(LambdaSamples.class, "capture").step(ARETURN);
        assertThrows(IllegalArgumentException.class, () -> resumer.lambda(other));
    }

    @Test
    void aCallIsFollowedThroughAMethodReferenceToTheOverride() throws Throwable {
        assertEquals(42L, probed(LambdaSamples.methodReference(), new LambdaSamples.Spy(), true));
        assertEquals(-1L, probed(LambdaSamples.methodReference(), new LambdaSamples.Spy(), false));
        assertNull(assertThrows(NullPointerException.class, () -> probed(LambdaSamples.methodReference(), null, true))
                .getMessage());
        assertThrows(ClassCastException.class, () -> probed(LambdaSamples.methodReference(), "no table", true));
    }

    @Test
    void aCallIsFollowedWithTheCapturedValues() throws Throwable {
        assertEquals(60L + 21, probed(LambdaSamples.capturing('x', 0.5), null, true));
        assertEquals(60L + 21 - 1000, probed(LambdaSamples.capturing('x', 0.5), null, false));
    }

    @SuppressWarnings("unchecked")
    private static <T> Supplier<T> polluted(Object value) {
        return () -> (T) value;
    }
}
