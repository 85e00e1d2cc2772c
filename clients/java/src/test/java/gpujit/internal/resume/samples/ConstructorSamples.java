package gpujit.internal.resume.samples;

import java.util.List;
import java.util.function.IntFunction;

/** Objects to be resumed while they are being made. */
public final class ConstructorSamples {
    private final int outerValue = Integer.parseInt("7");

    /** Its chain ends in the JDK. */
    @SuppressWarnings("serial")
    public abstract static class Base extends Number {
        private final long scaled;

        private Base(long scale, int divisor) {
            scaled = scale / divisor;
        }

        @Override
        public long longValue() {
            return scaled;
        }

        @Override
        public int intValue() {
            return (int) scaled;
        }

        @Override
        public float floatValue() {
            return scaled;
        }

        @Override
        public double doubleValue() {
            return scaled;
        }
    }

    /** An inner class sets a final field before it calls its superclass's constructor. */
    @SuppressWarnings("serial")
    public final class Derived extends Base {
        private final byte small;
        private final Base next;

        Derived(int divisor) {
            this(divisor, divisor > 1 ? new Derived(divisor - 1) : null);
        }

        private Derived(int divisor, Base next) {
            super(1L << 40, divisor);
            this.small = (byte) (100 * divisor);
            this.next = next;
        }

        @Override
        public String toString() {
            return outerValue + " " + longValue() + " " + small + " " + next;
        }
    }

    /** Only its own constructor can set its fields. */
    public record Pair(int quotient, Object rest) {
    }

    public void make(List<Object> log, int divisor) {
        log.add(new Derived(divisor));
    }

    public void makeByReference(List<Object> log, int divisor) {
        IntFunction<Derived> maker = Derived::new;
        log.add(maker.apply(divisor));
    }

    public static void nest(List<Object> log, int divisor) {
        log.add(new Pair(1, new Pair(100 / divisor, null)));
    }
}
