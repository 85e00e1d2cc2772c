package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Scenario.check;
import static conformance.harness.Scenario.checkCalls;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.each;
import static conformance.objects.Support.leaveEverySeventh;
import static conformance.objects.Support.someLeave;

import conformance.harness.Deopts;
import gpujit.Kernel;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Objects and arrays that outlive their work item become the JVM's, and no constructor runs twice. */
class AllocationTest {
    private static class Blank {
        boolean flag;
        byte tiny;
        char letter;
        short small;
        int whole;
        long wide;
        float single;
        double real;
        Object reference;
    }

    private static final class Full extends Blank {
        final long fixed;
        private final int[] own = {1, 2};

        Full(int seed) {
            flag = seed % 2 == 0;
            tiny = (byte) seed;
            letter = (char) -seed;
            small = (short) (seed << 6);
            whole = -seed;
            wide = (long) seed << 40;
            single = seed / -3f;
            real = seed / 7.0;
            reference = this;
            fixed = ~wide;
        }
    }

    private static class Registered {
        static final AtomicInteger MADE = new AtomicInteger();

        final int seenEarly;

        Registered(Registered[] registry, int[] visits, int i) {
            MADE.incrementAndGet();
            visits[i]++;
            registry[i] = this;
            seenEarly = size();
        }

        int size() {
            return -1;
        }
    }

    private static final class Sized extends Registered {
        private int size = 8;

        Sized(Registered[] registry, int[] visits, int i) {
            super(registry, visits, i);
            size += i;
        }

        @Override
        int size() {
            return size;
        }
    }

    private record Span(int from, long to) {
    }

    private record Tree(Tree left, Object payload, Tree right) {
    }

    private record Checked(int value) {
        Checked {
            if (value < 0) {
                throw new IllegalArgumentException("negative");
            }
        }
    }

    private record Doubled(int value) {
        Doubled {
            value *= 2;
        }
    }

    private record Counted(int[] visits, int index) {
        Counted {
            visits[index]++;
        }
    }

    private static final class Sheep implements Cloneable {
        int age;
        long tag = 77;
        int[] wool = new int[1];

