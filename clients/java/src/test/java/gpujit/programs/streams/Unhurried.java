package gpujit.programs.streams;

import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Streams for the agent to decide by itself. One has only one call, whose first elements are slow. */
public final class Unhurried {
    private Unhurried() {
    }

    /** Prints how many elements were visited just once, and a checksum of many tiny streams. */
    public static void main(String[] arguments) {
        System.out.println(onlyOnce() + " " + tiny());
    }

    private static long onlyOnce() {
        int[] visits = new int[5000];
        int first = Integer.MAX_VALUE - (visits.length - 1);
        IntStream.rangeClosed(first, Integer.MAX_VALUE).parallel().forEach(i -> {
            if (i == first || i == first + 200) {
                for (long end = System.nanoTime() + 50_000_000; System.nanoTime() < end;) {
                    LockSupport.parkNanos(end - System.nanoTime());
                }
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
}
