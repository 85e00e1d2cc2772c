package gpujit.internal.kernel;

/**
 * All that compiled code may assume of an argument.
 *
 * @param type its exact class, or null for null and for a primitive
 * @param sameAs the first argument that is the same object, which may be itself
 */
record Fact(Class<?> type, int sameAs) {
}
