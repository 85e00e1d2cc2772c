package java.util.concurrent.atomic;

import gpujit.library.Device;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

public class AtomicLongArray implements Serializable {
    private final long[] elements;

    public AtomicLongArray(int length) {
        elements = new long[length];
    }

    public AtomicLongArray(long[] initial) {
        elements = Arrays.copyOf(initial, initial.length);
    }

    public final int length() {
        return elements.length;
    }

    public final long get(int index) {
        return Device.getVolatile(elements[index]);
    }

    public final void set(int index, long next) {
        Device.setVolatile(elements[index], next);
    }

    public final void lazySet(int index, long next) {
        set(index, next);
    }

    public final long getAndSet(int index, long next) {
        return Device.getAndSet(elements[index], next);
    }

    public final long compareAndExchange(int index, long expected, long next) {
        return Device.compareAndExchange(elements[index], expected, next);
    }

    public final boolean compareAndSet(int index, long expected, long next) {
        return compareAndExchange(index, expected, next) == expected;
    }

    public final boolean weakCompareAndSetPlain(int index, long expected, long next) {
        return compareAndSet(index, expected, next);
    }

    public final boolean weakCompareAndSetVolatile(int index, long expected, long next) {
        return compareAndSet(index, expected, next);
    }

    public final long getAndAdd(int index, long delta) {
        return Device.getAndAdd(elements[index], delta);
    }

    public final long addAndGet(int index, long delta) {
        return getAndAdd(index, delta) + delta;
    }

    public final long getAndIncrement(int index) {
        return getAndAdd(index, 1);
    }

    public final long incrementAndGet(int index) {
        return addAndGet(index, 1);
    }

    public final long getAndDecrement(int index) {
        return getAndAdd(index, -1);
    }

    public final long decrementAndGet(int index) {
        return addAndGet(index, -1);
    }

    public final long getAndUpdate(int index, LongUnaryOperator function) {
        while (true) {
            long previous = get(index);
            long next = function.applyAsLong(previous);
            if (compareAndSet(index, previous, next)) {
                return previous;
            }
        }
    }

    public final long updateAndGet(int index, LongUnaryOperator function) {
        while (true) {
            long previous = get(index);
            long next = function.applyAsLong(previous);
            if (compareAndSet(index, previous, next)) {
                return next;
            }
        }
    }

    public final long getAndAccumulate(int index, long operand, LongBinaryOperator function) {
        while (true) {
            long previous = get(index);
            long next = function.applyAsLong(previous, operand);
            if (compareAndSet(index, previous, next)) {
                return previous;
            }
        }
    }

    public final long accumulateAndGet(int index, long operand, LongBinaryOperator function) {
        while (true) {
            long previous = get(index);
            long next = function.applyAsLong(previous, operand);
            if (compareAndSet(index, previous, next)) {
                return next;
            }
        }
    }
}