        Sheep copy() {
            try {
                return (Sheep) super.clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    private static final class Unborn {
        static final int LIMIT = Integer.parseInt("broken");
    }

    @Test
    void fieldsOfEveryTypeSetOrLeftAtZero() {
        checkCalls((in, calls) -> {
            Blank[] out = new Blank[N];
            calls.forEach(N, i -> out[i] = new Full(i));
            // The memory of the first call is dirty by now.
            for (int round = 0; round < 2; round++) {
                int parity = round;
                calls.forEach(N, i -> out[i] = i % 2 == parity ? new Blank() : new Full(-i));
            }
        });
    }

    @Test
    void arraysOfEveryTypeAndManyLengths() {
        checkCalls((in, calls) -> {
            Object[] out = new Object[N];
            for (int round = 0; round < 2; round++) {
                int shift = round * 5;
                calls.forEach(N, i -> out[i] = newArray((i + shift) % 11, i % 19, ~i));
            }
        });
    }

    @Test
    void arraysOfSeveralDimensions() {
        check(in -> {
            Object[] out = new Object[N];
            return i -> {
                switch (i % 4) {
                    case 0 -> {
                        long[][] grid = new long[i % 3 + 1][i % 5 + 1];
                        grid[i % 3][i % 5] = i;
                        out[i] = grid;
                    }
                    case 1 -> out[i] = new byte[i % 3][2][i % 5];
                    case 2 -> out[i] = new Span[2][i % 3][];
                    default -> out[i] = new int[][] {{i}, null, {}, {1, -i}};
                }
            };
        });
    }

    @Test
    void aConstructorsEffectsHappenOnce() {
        checkCalls((in, calls) -> {
            Registered.MADE.set(0);
            calls.watchStatics(Registered.class);
            Registered[] registry = new Registered[N];
            int[] visits = in.ints(N);
            calls.forEach(N, i -> new Sized(registry, visits, i));
            calls.forEach(N, EVERY_SEVENTH, i -> new Sized(registry, visits, i).size += leaveEverySeventh(i));
        });
    }

    @Test
    void newObjectsShareEachOtherAndOldOnes() {
        check(in -> {
            Blank[] old = each(Blank[]::new, i -> new Blank());
            Object[] out = new Object[2 * N];
            return i -> {
                Blank first = new Blank();
                Blank second = new Blank();
                first.reference = second;
                second.reference = i % 3 == 0 ? first : i % 3 == 1 ? old[i] : out;
                old[i].reference = first;
                out[2 * i] = second;
                out[2 * i + 1] = i % 2 == 0 ? second : new Object();
            };
        });
    }

    @Test
    void aStoreAfterAnObjectHasEscaped() {
        check(in -> {
            Blank[] out = new Blank[N];
            return i -> {
                Blank made = new Blank();
                made.whole = i;
                out[i] = made;
                out[i].whole++;
                made.wide = made.whole;
            };
        });
    }

    @Test
    void recordsInRecordsAndInACycle() {
        check(in -> {
            Tree[] out = new Tree[N];
            return i -> {
                Object[] box = new Object[1];
                Blank holder = new Blank();
                Tree leaf = new Tree(null, new Span(i, -i), null);
                Tree root = new Tree(leaf, i % 2 == 0 ? box : holder, new Tree(leaf, "literal", null));
                box[0] = root;
                holder.reference = root;
                out[i] = root;
            };
        });
    }

    @Test
    void aLongChainOfNewRecords() {
        check(2, Deopts.NONE, in -> {
            Tree[] out = new Tree[2];
            return i -> {
                for (int depth = 0; depth < 6000; depth++) {
                    out[i] = new Tree(out[i], null, null);
                }
            };
        });
    }

    @Test
    void recordsWithBusyConstructorsThatDoNotEscape() {
        check(in -> {
            int[] out = in.ints(N);
            return i -> out[i] = new Doubled(i).value() + new Checked(i).value();
        });
    }

    @Test
    void aRecordWhoseConstructorOnlyChecksMayEscape() {
        check(in -> {
            Checked[] out = new Checked[N];
            return i -> out[i] = new Checked(i);
        });
    }

    @Test
    void aRecordThatChangesItsParameterDeoptimizesWhereItEscapes() {
        check(Deopts.where("unsupported", i -> i % 5 == 0), in -> {
            int[] visits = in.ints(N);
            Doubled[] out = new Doubled[N];
            return i -> {
                visits[i] += new Doubled(i).value();
                if (i % 5 == 0) {
                    out[i] = new Doubled(visits[i]);
                }
            };
        });
    }

    /** The JVM cannot resume in a record's constructor, so one must leave before its first effect. */
    @Test
    void aRecordWhoseConstructorHasAnEffect() {
        check(Deopts.where("call", i -> i % 5 == 0), in -> {
            int[] visits = in.ints(N);
            Counted[] out = new Counted[N];
            return i -> {
                visits[i] *= 3;
                if (i % 5 == 0) {
                    out[i] = new Counted(visits, i);
                }
            };
        });
    }

    @Test
    void clonedArrays() {
        check(in -> {
            short[][] shorts = each(short[][]::new, i -> in.shorts(i % 20));
            Object[] spans = new Span[] {new Span(1, 2), null};
            Object[] out = new Object[N];
            return i -> {
                short[] copy = shorts[i].clone();
                if (copy.length > 0) {
                    copy[0]++;
                }
                out[i] = i % 3 == 0 ? spans.clone() : copy;
            };
        });
    }

    /** The device has only the fields that the kernel uses, so it cannot copy a whole object. */
    @Test
    void aClonedObjectHasFieldsThatTheKernelNeverUses() {
        check(Deopts.where("call", i -> i % 5 == 0), in -> {
            Sheep[] flock = each(Sheep[]::new, i -> new Sheep());
            return i -> {
                flock[i].age += i;
                if (i % 5 == 0) {
                    flock[i] = flock[i].copy();
                }
            };
        });
    }

    @Test
    void anObjectOfAClassWhoseInitialiserFails() {
        check(Deopts.where("unsupported", i -> i % 100 == 9), in -> {
            Object[] out = new Object[N];
            return i -> {
                try {
                    out[i] = i % 100 == 9 ? new Unborn() : new Blank();
                } catch (LinkageError e) {
                    out[i] = "failed";
                }
            };
        });
    }

    @Test
    void aFullHeapIsLargerInTheNextCall() {
        checkCalls((in, calls) -> {
            int[] visits = in.ints(N);
            long[] sums = in.longs(N);
            Blank[] out = new Blank[N];
            Kernel kernel = i -> {
                visits[i]++;
                out[i] = new Blank();
                out[i].reference = new long[i % 16 == 0 ? 20_000 : 1];
                sums[i] += ((long[]) out[i].reference).length;
                // Only the small ones are left to compare.
                out[i].reference = i % 16 == 0 ? null : out[i].reference;
            };
            calls.forEach(N, someLeave("heap_full"), kernel);
            calls.forEach(N, kernel);
        });
    }

    @Test
    void anArrayTooLargeForAnyHeap() {
        checkCalls((in, calls) -> {
            int[] lengths = in.ints(N, i -> i == N - 1 ? Integer.MAX_VALUE : 0);
            Object[] out = new Object[N];
            Kernel kernel = i -> {
                try {
                    out[i] = lengths[i] == 0 ? null : new long[lengths[i]];
                } catch (OutOfMemoryError e) {
                    out[i] = "too large";
                }
            };
            calls.forEach(N, Deopts.where("heap_full", i -> i == N - 1), kernel);
            lengths[N - 1] = 3;
            calls.forEach(N, kernel);
        });
    }

    private static Object newArray(int type, int length, int last) {
        switch (type) {
            case 0:
                return new boolean[] {false, last % 2 == 0, true};
            case 1:
                byte[] bytes = new byte[length + 1];
                bytes[length] = (byte) last;
                return bytes;
            case 2:
                return new char[length];
            case 3:
                short[] shorts = new short[length + 1];
                shorts[length] = (short) last;
                return shorts;
            case 4:
                return new int[length];
            case 5:
                long[] longs = new long[length + 1];
                longs[length] = last;
                return longs;
            case 6:
                return new float[length];
            case 7:
                return new double[] {last, -0.0};
            case 8:
                Span[] spans = new Span[length + 1];
                spans[length] = new Span(last, length);
                return spans;
            case 9:
                return new Runnable[length];
            default:
                return new String[length][];
        }
    }
}
