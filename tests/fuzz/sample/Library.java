package sample;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** The classes of the JDK that the device has its own versions of. */
final class Library {
    private String name;
    private Integer count;
    private Object[] things;
    private ArrayList<Integer> spare;

    enum Colour { RED, GREEN }

    private Library() {}

    public void strings(int[] out, int i) {
        out[i] = name.charAt(i % 4) + "four".length() + (name.equals(things[i]) ? name.hashCode() : 0);
    }

    public static void lists(List<Integer> list, Colour colour, int[] out, int i) {
        for (int value : list) {
            out[i] += value + colour.ordinal();
        }
    }

    public void boxes(int i) {
        things[i] = count + spare.size() + i * 100;
    }

    public static void atomics(AtomicLong sum, AtomicIntegerArray bins, AtomicReference<Object> last, int i) {
        sum.addAndGet(bins.incrementAndGet(i % 8));
        last.compareAndSet(last.get(), sum);
    }

    public static void copies(int[] data, Object[] things, String[] names, int i) {
        System.arraycopy(data, i, data, data[i], 3);
        things[i] = Arrays.copyOf(names, i % 3);
    }
}
