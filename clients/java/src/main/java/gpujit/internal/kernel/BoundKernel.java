package gpujit.internal.kernel;

import gpujit.internal.heap.HeapObject;
import java.util.ArrayList;
import java.util.List;

/** A kernel's method with the values that one kernel object has captured. Primitives are boxed. */
public record BoundKernel(KernelMethod method, Object[] arguments) {
    /** Returns the first argument that is the same object as this one, which may be itself. */
    public int sameAs(int argument) {
        for (int earlier = 0; isObject(argument) && earlier < argument; earlier++) {
            if (method.isReference(earlier) && arguments[earlier] == arguments[argument]) {
                return earlier;
            }
        }
        return argument;
    }

    /** Returns whether an argument needs a place in the heap: it is neither a primitive nor null. */
    public boolean isObject(int argument) {
        return method.isReference(argument) && arguments[argument] != null;
    }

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

    /** Returns the bits of an argument that is not an {@linkplain #isObject object}. */
    public long bits(int argument) {
        Object value = word(argument);
        if (value instanceof Float single) {
            return Float.floatToRawIntBits(single);
        } else if (value instanceof Double wide) {
            return Double.doubleToRawLongBits(wide);
        }
        return value == null ? 0 : ((Number) value).longValue();
    }

    /** Returns all that compiled code may assume of the arguments, as {@code compile} takes it. */
    List<List<Integer>> facts() {
        List<List<Integer>> facts = new ArrayList<>(arguments.length);
        for (int argument = 0; argument < arguments.length; argument++) {
            facts.add(List.of(isObject(argument) ? HeapObject.heapClass(arguments[argument]) : 0, sameAs(argument)));
        }
        return facts;
    }
}
