package conformance.harness;

import java.util.stream.Stream;

/** Shares a class's many cases between JVMs: {@code -Dconformance.part=2/8} takes the second of every eight. */
public final class Part {
    /** The JUnit tag of a class that heeds this. */
    public static final String TAG = "divisible";

    private static final int[] FRACTION = Stream.of(System.getProperty("conformance.part", "1/1").split("/"))
            .mapToInt(Integer::parseInt).toArray();

    private Part() {
    }

    public static boolean includes(long index) {
        return Math.floorMod(index, FRACTION[1]) == FRACTION[0] - 1;
    }
}
