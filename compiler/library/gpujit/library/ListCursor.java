package gpujit.library;

import java.util.Iterator;
import java.util.List;

/** Every list's iterator. No list changes its size on the device, so it needs no count of modifications. */
public final class ListCursor<E> implements Iterator<E> {
    private final List<E> list;
    private int cursor;

    public ListCursor(List<E> list) {
        this.list = list;
    }

    @Override
    public boolean hasNext() {
        return cursor < list.size();
    }

    @Override
    public E next() {
        E element = list.get(cursor);
        cursor++;
        return element;
    }
}
