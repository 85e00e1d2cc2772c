package gpujit.library;

/**
 * What the class library cannot say in Java. The compiler implements each method itself.
 *
 * <p>A {@code place} is written as a plain read of an element or of a field that is not volatile,
 * as in {@code getAndAdd(elements[i], 1)}, and names that element or field. Every access to a place
 * is sequentially consistent.
 */
public final class Device {
    private Device() {}

    /** Hands the library call to the JVM. It never returns: {@code throw} tells javac so. */
    public static native RuntimeException deoptimize();

    /** Whether two objects, neither of them null, have exactly the same class. */
    public static native boolean isSameClass(Object left, Object right);

    /** Makes an array of nulls that has the class of {@code model}. */
    public static native Object[] newArrayLike(Object[] model, int length);

    public static native int getVolatile(int place);

    public static native long getVolatile(long place);

    public static native Object getVolatile(Object place);

    public static native void setVolatile(int place, int value);

    public static native void setVolatile(long place, long value);

    public static native void setVolatile(Object place, Object value);

    public static native int getAndSet(int place, int value);

    public static native long getAndSet(long place, long value);

    public static native Object getAndSet(Object place, Object value);

    public static native int compareAndExchange(int place, int expected, int value);

    public static native long compareAndExchange(long place, long expected, long value);

    public static native Object compareAndExchange(Object place, Object expected, Object value);

    public static native int getAndAdd(int place, int delta);

    public static native long getAndAdd(long place, long delta);
}
