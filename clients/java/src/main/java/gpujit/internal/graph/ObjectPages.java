package gpujit.internal.graph;

import java.util.Arrays;

/**
 * An array of objects in small pages, which are made when first written. One large array would be old from the start,
 * and for each reference stored in an old object the collector's barrier is a fence and more.
 */
final class ObjectPages {
    private static final int PAGE_SHIFT = 10;
    private static final int PAGE_MASK = (1 << PAGE_SHIFT) - 1;

    private Object[][] pages = new Object[1][];

    Object get(int index) {
        int page = index >>> PAGE_SHIFT;
        return page < pages.length && pages[page] != null ? pages[page][index & PAGE_MASK] : null;
    }

    void set(int index, Object object) {
        int page = index >>> PAGE_SHIFT;
        if (page >= pages.length || pages[page] == null) {
            addPage(page);
        }
        pages[page][index & PAGE_MASK] = object;
    }

    private void addPage(int page) {
        if (page >= pages.length) {
            pages = Arrays.copyOf(pages, 2 * page);
        }
        pages[page] = new Object[PAGE_MASK + 1];
    }
}
