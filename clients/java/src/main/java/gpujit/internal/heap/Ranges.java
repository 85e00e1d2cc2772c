package gpujit.internal.heap;

/** A set of work items, as ranges that rise and do not overlap. */
@FunctionalInterface
public interface Ranges {
    /** Receives one range, which is not empty and excludes its end. */
    @FunctionalInterface
    interface Visitor {
        /** Is called for each range in turn. */
        void visit(long start, long end);
    }

    /** Visits the ranges in order. */
    void forEach(Visitor visitor);
}
