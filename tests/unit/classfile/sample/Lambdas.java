package sample;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Each method with a body has one call site. */
abstract class Lambdas {
    interface Marker {}

    interface Mixed {
        double mix(byte first, char second, long third, float fourth);
    }

    interface Loose {
        Object name(String text);
    }

    interface Generic<T> {
        String name(T text);
    }

    interface Both extends Loose, Generic<String> {}

    static final class StandIn {
        Runnable only = Thread::yield;
    }

    static final class Twins {
        int sister;
        int second;
    }

    static native long wide(long first, float second, double third, double fourth);

    static native long next(long value);

    static native <T> T same(T value);

    static LongConsumer capturing(double scale, int[] values) {
        return index -> values[(int) index] = (int) scale;
    }

    static Mixed widening() {
        return Lambdas::wide;
    }

    static Function<Character, Object> boxing() {
        return Lambdas::next;
    }

    static ToLongFunction<Integer> anyNumber() {
        return Lambdas::same;
    }

    static Predicate<Boolean> anyBoolean() {
        return Lambdas::same;
    }

    static LongConsumer discarding() {
        return Lambdas::next;
    }

    static IntFunction<StringBuilder> constructing() {
        return StringBuilder::new;
    }

    static ToIntFunction<List<?>> unbound() {
        return List::size;
    }

    static Supplier<String> bound(String text) {
        return text::trim;
    }

    static Runnable marked() {
        return (Runnable & Marker & Serializable) Thread::yield;
    }

    static Both bridged() {
        return String::trim;
    }

    static String joining(int number) {
        return "number " + number;
    }
}
