package java.util.concurrent.atomic;

import gpujit.library.Device;
import java.io.Serializable;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

@SuppressWarnings("unchecked")
public class AtomicReference<V> implements Serializable {
    private Object value;

    public AtomicReference() {}

    public AtomicReference(V initial) {
        value = initial;
    }

    public final V get() {
        return (V) Device.getVolatile(value);
    }

    public final void set(V next) {
        Device.setVolatile(value, next);
    }

    public final void lazySet(V next) {
        set(next);
    }

    public final V getAndSet(V next) {
        return (V) Device.getAndSet(value, next);
    }

    public final V compareAndExchange(V expected, V next) {
        return (V) Device.compareAndExchange(value, expected, next);
    }

    public final boolean compareAndSet(V expected, V next) {
        return compareAndExchange(expected, next) == expected;
    }

    public final boolean weakCompareAndSetPlain(V expected, V next) {
        return compareAndSet(expected, next);
    }

    public final boolean weakCompareAndSetVolatile(V expected, V next) {
        return compareAndSet(expected, next);
    }

    public final V getAndUpdate(UnaryOperator<V> function) {
        while (true) {
            V previous = get();
            V next = function.apply(previous);
            if (compareAndSet(previous, next)) {
                return previous;
            }
        }
    }

    public final V updateAndGet(UnaryOperator<V> function) {
        while (true) {
            V previous = get();
            V next = function.apply(previous);
            if (compareAndSet(previous, next)) {
                return next;
            }
        }
    }

    public final V getAndAccumulate(V operand, BinaryOperator<V> function) {
        while (true) {
            V previous = get();
            V next = function.apply(previous, operand);
            if (compareAndSet(previous, next)) {
                return previous;
            }
        }
    }

    public final V accumulateAndGet(V operand, BinaryOperator<V> function) {
        while (true) {
            V previous = get();
            V next = function.apply(previous, operand);
            if (compareAndSet(previous, next)) {
                return next;
            }
        }
    }
}
