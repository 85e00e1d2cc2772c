package gpujit.internal.objects;

/**
 * A field where one kernel has put it.
 *
 * @param index among the layout's fields
 * @param offset from the start of the header
 * @param read whether work items may read it in an object that existed before the run
 * @param written whether they may write it there
 * @param member null if the JVM has no objects of the class
 */
public record LayoutField(int index, String name, Kind kind, int offset, boolean read, boolean written, Member member) {
    /** Returns whether it holds a reference. */
    public boolean isReference() {
        return kind == Kind.REFERENCE;
    }
}
