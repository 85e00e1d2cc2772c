package gpujit.programs.streams;

import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Streams for the agent to decide by itself. One has only one call, whose first elements are slow. */
public final class Unhurried {
    private Unhurried() {
    }

    /** Prints how many elements were visited just once, and a checksum of each kind that has nothing to gain. */
    public static void main(String[] arguments) {
        System.out.println(onlyOnce() + " " + tiny() + " " + throwing() + " " + nested());
    }

    private static long onlyOnce() {
        int[] visits = new int[5000];
        int first = Integer.MAX_VALUE - (visits.length - 1);
        IntStream.rangeClosed(first, Integer.MAX_VALUE).parallel().forEach(i -> {
            if (i == first || i == first + 200) {
                pause(50);
            }
            visits[i - first]++;
        });
        return IntStream.of(visits).filter(count -> count == 1).count();
    }

    private static long tiny() {
        long sum = 0;
        for (int round = 0; round < 2000; round++) {
            sum += IntStream.range(0, 1 + round % 50).parallel().map(i -> i * i).sum();
        }
        return sum;
    }

    private static int throwing() {
        int caught = 0;
        for (int round = 0; round < 100; round++) {
            try {
                IntStream.range(0, 100).parallel().map(i -> 1 / i).sum();
            } catch (ArithmeticException expected) {
                caught++;
            }
        }
        return caught;
    }

    /** The first call is long enough to earn the second a try. */
    private static long nested() {
        long sum = 0;
        for (int millis : new int[] {250, 0}) {
            sum += IntStream.range(0, 100).parallel().map(i -> {
                pause(i == 0 ? millis : 0);
                return IntStream.range(0, i).sum();
            }).sum();
        }
        return sum;
    }

    private static void pause(long millis) {
        for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end;) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }
}
