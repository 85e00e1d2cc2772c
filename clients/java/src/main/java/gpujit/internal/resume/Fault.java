package gpujit.internal.resume;

/**
 * A failed check, carrying the exception that HotSpot's interpreter would throw for it.
 *
 * <p>Letting the JVM fail the check would not do: once that code is hot it throws a shared exception with no message.
 */
final class Fault extends Exception {
    private static final long serialVersionUID = 1;

    /** False under {@code -XX:-ShowCodeDetailsInExceptionMessages}. */
    private static final boolean JVM_DESCRIBES_NULLS = describesNull(null);

    Fault(RuntimeException exception) {
        super(null, exception, false, false);
    }

    Throwable exception() {
        return getCause();
    }

    /** Returns the reference that the frame's current instruction is about to use. */
    static Object requireNonNull(Object reference, Activation frame) throws Fault {
        if (reference == null) {
            String message = JVM_DESCRIBES_NULLS ? frame.method().nullMessage(frame.position()) : null;
            throw new Fault(new NullPointerException(message));
        }
        return reference;
    }

    static Fault outOfBounds(int index, int length) {
        String message = "Index " + index + " out of bounds for length " + length;
        return new Fault(new ArrayIndexOutOfBoundsException(message));
    }

    static Fault zeroDivisor() {
        return new Fault(new ArithmeticException("/ by zero"));
    }

    static Fault negativeSize(int length) {
        return new Fault(new NegativeArraySizeException(Integer.toString(length)));
    }

    static Fault wrongElement(Object element) {
        return new Fault(new ArrayStoreException(element.getClass().getName()));
    }

    static Fault wrongCast(Class<?> actual, Class<?> wanted) {
        String from = actual.getName();
        String to = wanted.getName();
        String origins = actual.getModule() == wanted.getModule()
                ? from + " and " + to + " are in " + ClassOrigin.describe(wanted)
                : from + " is in " + ClassOrigin.describe(actual) + "; " + to + " is in "
                        + ClassOrigin.describe(wanted);
        return new Fault(
                new ClassCastException("class " + from + " cannot be cast to class " + to + " (" + origins + ")"));
    }

    private static boolean describesNull(int[] absent) {
        try {
            return absent.length < 0;
        } catch (NullPointerException e) {
            return e.getMessage() != null;
        }
    }
}
