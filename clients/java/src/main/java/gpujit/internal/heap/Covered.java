package gpujit.internal.heap;

/** A {@link Cover} with one run's values put in. No index in it wraps. */
public record Covered(Cover cover, long first, long pitch, int width) {
    /** Returns the first element of a work item. */
    long elementOf(long item) {
        return first + item / width * pitch + item % width * cover.step();
    }

    /** Returns whether each row begins where the one before it ends. */
    boolean isContiguous() {
        return pitch == (long) cover.step() * width;
    }

    /** Returns how many elements in a row, from the array's first, this many items write. */
    public long prefix(long items) {
        return first == 0 && isContiguous() ? items * cover.step() : 0;
    }
}
