package gpujit.internal.resume;

import static gpujit.internal.resume.Frames.words;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.objectweb.asm.Opcodes.*;

import gpujit.internal.resume.samples.MonitorSamples;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Resuming frames that hold monitors, and very many frames. */
class MonitorTest {
    private static final Frames BLOCK = Frames.of(MonitorSamples.class, "block");
    private static final Frames METHOD = Frames.of(MonitorSamples.class, "method");
    private static final Frames DESCEND = Frames.of(MonitorSamples.class, "descend");
    private static final Frames START = Frames.of(MonitorSamples.class, "start");
    private static final int DEEP = 100_000;

    private final Resumer resumer = new Resumer(getClass().getClassLoader());
    private final MonitorSamples monitor = new MonitorSamples();
    private final List<Object> log = new ArrayList<>();

    private Resumption atDivision(List<Object> output, int divisor) {
        return resumer.prepare(List.of(
                BLOCK.at(INVOKEVIRTUAL, words(monitor, output, null, monitor), words(), monitor),
                METHOD.at(IDIV, words(monitor, output), words(100, divisor), monitor)), null, List.of());
    }

    private Resumption deepInRecursion(int[] deepest) {
        List<Frame> frames = new ArrayList<>(List.of(START.at(INVOKESTATIC, words(), words(log))));
        int call = DESCEND.index(INVOKESTATIC, 1);
        for (int depth = 0; depth < DEEP; depth++) {
            frames.add(DESCEND.atIndex(call, words(), words(1), MonitorSamples.class));
        }
        frames.add(DESCEND.atEntry(deepest, DEEP));
        return resumer.prepare(frames, null, List.of());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void monitorsAreHeldUntilTheirLastExit(int divisor) {
        assertEquals(
                Transcript.of(output -> monitor.block(output, divisor)),
                Transcript.of(output -> atDivision(output, divisor).finish()));
    }

    @Test
    void anItemCanStopAtItsLastExit() throws Throwable {
        Resumption item = atDivision(log, 5);
        item.leaveMonitors();
        assertEquals(List.of("20 true", "block true"), log);
        assertFalse(Thread.holdsLock(monitor));
        item.finish();
        assertEquals(List.of("20 true", "block true", "after false"), log);
    }

    @Test
    void anExceptionWaitsAtTheLastExitToo() {
        Resumption item = atDivision(log, 0);
        item.leaveMonitors();
        assertEquals(List.of(), log);
        assertThrows(ArithmeticException.class, item::finish);
        assertEquals(List.of("after false"), log);
    }

    @Test
    void anItemWithNoMonitorDoesNotStart() {
        resumer.prepare(List.of(BLOCK.atEntry(monitor, log, 5)), null, List.of()).leaveMonitors();
        assertEquals(List.of(), log);
    }

    @Test
    void aSynchronizedMethodThatHasBegunMustComeWithItsMonitor() {
        List<Frame> frames = List.of(METHOD.at(IDIV, words(monitor, log), words(100, 5)));
        assertThrows(IllegalArgumentException.class, () -> resumer.prepare(frames, null, List.of()));
    }

    @Test
    void aHundredThousandFramesReturn() throws Throwable {
        deepInRecursion(new int[] {0, DEEP + 3, 0, 7}).finish();
        assertEquals(List.of(DEEP + 3 + 7 + " false"), log);
    }

    @Test
    void anExceptionPassesThroughAHundredThousandFrames() {
        Resumption item = deepInRecursion(new int[] {0, DEEP + 3});
        Throwable thrown = assertThrows(ArrayIndexOutOfBoundsException.class, item::finish);
        assertEquals("Index 3 out of bounds for length 2", thrown.getMessage());
        assertEquals("descend", thrown.getStackTrace()[1000].getMethodName());
        assertFalse(Thread.holdsLock(MonitorSamples.class));
    }

    @Test
    void aRunawayRecursionThatIsFollowedOverflowsTheStack() {
        Resumer.Step call = new Resumer.Step(DESCEND.step(IRETURN).className(), "descend", DESCEND.descriptor(),
                DESCEND.index(INVOKESTATIC, 1));
        Resumption item = resumer.prepare(List.of(DESCEND.atEntry(new int[] {0, -1}, 0)), null, List.of(call, call));
        assertThrows(StackOverflowError.class, item::finish);
        assertFalse(Thread.holdsLock(MonitorSamples.class));
    }
}
