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

    /** Returns what the layout's two flags come to. */
    public static Access of(boolean read, boolean written) {
        return written ? WRITE : read ? READ : NONE;
    }

    /** Returns whether work items may see what the elements were. */
    public boolean reads() {
        return this == READ || this == WRITE;
    }

    /** Returns whether work items may change elements. */
    public boolean writes() {
        return this == WRITE || this == FILL;
    }
}
