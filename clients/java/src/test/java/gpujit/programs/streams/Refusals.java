package gpujit.programs.streams;

import static gpujit.programs.streams.Cases.results;
import static gpujit.programs.streams.Cases.thrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedList;
import java.util.List;
import java.util.Set;
import java.util.Spliterator;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;

/** The streams that must stay on the JVM. */
final class Refusals {
    private static final String SHARES = "because it uses a volatile field, an atomic or a monitor";

    /** No kernel writes it, so the compiler would like to take it for a constant. */
    private static volatile int setting = 3;

    private static final class Account {
        private volatile int limit = 5;
        private int balance;

        synchronized void pay(int amount) {
            balance += amount;
        }

        int limitAfter(int depth) {
            return depth == 0 ? limit : 1 + limitAfter(depth - 1);
        }
    }

    private Refusals() {
    }

    private static IntStream hundred() {
        return IntStream.range(0, 100).parallel();
    }

    @Runs(SHARES)
    static Object whatOtherThreadsMayShare() {
        AtomicInteger counter = new AtomicInteger();
        AtomicLongArray counters = new AtomicLongArray(4);
        Account account = new Account();
        IntUnaryOperator indirect = i -> i * setting;
        hundred().forEach(counter::addAndGet);
        hundred().forEach(i -> counters.incrementAndGet(i % 4));
        hundred().forEach(i -> account.pay(i));
        hundred().forEach(i -> {
            synchronized (account) {
                account.balance++;
            }
        });
        return results(hundred().map(i -> counter.get()).sum(), counters, account.balance,
                hundred().map(i -> indirect.applyAsInt(i)).sum(), hundred().map(account::limitAfter).sum());
    }

    @Runs({"other than map and filter: Sorted", "other than map and filter: peek", "other than map and filter: .*While",
        "more than 6 operations", "neither IntStream.range nor", "must go straight to forEach"})
    static Object otherOperationsAndSources() {
        List<Integer> list = new ArrayList<>(List.of(1, 2, 3, 4));
        Spliterator<Integer> half = list.spliterator();
        half.trySplit();
        Set<Integer> seen = ConcurrentHashMap.newKeySet();
        StreamSupport.stream(half, true).forEach(seen::add);
        new LinkedList<>(List.of(7)).parallelStream().forEach(seen::add);
        list.parallelStream().filter(i -> i == 1).forEach(seen::add);
        IntStream deep = hundred();
        for (int stage = 0; stage < 7; stage++) {
            deep = deep.map(i -> i + 1);
        }
        return results(seen, deep.sum(), hundred().peek(i -> { }).sum(), hundred().map(i -> -i).sorted().toArray(),
                hundred().takeWhile(i -> i < 5).count(), IntStream.of(1, 2).parallel().map(i -> i).sum());
    }

    @Runs("because it is empty")
    static Object emptyAndReversedRanges() {
        Arrays.parallelSetAll(new int[0], i -> 1 / i);
        return results(IntStream.range(3, 3).parallel().map(i -> i).min(),
                IntStream.range(9, 3).parallel().map(i -> i).toArray(),
                IntStream.rangeClosed(9, 3).parallel().mapToDouble(i -> i).sum());
    }

    @Runs({"because it calls no function", "more than 2\\^31"})
    static Object countSkipsMap() {
        int[] visits = new int[100];
        return results(hundred().map(i -> visits[i]++).count(), visits,
                IntStream.rangeClosed(Integer.MIN_VALUE, Integer.MAX_VALUE).parallel().map(i -> i).count());
    }

    @Runs({})
    static Object sequentialStreamsKeepTheirOrderAndTraces() {
        int[] last = new int[1];
        hundred().map(i -> i).sequential().forEach(i -> last[0] = last[0] * 31 + i);
        return results(last, IntStream.range(0, 1).map(i -> new Throwable().getStackTrace().length).sum());
    }

    @Runs("made by java.util.function.IntUnaryOperator, which the agent does not hook")
    static Object functionOfTheJdk() {
        return hundred().map(IntUnaryOperator.identity()).sum();
    }

    @Runs("a pool of the program's own")
    static Object ownPool() {
        ForkJoinPool pool = new ForkJoinPool(2);
        long inPool = pool.submit(() -> hundred().filter(i -> ForkJoinTask.getPool() == pool).count()).join();
        pool.shutdown();
        return inPool;
    }

    @Runs("because its thread was interrupted")
    static Object interrupted() {
        Thread.currentThread().interrupt();
        return results(hundred().map(i -> i * 2).sum(), Thread.interrupted());
    }

    @Runs("of its \\d+ work items deoptimized, the first for call")
    static Object threadLocalsAndStrings() {
        ThreadLocal<int[]> scratch = ThreadLocal.withInitial(() -> new int[1]);
        int[] visits = new int[100];
        hundred().forEach(i -> {
            visits[i]++;
            scratch.get()[0] = i;
            visits[i] += scratch.get()[0];
        });
        return results(visits, hundred().map(i -> ("#" + i).length()).sum());
    }

    @Runs({"because it throws: zero_divisor at .*Refusals.java", "because it throws: throw", "bounds_check",
        "store_check", "its function is null"})
    static Object exceptions() {
        Object[] strings = new String[100];
        int[] tooShort = new int[99];
        return results(thrownBy(() -> hundred().map(i -> 1 / (i - 50)).sum()),
                thrownBy(() -> hundred().forEach(i -> tooShort[i] = i)),
                thrownBy(() -> Arrays.parallelSetAll(strings, i -> i)),
                thrownBy(() -> hundred().forEach(i -> {
                    if (i == 99) {
                        throw new IllegalStateException();
                    }
                })),
                thrownBy(() -> hundred().forEach(null)), thrownBy(() -> Arrays.parallelSetAll((int[]) null, i -> i)),
                thrownBy(() -> ((IntStream) null).sum()));
    }

    /** The device's results are dropped, so each item's effect comes once, from the JVM. */
    @Runs("because it throws")
    static Object caughtExceptions() {
        int[] visits = new int[100];
        hundred().forEach(i -> {
            visits[i]++;
            try {
                visits[i] += 100 / (i - 50);
            } catch (ArithmeticException caught) {
                visits[i] -= 9;
            }
        });
        return visits;
    }
}
