package gpujit.internal.resume.samples;

import java.util.List;

/** Methods that call each other, to be resumed in the middle. */
public final class NestedSamples {
    private NestedSamples() {
    }

    public static void outer(List<Object> log, int[] values, int index) {
        try {
            log.add(1000L + middle(log, values, index));
        } catch (ArithmeticException e) {
            log.add(e);
        }
    }

    private static double middle(List<Object> log, int[] values, int index) {
        try {
            return 0.5f * inner(values, index);
        } finally {
            log.add("finally");
        }
    }

    private static byte inner(int[] values, int index) {
        return (byte) (1000 / values[index]);
    }

    public static void rethrow(RuntimeException exception) {
        throw exception;
    }

    public static void failTwice(int[] empty) {
        try {
            empty[0]++;
        } finally {
            try {
                empty[1]++;
            } catch (ArrayIndexOutOfBoundsException e) {
                empty = null;
            }
        }
    }

    public static void countFailure(int[] failures, int index) {
        try {
            failures[index]++;
        } catch (ArrayIndexOutOfBoundsException e) {
            failures[0]++;
        }
    }
}
