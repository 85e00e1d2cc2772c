package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Deopts.NONE;
import static conformance.harness.Scenario.check;
import static conformance.harness.Scenario.checkCalls;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.each;
import static conformance.objects.Support.leaveEverySeventh;

import conformance.harness.Deopts;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** The atomic classes: each method's result, and no update lost under contention. */
class AtomicTest {
    private record Entry(int item, Entry next) {
    }

    @Test
    void everyItemDrawsADifferentTicket() {
        checkCalls((in, calls) -> {
            AtomicInteger narrow = new AtomicInteger(Integer.MAX_VALUE - 500);
            AtomicLong wide = new AtomicLong((1L << 32) - 500);
            int[] tickets = new int[N];
            long[] wideTickets = new long[N];
            calls.forEachThen(N, NONE, i -> {
                tickets[i] = narrow.getAndIncrement();
                wideTickets[i] = i % 3 == 0 ? 0 : wide.addAndGet(3);
            }, () -> {
                Arrays.sort(tickets);
                Arrays.sort(wideTickets);
            });
        });
    }

    @Test
    void histograms() {
        check(20 * N, NONE, in -> {
            AtomicIntegerArray counts = new AtomicIntegerArray(7);
            AtomicLongArray sums = new AtomicLongArray(3);
            return i -> {
                counts.incrementAndGet(i * i % 7);
                sums.getAndAdd(i % 3, (long) i << 24);
            };
        });
    }

    @Test
    void compareAndSetLoops() {
        check(203, NONE, in -> {
            AtomicLong product = new AtomicLong(1);
            AtomicInteger maximum = new AtomicInteger(Integer.MIN_VALUE);
            AtomicIntegerArray masks = new AtomicIntegerArray(2);
            int[] values = in.ints(N);
            return i -> {
                long seen;
                do {
                    seen = product.get();
                } while (!product.compareAndSet(seen, seen * (2 * i + 1)));
                maximum.accumulateAndGet(values[i] >> 1, Math::max);
                masks.getAndUpdate(i % 2, mask -> mask ^ values[i]);
            };
        });
    }

    /** A weak one may fail for no reason, so only a loop of them has a result to compare. */
    @Test
    void weakCompareAndSetLoops() {
        check(203, NONE, in -> {
            AtomicInteger[] ints = each(AtomicInteger[]::new, AtomicInteger::new);
            AtomicLong[] longs = each(AtomicLong[]::new, AtomicLong::new);
            AtomicBoolean[] flags = each(AtomicBoolean[]::new, i -> new AtomicBoolean());
            AtomicIntegerArray narrow = new AtomicIntegerArray(N);
            AtomicLongArray wide = new AtomicLongArray(N);
            AtomicReference<Object> reference = new AtomicReference<>();
            return i -> {
                boolean done = false;
                while (!done) {
                    done = switch (i % 12) {
                        case 0 -> ints[i].weakCompareAndSetPlain(i, -1);
                        case 1 -> ints[i].weakCompareAndSetVolatile(i, -1);
                        case 2 -> longs[i].weakCompareAndSetPlain(i, -1);
                        case 3 -> longs[i].weakCompareAndSetVolatile(i, -1);
                        case 4 -> flags[i].weakCompareAndSetPlain(false, true);
                        case 5 -> flags[i].weakCompareAndSetVolatile(false, true);
                        case 6 -> narrow.weakCompareAndSetPlain(i, 0, i);
                        case 7 -> narrow.weakCompareAndSetVolatile(i, 0, i);
                        case 8 -> wide.weakCompareAndSetPlain(i, 0, i);
                        case 9 -> wide.weakCompareAndSetVolatile(i, 0, i);
                        case 10 -> reference.weakCompareAndSetPlain(reference.get(), ints);
                        default -> reference.weakCompareAndSetVolatile(reference.get(), ints);
                    };
                }
            };
        });
    }

    @Test
    void oneItemWinsAFlag() {
        check(in -> {
            AtomicBoolean taken = new AtomicBoolean();
            int[] winners = new int[1];
            return i -> {
                if (taken.compareAndSet(false, true)) {
                    winners[0]++;
                }
            };
        });
    }

    @Test
    void aLockFreeStackOfNewRecords() {
        checkCalls((in, calls) -> {
            AtomicReference<Entry> top = new AtomicReference<>();
            int[] pushes = new int[203];
            calls.forEachThen(pushes.length, NONE, i -> {
                Entry below;
                do {
                    below = top.get();
                } while (!top.compareAndSet(below, new Entry(i, below)));
                pushes[i] += 10;
            }, () -> {
                for (Entry entry = top.getAndSet(null); entry != null; entry = entry.next()) {
                    pushes[entry.item()]++;
                }
            });
        });
    }

