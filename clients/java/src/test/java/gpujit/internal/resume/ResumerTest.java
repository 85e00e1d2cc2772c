package gpujit.internal.resume;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import gpujit.internal.resume.samples.NestedSamples;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.Type;

/** Resuming in the middle of nested frames. */
class ResumerTest {
    private static final int[] VALUES = {3, 0};

    // Bytecode indexes in NestedSamples, as javap -c prints them.
    private static final int CALL_OF_MIDDLE = 7;
    private static final int CALL_OF_INNER = 4;
    private static final int ELEMENT_LOAD = 5;

    private final Resumer resumer = new Resumer(getClass().getClassLoader());

    private static Frame frame(String method, String descriptor, int bytecodeIndex, Object[] locals, Object... stack) {
        return new Frame(Type.getInternalName(NestedSamples.class), method, descriptor, bytecodeIndex, locals, stack);
    }

    private static Object[] words(Object... values) {
        return values;
    }

    private static List<Frame> atElementLoad(List<Object> log, int index) {
        return List.of(
                frame("outer", "(Ljava/util/List;[II)V", CALL_OF_MIDDLE, words(log, null, null), log, 1000.0, null),
                frame("middle", "(Ljava/util/List;[II)D", CALL_OF_INNER, words(log), 0.5f),
                frame("inner", "([II)B", ELEMENT_LOAD, words(null, null), 1000, VALUES, index));
    }

    private void resume(List<Frame> frames) throws Throwable {
        Frames.prepare(resumer, frames).finish();
    }

    private void countFailure(int[] failures) throws Throwable {
        resume(List.of(frame("countFailure", "([II)V", 0, words(failures, -1))));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void resultsAndExceptionsPassThroughOuterFrames(int index) {
        assertEquals(
                Transcript.of(log -> NestedSamples.outer(log, VALUES, index)),
                Transcript.of(log -> resume(atElementLoad(log, index))));
    }

    @Test
    void anEscapedExceptionNamesTheCallersAndNotTheInterpreter() {
        Throwable escaped = assertThrows(
                ArrayIndexOutOfBoundsException.class, () -> resume(atElementLoad(new ArrayList<>(), 2)));
        List<String> classes = Arrays.stream(escaped.getStackTrace()).map(StackTraceElement::getClassName).toList();
        assertEquals(Collections.nCopies(3, NestedSamples.class.getName()), classes.subList(0, 3));
        assertEquals(ResumerTest.class.getName(), classes.get(3));
    }

    @Test
    void theCallersCanBeLeftOut() {
        Throwable escaped = assertThrows(
                ArrayIndexOutOfBoundsException.class,
                Frames.prepare(resumer, atElementLoad(new ArrayList<>(), 2))::finishUnseen);
        assertEquals(List.of("inner", "middle", "outer"),
                Arrays.stream(escaped.getStackTrace()).map(StackTraceElement::getMethodName).toList());
    }

    @Test
    void anExceptionThatOutlastsAnotherNamesTheCallersToo() {
        Frame start = frame("failTwice", "([I)V", 0, words(new int[0]));
        Throwable escaped = assertThrows(ArrayIndexOutOfBoundsException.class, () -> resume(List.of(start)));
        assertEquals(ResumerTest.class.getName(), escaped.getStackTrace()[1].getClassName());
    }

    @Test
    void anOlderExceptionKeepsItsTrace() {
        RuntimeException older = new IllegalStateException();
        StackTraceElement[] trace = older.getStackTrace();
        Frame start = frame("rethrow", "(Ljava/lang/RuntimeException;)V", 0, words(older));
        assertSame(older, assertThrows(IllegalStateException.class, () -> resume(List.of(start))));
        assertArrayEquals(trace, older.getStackTrace());
    }

    @Test
    @Timeout(60)
    void threadsShareAMillionResumesThatThrowAndCatch() throws Exception {
        int threadCount = 4;
        int share = 1_000_000 / threadCount;
        Callable<Integer> task = () -> {
            int[] failures = new int[1];
            try {
                for (int i = 0; i < share; i++) {
                    countFailure(failures);
                }
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
            return failures[0];
        };
        ExecutorService threads = Executors.newFixedThreadPool(threadCount);
        try {
            for (Future<Integer> failures : threads.invokeAll(Collections.nCopies(threadCount, task))) {
                assertEquals(share, failures.get());
            }
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void framesThatDoNotFitAreRefusedByName() {
        Frame inner = frame("inner", "([II)B", 0, words());
        assertRefused("no frame");
        assertRefused("no such class", new Frame("Absent", "run", "()V", 0, words(), words()));
        assertRefused("no such method", frame("inner", "()V", 0, words()));
        assertRefused("no instruction at index 1", frame("inner", "([II)B", 1, words()));
        assertRefused("more words", frame("inner", "([II)B", 0, words(1, 2, 3)));
        assertRefused("not at a call", inner, inner);
    }

    private void assertRefused(String cause, Frame... frames) {
        String message = assertThrows(IllegalArgumentException.class, () -> resume(List.of(frames)))
                .getMessage();
        assertTrue(message.contains(cause), message);
    }
}
