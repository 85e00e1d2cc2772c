package gpujit.internal.kernel;

/** A kernel's method with the values that one kernel object has captured. Primitives are boxed. */
public record BoundKernel(KernelMethod method, Object[] arguments) {
    /** Returns an argument as a JVM word holds it, in which every type narrower than {@code int} is one. */
    public Object word(int argument) {
        Object value = arguments[argument];
        if (method.isReference(argument)) {
            return value;
        } else if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        } else if (value instanceof Character character) {
            return (int) character;
        } else if (value instanceof Byte || value instanceof Short) {
            return ((Number) value).intValue();
        }
        return value;
    }
}
