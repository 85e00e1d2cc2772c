package conformance.harness;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Makes a case's arrays, the same each time, and remembers them for comparison.
 *
 * <p>Arrays come full of edge and random values. Use those for outputs too, so that a stray or missing store shows.
 */
public final class Inputs {
    /** An array, and how to name one of its elements in a failure. */
    record Tracked(Object array, IntFunction<String> elementName) {
    }

    private static final long SEED = 1;

    private SplittableRandom random = new SplittableRandom(SEED);
    private final List<Tracked> tracked = new ArrayList<>();
    private final int itemCount;
    private Throwable[] caught;

    Inputs(int itemCount) {
        this.itemCount = itemCount;
    }

    /** Makes the next array's contents depend on {@code seed}, and not on the arrays made before. */
    public Inputs seeded(long seed) {
        random = new SplittableRandom(seed);
        return this;
    }

    public boolean[] booleans(int length) {
        return (boolean[]) values(Primitive.BOOLEAN, length);
    }

    public byte[] bytes(int length) {
        return (byte[]) values(Primitive.BYTE, length);
    }

    public char[] chars(int length) {
        return (char[]) values(Primitive.CHAR, length);
    }

    public short[] shorts(int length) {
        return (short[]) values(Primitive.SHORT, length);
    }

    public int[] ints(int length) {
        return ints(length, index -> (Integer) Primitive.INT.random(random));
    }

    public int[] ints(int length, IntUnaryOperator element) {
        return track(IntStream.range(0, length).map(element).toArray());
    }

    public int[] intsBelow(int length, int bound) {
        return ints(length, index -> random.nextInt(bound));
    }

    public long[] longs(int length) {
        return track(IntStream.range(0, length).mapToLong(index -> (Long) Primitive.LONG.random(random)).toArray());
    }

    public float[] floats(int length) {
        return (float[]) values(Primitive.FLOAT, length);
    }

    /** Values between -1 and 1, for sums that one NaN or infinity would drown. */
    public float[] ordinaryFloats(int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (float) random.nextDouble(-1, 1);
        }
        return track(values);
    }

    public double[] doubles(int length) {
        return (double[]) values(Primitive.DOUBLE, length);
    }

    public double[] ordinaryDoubles(int length) {
        return track(random.doubles(length, -1, 1).toArray());
    }

    public int[] permutation(int length) {
        List<Integer> order = IntStream.range(0, length).boxed().collect(Collectors.toList());
        Collections.shuffle(order, new Random(random.nextLong()));
        return ints(length, order::get);
    }

    /** A place for the first exception that each work item catches. They are compared as escaped ones are. */
    public Throwable[] caught() {
        caught = track(new Throwable[itemCount]);
        return caught;
    }

    /** For a handler, with what {@link #caught} gave. */
    public static void note(Throwable[] caught, int item, Throwable exception) {
        caught[item] = caught[item] == null ? exception : caught[item];
    }

    /** Adds an array that the case made itself to those compared. */
    public <T> T track(T array) {
        int number = tracked.size();
        return track(array, index -> "element " + index + " of array " + number + " (a "
                + array.getClass().getSimpleName() + "; arrays count from 0 in the order made)");
    }

    public <T> T track(T array, IntFunction<String> elementName) {
        tracked.add(new Tracked(array, elementName));
        return array;
    }

    List<Tracked> tracked() {
        return tracked;
    }

    /** By work item. A later call may have a place of its own. */
    IntFunction<Throwable> latestCaught() {
        Throwable[] latest = caught;
        return item -> latest == null ? null : latest[item];
    }

    private Object values(Primitive type, int length) {
        Object array = type.newArray(length);
        for (int i = 0; i < length; i++) {
            Array.set(array, i, type.random(random));
        }
        return track(array);
    }
}
