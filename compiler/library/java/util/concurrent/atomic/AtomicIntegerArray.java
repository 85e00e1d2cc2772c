package java.util.concurrent.atomic;

import gpujit.library.Device;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

public class AtomicIntegerArray implements Serializable {
    private final int[] elements;

    public AtomicIntegerArray(int length) {
        elements = new int[length];
    }

    public AtomicIntegerArray(int[] initial) {
        elements = Arrays.copyOf(initial, initial.length);
    }

    public final int length() {
        return elements.length;
    }

    public final int get(int index) {
        return Device.getVolatile(elements[index]);
    }

    public final void set(int index, int next) {
        Device.setVolatile(elements[index], next);
    }

    public final void lazySet(int index, int next) {
        set(index, next);
    }

    public final int getAndSet(int index, int next) {
        return Device.getAndSet(elements[index], next);
    }

    public final int compareAndExchange(int index, int expected, int next) {
        return Device.compareAndExchange(elements[index], expected, next);
    }

    public final boolean compareAndSet(int index, int expected, int next) {
        return compareAndExchange(index, expected, next) == expected;
    }

    public final boolean weakCompareAndSetPlain(int index, int expected, int next) {
        return compareAndSet(index, expected, next);
    }

    public final boolean weakCompareAndSetVolatile(int index, int expected, int next) {
        return compareAndSet(index, expected, next);
    }

    public final int getAndAdd(int index, int delta) {
        return Device.getAndAdd(elements[index], delta);
    }

    public final int addAndGet(int index, int delta) {
        return getAndAdd(index, delta) + delta;
    }

    public final int getAndIncrement(int index) {
        return getAndAdd(index, 1);
    }

    public final int incrementAndGet(int index) {
        return addAndGet(index, 1);
    }

    public final int getAndDecrement(int index) {
        return getAndAdd(index, -1);
    }

    public final int decrementAndGet(int index) {
        return addAndGet(index, -1);
    }

    public final int getAndUpdate(int index, IntUnaryOperator function) {
        while (true) {
            int previous = get(index);
            int next = function.applyAsInt(previous);
            if (compareAndSet(index, previous, next)) {
                return previous;
            }
        }
    }

    public final int updateAndGet(int index, IntUnaryOperator function) {
        while (true) {
            int previous = get(index);
            int next = function.applyAsInt(previous);
            if (compareAndSet(index, previous, next)) {
                return next;
            }
        }
    }

    public final int getAndAccumulate(int index, int operand, IntBinaryOperator function) {
        while (true) {
            int previous = get(index);
            int next = function.applyAsInt(previous, operand);
            if (compareAndSet(index, previous, next)) {
                return previous;
            }
        }
    }

    public final int accumulateAndGet(int index, int operand, IntBinaryOperator function) {
        while (true) {
            int previous = get(index);
            int next = function.applyAsInt(previous, operand);
            if (compareAndSet(index, previous, next)) {
                return next;
            }
        }
    }
}
