package sample;

import java.io.Serializable;

/** Call sites with conversions and flags, a client's stand-in for a lambda, and what little else reaches. */
final class Bridges {
    interface Mapper<T> {
        T map(T value);
    }

    /** The rig turns the zeros into dollars. Then its name and its one call site make it a stand-in. */
    static final class StandIn00Lambda implements Mapper<Integer> {
        @Override
        public native Integer map(Integer value);

        static Mapper<Integer> site(int[] table) {
            return value -> table[value];
        }
    }

    record Point(float x, long y) {}

    private Bridges() {}

    private static int halve(long value) {
        return (int) (value / 2);
    }

    public static void convert(int[] data, int i) {
        Mapper<Integer> mapper = (Mapper<Integer> & Serializable) Bridges::halve;
        data[i] = mapper.map(data[i]);
    }

    public static void standIn(Mapper<Integer> mapper, int[] data, int i) {
        data[i] = mapper.map(i);
    }

    public static void values(long[] out, int i) {
        out[i] = walk(new Point(i, out[i]), i % 5).y();
    }

    private static Point walk(Point from, int left) {
        return left <= 0 ? from : walk(new Point(from.x() / 2, from.y() + Math.round(from.x())), left - 1);
    }

    public static void vectors(Object[] out, long bits, int i) {
        Point[] made = new Point[Long.numberOfLeadingZeros(bits) % 3];
        made[0] = new Point(Integer.bitCount(i), bits);
        out[i] = made;
    }
}
