package java.util;

import gpujit.library.Device;
import gpujit.library.ListCursor;
import gpujit.library.Lists;
import java.io.Serializable;

/** The lists that List.of makes. Only the JVM knows which of them may be searched for null. */
class ImmutableCollections {
    private ImmutableCollections() {}

    abstract static class AbstractImmutableList<E> extends AbstractCollection<E> implements List<E>, RandomAccess {
        public E getFirst() {
            return get(0);
        }

        public E getLast() {
            return get(size() - 1);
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

        @Override
        public native E set(int index, E element);

        @Override
        public native void add(int index, E element);

        @Override
        public native boolean addAll(int index, Collection<? extends E> added);

        @Override
        public native E remove(int index);

        @Override
        public native ListIterator<E> listIterator();

        @Override
        public native ListIterator<E> listIterator(int index);

        @Override
        public native List<E> subList(int from, int to);
    }

    static final class List12<E> extends AbstractImmutableList<E> implements Serializable {
        private final E[] elements;

        private List12() {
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
        public int indexOf(Object sought) {
            return Lists.indexOf(elements, Objects.requireNonNull(sought));
        }

        @Override
        public int lastIndexOf(Object sought) {
            return Lists.lastIndexOf(elements, Objects.requireNonNull(sought));
        }
    }

    static final class ListN<E> extends AbstractImmutableList<E> implements Serializable {
        private final E[] elements;

        private ListN() {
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
        public int indexOf(Object sought) {
            return Lists.indexOf(elements, Objects.requireNonNull(sought));
        }

        @Override
        public int lastIndexOf(Object sought) {
            return Lists.lastIndexOf(elements, Objects.requireNonNull(sought));
        }
    }
}
