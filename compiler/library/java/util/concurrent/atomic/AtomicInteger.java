package java.util.concurrent.atomic;

import gpujit.library.Device;
import java.io.Serializable;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

public class AtomicInteger extends Number implements Serializable {
    private int value;

    public AtomicInteger() {}

    public AtomicInteger(int initial) {
        value = initial;
    }

    public final int get() {
        return Device.getVolatile(value);
    }

    public final void set(int next) {
        Device.setVolatile(value, next);
    }

    public final void lazySet(int next) {
        set(next);
    }

    public final int getAndSet(int next) {
        return Device.getAndSet(value, next);
    }

    public final int compareAndExchange(int expected, int next) {
        return Device.compareAndExchange(value, expected, next);
    }

    public final boolean compareAndSet(int expected, int next) {
        return compareAndExchange(expected, next) == expected;
    }

    public final boolean weakCompareAndSetPlain(int expected, int next) {
        return compareAndSet(expected, next);
    }

    public final boolean weakCompareAndSetVolatile(int expected, int next) {
        return compareAndSet(expected, next);
    }

    public final int getAndAdd(int delta) {
        return Device.getAndAdd(value, delta);
    }

    public final int addAndGet(int delta) {
        return getAndAdd(delta) + delta;
    }

    public final int getAndIncrement() {
        return getAndAdd(1);
    }

    public final int incrementAndGet() {
        return addAndGet(1);
    }

    public final int getAndDecrement() {
        return getAndAdd(-1);
    }

    public final int decrementAndGet() {
        return addAndGet(-1);
    }

    public final int getAndUpdate(IntUnaryOperator function) {
        while (true) {
            int previous = get();
            int next = function.applyAsInt(previous);
            if (compareAndSet(previous, next)) {
                return previous;
            }
        }
    }

    public final int updateAndGet(IntUnaryOperator function) {
        while (true) {
            int previous = get();
            int next = function.applyAsInt(previous);
            if (compareAndSet(previous, next)) {
                return next;
            }
        }
    }

    public final int getAndAccumulate(int operand, IntBinaryOperator function) {
        while (true) {
            int previous = get();
            int next = function.applyAsInt(previous, operand);
            if (compareAndSet(previous, next)) {
                return previous;
            }
        }
    }

    public final int accumulateAndGet(int operand, IntBinaryOperator function) {
        while (true) {
            int previous = get();
            int next = function.applyAsInt(previous, operand);
            if (compareAndSet(previous, next)) {
                return next;
            }
        }
    }

    @Override
    public int intValue() {
        return get();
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
