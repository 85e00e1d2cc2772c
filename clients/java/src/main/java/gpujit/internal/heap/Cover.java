package gpujit.internal.heap;

import gpujit.internal.rpc.Reply;

/**
 * What the compiler has proved of an array: item (x, y) writes no element but the {@code step} from
 * {@code first + step * x + pitch * y} on, and writes them all unless it deoptimizes.
 *
 * @param isRead whether work items may read any element
 * @param isPartial whether an item that deoptimizes may have written some of its elements
 */
public record Cover(Term first, int step, Term pitch, boolean isRead, boolean isPartial) {
    /** Rows with gaps between them are copied one by one, and shorter ones are quicker to compare with a snapshot. */
    private static final int SHORTEST_ROW = 64;

    /** A number that one of the kernel's arguments may have a part in. */
    record Term(int constant, int factor, int argument) {
        static Term parse(Reply term) {
            return new Term(term.get(0).asInt(), term.get(1).asInt(), term.get(2).asInt());
        }

        int in(long[] arguments) {
            return constant + factor * (int) arguments[argument];
        }
    }

    /** Returns null for nil. */
    public static Cover parse(Reply cover) {
        return cover.isNil() ? null : new Cover(Term.parse(cover.get("first")), cover.get("step").asInt(),
                Term.parse(cover.get("pitch")), cover.get("read").asFlag(), cover.get("partial").asFlag());
    }

    /** Returns the elements that one run covers, or null if an index would wrap or they are not worth knowing. */
    public Covered in(long[] arguments, int width, int height) {
        long start = first.in(arguments);
        long row = (long) step * width;
        long stride = height == 1 ? row : pitch.in(arguments);
        long toLastRow = stride * (height - 1);
        boolean wraps = start + Math.min(0, toLastRow) < Integer.MIN_VALUE
                || start + Math.max(0, toLastRow) + row > Integer.MAX_VALUE;
        return wraps || stride != row && row < SHORTEST_ROW ? null : new Covered(this, start, stride, width);
    }
}
