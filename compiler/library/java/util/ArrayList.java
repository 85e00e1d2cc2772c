package java.util;

import gpujit.library.Device;
import gpujit.library.ListCursor;
import gpujit.library.Lists;
import java.io.Serializable;

/** Elements can be read and replaced, but not added or removed. */
public class ArrayList<E> extends AbstractList<E> implements List<E>, RandomAccess, Cloneable, Serializable {
    private final E[] elements;

    private ArrayList() {
        throw Device.deoptimize();
    }

    @Override
    public int size() {
        return elements.length;
    }

    @Override
    public boolean isEmpty() {
        return elements.length == 0;
    }

    @Override
    public E get(int index) {
        return elements[index];
    }

    @Override
    public E set(int index, E element) {
        E previous = elements[index];
        elements[index] = element;
        return previous;
    }

    @Override
    public int indexOf(Object sought) {
        return Lists.indexOf(elements, sought);
    }

    @Override
    public int lastIndexOf(Object sought) {
        return Lists.lastIndexOf(elements, sought);
    }

    public E getFirst() {
        return elements[0];
    }

    public E getLast() {
        return elements[elements.length - 1];
    }

    @Override
    public boolean contains(Object sought) {
        return indexOf(sought) >= 0;
    }

    @Override
    public Iterator<E> iterator() {
        return new ListCursor<>(this);
    }

    /** Declared so that Object's is never taken for it. */
    @Override
    public boolean equals(Object other) {
        throw Device.deoptimize();
    }

    @Override
    public native int hashCode();
}
