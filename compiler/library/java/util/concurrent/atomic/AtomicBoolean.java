package java.util.concurrent.atomic;

import gpujit.library.Device;
import java.io.Serializable;

public class AtomicBoolean implements Serializable {
    private int value;

    public AtomicBoolean() {}

    public AtomicBoolean(boolean initial) {
        value = bit(initial);
    }

    private static int bit(boolean flag) {
        return flag ? 1 : 0;
    }

    public final boolean get() {
        return Device.getVolatile(value) != 0;
    }

    public final void set(boolean next) {
        int nextBit = bit(next);
        Device.setVolatile(value, nextBit);
    }

    public final void lazySet(boolean next) {
        set(next);
    }

    public final boolean getAndSet(boolean next) {
        int nextBit = bit(next);
        return Device.getAndSet(value, nextBit) != 0;
    }

    public final boolean compareAndExchange(boolean expected, boolean next) {
        int expectedBit = bit(expected);
        int nextBit = bit(next);
        return Device.compareAndExchange(value, expectedBit, nextBit) != 0;
    }

    public final boolean compareAndSet(boolean expected, boolean next) {
        return compareAndExchange(expected, next) == expected;
    }

    public boolean weakCompareAndSetPlain(boolean expected, boolean next) {
        return compareAndSet(expected, next);
    }

    public final boolean weakCompareAndSetVolatile(boolean expected, boolean next) {
        return compareAndSet(expected, next);
    }
}
