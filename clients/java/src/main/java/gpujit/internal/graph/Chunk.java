package gpujit.internal.graph;

/**
 * A piece of a graph that one thread copies: whole objects, but for an array of references that is larger than a piece.
 *
 * @param start in bytes from the globals' header
 * @param endObject one more than the number of the last object that has any part in it
 * @param firstEdge the number of the first reference in it that the walk followed
 * @param written whether work items may write any of it
 */
record Chunk(long start, int bytes, int firstObject, int endObject, int firstEdge, boolean written) {
    /** Returns the first element in this chunk of an array of references whose elements start at a position. */
    int firstElement(long elements) {
        return (int) (Math.max(0, start - elements) / Integer.BYTES);
    }

    /** Returns one more than the last. */
    int endElement(long elements, int length) {
        return (int) Math.min(length, (start + bytes - elements) / Integer.BYTES);
    }
}
