package gpujit.internal.resume.samples;

import java.io.IOException;
import java.util.List;

/** Handlers, and every way for an exception to come by its stack trace. */
public final class ExceptionSamples {
    private static final class Custom extends Exception {
        private static final long serialVersionUID = 1;

        Custom(boolean traced) {
            super("custom", null, true, traced);
        }
    }

    private static final class Broken {
        static int value = Integer.parseInt("broken");
    }

    private static final class Unbuildable {
        static int value = Integer.parseInt("unbuildable");
    }

    private ExceptionSamples() {
    }

    private static int divide(int divisor) {
        return 1 / divisor;
    }

    private static RuntimeException wrap() {
        try {
            return new IllegalStateException("quotient " + divide(0));
        } catch (ArithmeticException e) {
            IllegalStateException wrapper = new IllegalStateException("wrapped", e);
            wrapper.addSuppressed(new IOException("suppressed"));
            return wrapper;
        }
    }

    static void origins(List<Object> log, int variant) throws Exception {
        Exception made = switch (variant) {
            case 0 -> new IOException("checked");
            case 1 -> new Custom(true);
            case 2 -> new Custom(false);
            case 3 -> wrap();
            case 4 -> new NullPointerException();
            case 5 -> new IOException("quotient " + divide(0));
            case 6 -> new IOException("sum " + Math.addExact(Integer.MAX_VALUE, variant));
            case 7 -> new IOException("character " + "".charAt(variant));
            default -> new IllegalStateException(new IOException("cause"));
        };
        log.add("made");
        throw made;
    }

    static void refilled(List<Object> log) throws Throwable {
        Throwable made = new IOException("refilled");
        log.add("made");
        throw made.fillInStackTrace();
    }

    static void handlers(List<Object> log, int variant) {
        int[] values = new int[2];
        try {
            try {
                log.add(values[variant] + divide(variant));
            } catch (IllegalStateException | ArithmeticException e) {
                log.add(e);
            } finally {
                log.add(10 / (variant - 3));
            }
        } catch (IndexOutOfBoundsException e) {
            log.add(e);
            if (variant > 4) {
                throw e;
            }
        }
    }

    static void failedObjectChecks(List<Object> log, int variant) {
        Object[] values = {"text", 1, new int[0], new Custom[0][], new Custom(false), new java.sql.Date(0)};
        Object value = values[variant % values.length];
        Object[] customs = new Custom[1];
        switch (variant / values.length) {
            case 0 -> customs[0] = value;
            case 1 -> log.add((Custom[]) value);
            case 2 -> log.add((Number) value);
            case 3 -> log.add((long[]) value);
            default -> log.add(new Custom[-variant]);
        }
    }

    static void failedInitializers(List<Object> log) {
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                log.add(Broken.value);
            } catch (LinkageError e) {
                log.add(e);
            }
            try {
                log.add(new Unbuildable());
            } catch (LinkageError e) {
                log.add(e);
            }
        }
    }
}
