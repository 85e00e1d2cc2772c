package gpujit.internal.finish;

/** Some of the work items that the JVM must finish: one thread's share at a time. */
@FunctionalInterface
interface Batch {
    /** Receives consecutive items that are in one state. */
    @FunctionalInterface
    interface Visitor {
        void visit(long first, long count, DeoptRecord record);
    }

    /** Visits the items in rising order. */
    void forEach(Visitor visitor);
}
