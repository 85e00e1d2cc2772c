package gpujit.library;

/** The searches that the lists share. */
public final class Lists {
    private Lists() {}

    /** Unlike Objects.equals, the JDK's lists ask even an object that is the element. */
    private static boolean matches(Object sought, Object element) {
        return sought == null ? element == null : sought.equals(element);
    }

    public static int indexOf(Object[] elements, Object sought) {
        for (int i = 0; i < elements.length; i++) {
            if (matches(sought, elements[i])) {
                return i;
            }
        }
        return -1;
    }

    public static int lastIndexOf(Object[] elements, Object sought) {
        int i = elements.length - 1;
        while (i >= 0 && !matches(sought, elements[i])) {
            i--;
        }
        return i;
    }
}
