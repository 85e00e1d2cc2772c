package gpujit.internal.kernel;

/**
 * All that compiled code may assume of an argument.
 *
 * @param type its exact class, or null for null and for a primitive
 * @param sameAs the first argument that is the same object, which may be itself
 */
record Fact(Class<?> type, int sameAs) {
    // A record's own two methods take a JVM some 60 ms to link, and every first call needs them.
    @Override
    public boolean equals(Object other) {
        return other instanceof Fact fact && type == fact.type && sameAs == fact.sameAs;
    }

    @Override
    public int hashCode() {
        return 31 * System.identityHashCode(type) + sameAs;
    }
}
