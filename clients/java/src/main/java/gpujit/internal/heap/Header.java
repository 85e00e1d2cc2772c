package gpujit.internal.heap;

import java.lang.reflect.Array;

/** What the heap says of an object before its contents, and how many bytes those take. */
public record Header(int classNumber, int length, long contentBytes) {
    /** Returns the header of an array of primitives. */
    public static Header ofArray(Object array) {
        ElementType type = ElementType.of(array);
        int length = Array.getLength(array);
        return new Header(type.heapClass(), length, (long) length * type.bytes());
    }
}
