package conformance.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Asserts that a device did what the JVM did. */
final class Comparison {
    private Comparison() {
    }

    /** Java's {@code equals} on floating-point values is what is wanted: bit for bit, but all NaNs are one. */
    static void assertSameArrays(Inputs jvm, Inputs device) {
        assertEquals(jvm.tracked().size(), device.tracked().size(), "Arrays made by the case");
        for (int number = 0; number < jvm.tracked().size(); number++) {
            Inputs.Tracked expected = jvm.tracked().get(number);
            Object actual = device.tracked().get(number).array();
            if (expected.array() instanceof Throwable[] exceptions) {
                for (int item = 0; item < exceptions.length; item++) {
                    Throwable found = ((Throwable[]) actual)[item];
                    if (exceptions[item] != found) {
                        assertSameException(exceptions[item], found, "Caught by item " + item, false);
                    }
                }
            } else if (!Objects.deepEquals(expected.array(), actual)) {
                fail(describeDifference(expected, actual));
            }
        }
    }

    /** The call must throw the lowest item's exception, with the next few suppressed. */
    static void assertSameEscapes(JvmRun jvm, Throwable thrown) {
        List<Throwable> escapes = new ArrayList<>(jvm.escapes());
        Throwable lowest = escapes.isEmpty() ? null : escapes.remove(0);
        assertSameException(lowest, thrown, "Thrown by the call", true);
        if (lowest == null) {
            return;
        }
        // An exception cannot suppress itself.
        escapes.removeIf(other -> other == lowest);
        List<Throwable> expected = new ArrayList<>(List.of(lowest.getSuppressed()));
        int atLeast = expected.size() + Math.min(escapes.size(), 1);
        expected.addAll(escapes);
        Throwable[] suppressed = thrown.getSuppressed();
        assertTrue(atLeast <= suppressed.length && suppressed.length <= expected.size(),
                "Suppressed " + suppressed.length + " exceptions of " + expected.size());
        for (int i = 0; i < suppressed.length; i++) {
            assertSameException(expected.get(i), suppressed[i], "Suppressed exception " + i, true);
        }
    }

    private static void assertSameException(Throwable expected, Throwable actual, String role, boolean escaped) {
        if (expected == null) {
            if (actual != null) {
                fail(role + ", and not on the JVM: " + actual, actual);
            }
            return;
        }
        assertNotNull(actual, () -> role + " on the JVM only: " + expected);
        if (expected.getClass() != actual.getClass() || !haveSameMessage(expected, actual)) {
            fail(role + ": expected " + expected + " but was " + actual, actual);
        }
        List<String> lines = JvmRun.kernelFrames(expected).stream().map(Comparison::sourceLine).toList();
        List<String> actualLines =
                Arrays.stream(actual.getStackTrace()).limit(lines.size()).map(Comparison::sourceLine).toList();
        // If a method that a resumed frame called both throws and catches, the sidecar never sees the exception, and
        // its trace shows the sidecar where that frame should be.
        int depth = (int) actualLines.stream().takeWhile(line -> !line.startsWith("gpujit.")).count();
        if (!escaped && depth > 0 && depth < actualLines.size()) {
            assertEquals(lines.subList(0, depth), actualLines.subList(0, depth), role);
        } else {
            assertEquals(lines, actualLines, role);
        }
        assertSameException(expected.getCause(), actual.getCause(), role + ", as its cause", escaped);
    }

    /** HotSpot's interpreter sometimes fuses {@code iload} with {@code caload}, and then cannot describe a null. */
    static String dependableMessage(Throwable exception) {
        String message = exception.getMessage();
        return message != null && message.startsWith("Cannot load from char array") ? null : message;
    }

    private static boolean haveSameMessage(Throwable expected, Throwable actual) {
        boolean oneIsSilent = expected.getMessage() == null || actual.getMessage() == null;
        return oneIsSilent ? Objects.equals(dependableMessage(expected), dependableMessage(actual))
                : expected.getMessage().equals(actual.getMessage());
    }

    private static String sourceLine(StackTraceElement frame) {
        return frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                + frame.getLineNumber() + ")";
    }

    private static String describeDifference(Inputs.Tracked expected, Object actual) {
        int[] wrong = IntStream.range(0, Array.getLength(actual))
                .filter(i -> !Objects.deepEquals(Array.get(expected.array(), i), Array.get(actual, i)))
                .toArray();
        StringBuilder text = new StringBuilder(wrong.length + " elements differ");
        IntStream.of(wrong).limit(5).forEach(i -> text.append("\n  ").append(expected.elementName().apply(i))
                .append(": expected ").append(show(Array.get(expected.array(), i)))
                .append(" but was ").append(show(Array.get(actual, i))));
        return text.toString();
    }

    private static String show(Object element) {
        return element instanceof Character code ? Integer.toString(code) : Arrays.deepToString(new Object[] {element});
    }
}
