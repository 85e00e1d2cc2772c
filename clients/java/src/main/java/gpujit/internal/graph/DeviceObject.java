package gpujit.internal.graph;

import gpujit.internal.objects.LayoutField;
import gpujit.internal.objects.Shape;

/** What the device left of an object that it made: in the heap, on a stack, or as the scalars of a deopt record. */
public interface DeviceObject {
    /** Returns the reference by which others know it. */
    long reference();

    /** Returns its class. */
    Shape shape();

    /** Returns an array's length. */
    int length();

    /** Returns a field's bits. */
    long bits(LayoutField field);

    /** Returns an element's bits. */
    long element(int index);

    /** Sets the primitive fields of a blank JVM object of its class. */
    void copyPrimitives(Object object);

    /** Copies the elements of an array of primitives to a JVM array of its type and length. */
    void copyElements(Object array);
}
