package java.util.concurrent.atomic;

import gpujit.library.Device;
import java.io.Serializable;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

public class AtomicLong extends Number implements Serializable {
    private long value;

    public AtomicLong() {}

    public AtomicLong(long initial) {
        value = initial;
    }

    public final long get() {
        return Device.getVolatile(value);
    }

    public final void set(long next) {
        Device.setVolatile(value, next);
    }

    public final void lazySet(long next) {
        set(next);
    }

    public final long getAndSet(long next) {
        return Device.getAndSet(value, next);
    }

    public final long compareAndExchange(long expected, long next) {
        return Device.compareAndExchange(value, expected, next);
    }

    public final boolean compareAndSet(long expected, long next) {
        return compareAndExchange(expected, next) == expected;
    }

    public final boolean weakCompareAndSetPlain(long expected, long next) {
        return compareAndSet(expected, next);
    }

    public final boolean weakCompareAndSetVolatile(long expected, long next) {
        return compareAndSet(expected, next);
    }

    public final long getAndAdd(long delta) {
        return Device.getAndAdd(value, delta);
    }

    public final long addAndGet(long delta) {
        return getAndAdd(delta) + delta;
    }

    public final long getAndIncrement() {
        return getAndAdd(1);
    }

    public final long incrementAndGet() {
        return addAndGet(1);
    }

    public final long getAndDecrement() {
        return getAndAdd(-1);
    }

    public final long decrementAndGet() {
        return addAndGet(-1);
    }

    public final long getAndUpdate(LongUnaryOperator function) {
        while (true) {
            long previous = get();
            long next = function.applyAsLong(previous);
            if (compareAndSet(previous, next)) {
                return previous;
            }
        }
    }

    public final long updateAndGet(LongUnaryOperator function) {
        while (true) {
            long previous = get();
            long next = function.applyAsLong(previous);
            if (compareAndSet(previous, next)) {
                return next;
            }
        }
    }

    public final long getAndAccumulate(long operand, LongBinaryOperator function) {
        while (true) {
            long previous = get();
            long next = function.applyAsLong(previous, operand);
            if (compareAndSet(previous, next)) {
                return previous;
            }
        }
    }

    public final long accumulateAndGet(long operand, LongBinaryOperator function) {
        while (true) {
            long previous = get();
            long next = function.applyAsLong(previous, operand);
            if (compareAndSet(previous, next)) {
                return next;
            }
        }
    }

    @Override
    public int intValue() {
        return (int) get();
    }

    @Override
    public long longValue() {
        return get();
    }

    @Override
    public float floatValue() {
        return get();
    }

    @Override
    public double doubleValue() {
        return get();
    }
}
