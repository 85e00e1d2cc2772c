package gpujit.internal.finish;

/** Some of the work items that the JVM must finish: one thread's share at a time. */
@FunctionalInterface
interface Batch {
    /** Receives consecutive items that are in one state. The site is null for a kernel whose method is unknown. */
    @FunctionalInterface
    interface Visitor {
        void visit(long first, long count, Site site, long[] values);
    }

    /** Visits the items in rising order. */
    void forEach(Visitor visitor);
}