    @Test
    void resumedItemsAddToWhatTheDeviceCounted() {
        check(EVERY_SEVENTH, in -> {
            AtomicLong total = new AtomicLong();
            return i -> {
                total.addAndGet(i);
                total.addAndGet((long) leaveEverySeventh(i) << 32);
            };
        });
    }

    @Test
    void anIndexOutOfBounds() {
        check(Deopts.where("call", i -> i % 300 == 0), in -> {
            AtomicIntegerArray counts = new AtomicIntegerArray(2);
            return i -> {
                counts.incrementAndGet(0);
                counts.incrementAndGet(i % 300 == 0 ? 2 - i : 1);
            };
        });
    }

    @Test
    void atomicsMadeInTheKernel() {
        check(203, NONE, in -> {
            long[] seeds = in.longs(3);
            Object[] out = new Object[N];
            return i -> {
                AtomicInteger temporary = new AtomicInteger(i);
                temporary.addAndGet(5);
                out[i] = switch (i % 8) {
                    case 0 -> new AtomicInteger();
                    case 1 -> new AtomicLong(temporary.get());
                    case 2 -> new AtomicBoolean(i % 3 == 0);
                    case 3 -> new AtomicReference<>(new Entry(i, null));
                    case 4 -> new AtomicIntegerArray(i % 5);
                    case 5 -> new AtomicLongArray(seeds);
                    case 6 -> new AtomicIntegerArray(new int[] {i});
                    default -> new AtomicLongArray(i % 5);
                };
            };
        });
    }

    @Test
    void everyMethodOfAtomicInteger() {
        check(in -> {
            int[] values = in.ints(N);
            AtomicInteger[] atomics = each(AtomicInteger[]::new, i -> new AtomicInteger(values[i / 2]));
            double[] out = in.doubles(N);
            return i -> {
                AtomicInteger atomic = atomics[i];
                int guess = i % 3 == 0 ? values[i / 2] : values[i];
                out[i] = switch (i % 17) {
                    case 0 -> atomic.getAndSet(i);
                    case 1 -> atomic.getAndIncrement();
                    case 2 -> atomic.getAndDecrement();
                    case 3 -> atomic.getAndAdd(guess);
                    case 4 -> atomic.incrementAndGet();
                    case 5 -> atomic.decrementAndGet();
                    case 6 -> atomic.addAndGet(guess);
                    case 7 -> atomic.compareAndSet(guess, i) ? 1 : 0;
                    case 8 -> atomic.compareAndExchange(guess, i);
                    case 9 -> atomic.getAndUpdate(value -> value * i);
                    case 10 -> atomic.updateAndGet(value -> value * i);
                    case 11 -> atomic.getAndAccumulate(i, (value, term) -> value - term);
                    case 12 -> atomic.accumulateAndGet(i, (value, term) -> value - term);
                    case 13 -> atomic.intValue() + atomic.longValue() + atomic.floatValue() + atomic.doubleValue();
                    case 14 -> {
                        atomic.set(i);
                        yield atomic.get();
                    }
                    case 15 -> {
                        atomic.lazySet(i);
                        yield atomic.get();
                    }
                    default -> atomic.get();
                };
            };
        });
    }

    @Test
    void everyMethodOfAtomicLong() {
        check(in -> {
            long[] values = in.longs(N);
            AtomicLong[] atomics = each(AtomicLong[]::new, i -> new AtomicLong(values[i / 2]));
            long[] out = in.longs(N);
            return i -> {
                AtomicLong atomic = atomics[i];
                long guess = values[i / 2] ^ (i % 3 == 0 ? 0 : 1L << i);
                out[i] = switch (i % 17) {
                    case 0 -> atomic.getAndSet(-i);
                    case 1 -> atomic.getAndIncrement();
                    case 2 -> atomic.getAndDecrement();
                    case 3 -> atomic.getAndAdd(guess);
                    case 4 -> atomic.incrementAndGet();
                    case 5 -> atomic.decrementAndGet();
                    case 6 -> atomic.addAndGet(guess);
                    case 7 -> atomic.compareAndSet(guess, -i) ? 1 : 0;
                    case 8 -> atomic.compareAndExchange(guess, -i);
                    case 9 -> atomic.getAndUpdate(value -> value * i);
                    case 10 -> atomic.updateAndGet(value -> value * i);
                    case 11 -> atomic.getAndAccumulate(i, (value, term) -> value - term);
                    case 12 -> atomic.accumulateAndGet(i, (value, term) -> value - term);
                    case 13 -> atomic.intValue() + atomic.longValue()
                            + (long) (atomic.floatValue() - atomic.doubleValue());
                    case 14 -> {
                        atomic.set(-i);
                        yield atomic.get();
                    }
                    case 15 -> {
                        atomic.lazySet(-i);
                        yield atomic.get();
                    }
                    default -> atomic.get();
                };
            };
        });
    }

