package gpujit.internal.heap;

/** What the compiler found that a kernel may do to an array's elements. */
public enum Access {
    /** It touches none. */
    NONE,
    /** It only reads. */
    READ,
    /** It may read and write any. */
    WRITE,
    /** Item x writes element x and no other, unless it deoptimizes, and no item reads. */
    FILL;

    /** Returns the access with this name in the protocol, or the safest for a name from a later version. */
    public static Access named(String name) {
        for (Access access : values()) {
            if (access.name().equalsIgnoreCase(name)) {
                return access;
            }
        }
        return WRITE;
    }

    boolean writes() {
        return this == WRITE || this == FILL;
    }
}