    @Test
    void everyMethodOfTheArrays() {
        check(in -> {
            int[] ints = in.ints(N);
            long[] longs = in.longs(N);
            AtomicIntegerArray narrow = new AtomicIntegerArray(ints);
            AtomicLongArray wide = new AtomicLongArray(longs);
            long[] out = in.longs(N);
            return i -> {
                int miss = i % 3 == 0 ? 0 : 1;
                out[i] = switch (i % 16) {
                    case 0 -> narrow.getAndSet(i, i) + 3 * wide.getAndSet(i, -i);
                    case 1 -> narrow.getAndIncrement(i) + 3 * wide.getAndIncrement(i);
                    case 2 -> narrow.getAndDecrement(i) + 3 * wide.getAndDecrement(i);
                    case 3 -> narrow.getAndAdd(i, i) + 3 * wide.getAndAdd(i, longs[i]);
                    case 4 -> narrow.incrementAndGet(i) + 3 * wide.incrementAndGet(i);
                    case 5 -> narrow.decrementAndGet(i) + 3 * wide.decrementAndGet(i);
                    case 6 -> narrow.addAndGet(i, i) + 3 * wide.addAndGet(i, longs[i]);
                    case 7 -> (narrow.compareAndSet(i, ints[i] + miss, i) ? 1 : 0)
                            + (wide.compareAndSet(i, longs[i] + miss, i) ? 2 : 0);
                    case 8 -> narrow.compareAndExchange(i, ints[i] + miss, i)
                            + 3 * wide.compareAndExchange(i, longs[i] + miss, i);
                    case 9 -> narrow.getAndUpdate(i, value -> ~value) + 3 * wide.getAndUpdate(i, value -> ~value);
                    case 10 -> narrow.updateAndGet(i, value -> ~value) + 3 * wide.updateAndGet(i, value -> ~value);
                    case 11 -> narrow.getAndAccumulate(i, i, Math::min) + 3 * wide.getAndAccumulate(i, i, Math::min);
                    case 12 -> narrow.accumulateAndGet(i, i, Math::max) + 3 * wide.accumulateAndGet(i, i, Math::max);
                    case 13 -> {
                        narrow.set(i, wide.length());
                        wide.set(i, narrow.length());
                        yield 0;
                    }
                    case 14 -> {
                        narrow.lazySet(i, i);
                        wide.lazySet(i, -i);
                        yield 0;
                    }
                    default -> narrow.get(i) + 3 * wide.get(i);
                };
            };
        });
    }

    @Test
    void everyMethodOfAtomicBooleanAndAtomicReference() {
        check(in -> {
            Entry[] entries = each(Entry[]::new, i -> new Entry(i, null));
            AtomicBoolean[] flags = each(AtomicBoolean[]::new, i -> new AtomicBoolean(i % 2 == 0));
            Object[] references = each(Object[]::new, i -> new AtomicReference<>(entries[i]));
            Object[] out = new Object[N];
            return i -> {
                @SuppressWarnings("unchecked")
                AtomicReference<Entry> reference = (AtomicReference<Entry>) references[i];
                AtomicBoolean flag = flags[i];
                Entry guess = i % 3 == 0 ? entries[i] : new Entry(i, null);
                out[i] = switch (i % 11) {
                    case 0 -> flag.getAndSet(i % 3 == 0);
                    case 1 -> flag.compareAndSet(i % 3 == 0, i % 5 == 0);
                    case 2 -> flag.compareAndExchange(i % 3 == 0, i % 5 == 0);
                    case 3 -> reference.getAndSet(guess);
                    case 4 -> reference.compareAndSet(guess, null);
                    case 5 -> reference.compareAndExchange(guess, entries[0]);
                    case 6 -> reference.getAndUpdate(entry -> new Entry(-i, entry));
                    case 7 -> reference.updateAndGet(entry -> new Entry(-i, entry));
                    case 8 -> reference.accumulateAndGet(guess, (entry, term) -> new Entry(entry.item(), term));
                    case 9 -> reference.getAndAccumulate(guess, (entry, term) -> term);
                    default -> {
                        flag.set(!flag.get());
                        reference.set(guess);
                        if (i % 5 == 0) {
                            flag.lazySet(true);
                            reference.lazySet(null);
                        }
                        yield reference.get();
                    }
                };
            };
        });
    }
}
