package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.connection;
import static conformance.harness.Conformance.large;
import static conformance.harness.Deopts.NONE;
import static conformance.harness.Scenario.check;
import static conformance.harness.Scenario.checkCalls;
import static conformance.objects.Support.each;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import conformance.harness.Calls;
import conformance.harness.Mode;
import gpujit.Gpu;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Graphs of every shape go to the device and come back as the same objects. */
class GraphTest {
    private static final class Node {
        int value;
        Node next;
        Node previous;

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    private static final class Colour {
        final float red;
        final float green;
        final float blue;

        Colour(float red, float green, float blue) {
            this.red = red;
            this.green = green;
            this.blue = blue;
        }
    }

    private static final class Palette {
        Colour chosen;

        void choose(Calls calls, float shade) {
            calls.forEach(20, i -> {
                if (i == 1) {
                    chosen = new Colour(shade, shade + i, shade * 2);
                }
            });
        }
    }

    private static final class Extremes {
        byte tiny;
        short small;
        int whole;
        long wide;
        final int direction;
        final int distance;

        Extremes(int number) {
            int kind = number % 4;
            tiny = new byte[] {Byte.MIN_VALUE, Byte.MAX_VALUE, -1, 1}[kind];
            small = new short[] {Short.MAX_VALUE, -1, 1, Short.MIN_VALUE}[kind];
            whole = new int[] {-1, 1, Integer.MIN_VALUE, Integer.MAX_VALUE}[kind];
            wide = new long[] {1, Long.MIN_VALUE, Long.MAX_VALUE, -1}[kind];
            direction = number / 4 % 3;
            distance = number / 12 - 5;
        }

        List<Number> values() {
            return List.of(tiny, small, whole, wide);
        }

        void shift() {
            switch (direction) {
                case 0 -> {
                    tiny <<= distance;
                    small <<= distance;
                    whole <<= distance;
                    wide <<= distance;
                }
                case 1 -> {
                    tiny >>= distance;
                    small >>= distance;
                    whole >>= distance;
                    wide >>= distance;
                }
                default -> {
                    tiny >>>= distance;
                    small >>>= distance;
                    whole >>>= distance;
                    wide >>>= distance;
                }
            }
        }
    }

    private record Bucket(int[] counts, Bucket[] neighbours) {
    }

    private static Node chain(int length) {
        Node head = null;
        for (int value = length - 1; value >= 0; value--) {
            head = new Node(value, head);
        }
        return head;
    }

    private static Node reverse(Node head) {
        Node reversed = null;
        while (head != null) {
            Node rest = head.next;
            head.next = reversed;
            reversed = head;
            head = rest;
        }
        return reversed;
    }

    @Test
    void oneItemStoresANewObjectInAFieldOfThis() {
        checkCalls((in, calls) -> {
            Palette palette = new Palette();
            palette.choose(calls, 0.25f);
            Colour first = palette.chosen;
            palette.choose(calls, 4);
            Colour second = palette.chosen;
            System.gc();
            assertNotSame(first, second);
            assertArrayEquals(new float[] {0.25f, 1.25f, 0.5f, 4, 5, 8},
                    new float[] {first.red, first.green, first.blue, second.red, second.green, second.blue});
        });
    }

    @Test
    void aListOfObjectsThatShiftTheirOwnFields() {
        check(in -> {
            List<Extremes> list = new ArrayList<>(List.of(each(Extremes[]::new, Extremes::new)));
            return i -> list.get(i).shift();
        });
    }

    @Test
    void theSameListWithOneObjectForEachItem() {
        List<Extremes> list = new ArrayList<>(List.of(each(Extremes[]::new, Extremes::new)));
        assertEquals(N, connection(Mode.PLAIN).forEach(list, Extremes::shift).finishedOnDevice());
        for (int i = 0; i < N; i++) {
            Extremes expected = new Extremes(i);
            expected.shift();
            assertEquals(expected.values(), list.get(i).values(), "Object " + i);
        }
    }

    @Test
    void aRingIsWalkedBothWays() {
        check(in -> {
            Node[] ring = each(Node[]::new, i -> new Node(i * i, null));
            for (int i = 0; i < N; i++) {
                ring[i].next = ring[(i + 1) % N];
                ring[i].next.previous = ring[i];
            }
            long[] out = in.longs(N);
            return i -> {
                Node node = ring[i];
                for (int step = 0; step < i % 9; step++) {
                    node = i % 2 == 0 ? node.next : node.previous.previous;
                    out[i] += node.value;
                }
                out[i] += node == ring[0] ? 1 : 0;
            };
        });
    }

    @Test
    void listsAreReversedCutAndTiedInLoops() {
        check(in -> {
            Node[] heads = each(Node[]::new, i -> chain(i % 6));
            return i -> {
                Node last = heads[i];
                heads[i] = reverse(last);
                if (i % 6 == 5) {
                    last.next = heads[i];
                } else if (i % 6 == 4) {
                    heads[i].next = heads[i].next.next;
                }
            };
        });
    }

    @Test
    void jaggedArraysWithSharedEmptyAndMissingRows() {
        check(in -> {
            double[] shared = in.doubles(3);
            double[][] rows =
                    each(double[][]::new, i -> i % 11 == 0 ? null : i % 5 == 0 ? shared : in.doubles(i % 4));
            return i -> {
                double[] row = rows[i];
                if (row == null) {
                    rows[i] = shared;
                } else if (row != shared) {
                    for (int k = 0; k < row.length; k++) {
                        row[k] += shared[k];
                    }
                }
            };
        });
    }

    @Test
    void threeDimensionsOfSmallElements() {
        check(in -> {
            byte[][][] bytes = new byte[11][13][8];
            boolean[][][] flags = new boolean[11][13][8];
            char[][] letters = new char[2][N];
            return i -> {
                bytes[i % 11][i / 11 % 13][i / 143] -= (byte) i;
                flags[i / 104][i / 8 % 13][i % 8] = i % 3 == 0;
                letters[i & 1][i]--;
            };
        });
    }

    @Test
    void anArrayThatIsBothCapturedAndInTheGraph() {
        check(in -> {
            int[] counts = in.ints(N);
            Bucket[] buckets = new Bucket[2];
            buckets[0] = new Bucket(counts, buckets);
            buckets[1] = new Bucket(in.ints(N), buckets);
            return i -> {
                counts[i] = i;
                buckets[i % 2].neighbours()[i / 2 % 2].counts()[i] += 1000;
                counts[i] *= 2;
            };
        });
    }

    @Test
    void anArrayOfEverythingThatHoldsItself() {
        check(in -> {
            Object[] kinds = {null, null, new int[2], "text", 1234L, new Node(7, null), new String[1], new Object(),
                Thread.State.NEW, String.class};
            kinds[0] = kinds;
            Object[] out = new Object[N];
            return i -> out[i] = ((Object[]) kinds[0])[i % kinds.length];
        });
    }

    @Test
    void aKeptArrayReachedThroughAField() {
        int[] counts = new int[N];
        Bucket[] buckets = {new Bucket(counts, null), new Bucket(new int[N], null)};
        Gpu gpu = connection(Mode.PLAIN);
        try (Gpu.Resident kept = gpu.keep(counts)) {
            for (int step = 0; step < 3; step++) {
                assertEquals(N, gpu.forEach(N, i -> buckets[i % 2].counts()[i] += i).finishedOnDevice());
            }
            assertArrayEquals(new int[N], counts, "The device's copy is the truth");
        }
        assertArrayEquals(IntStream.range(0, N).map(i -> i % 2 == 0 ? 3 * i : 0).toArray(), counts);
        assertArrayEquals(IntStream.range(0, N).map(i -> i % 2 == 1 ? 3 * i : 0).toArray(), buckets[1].counts());
    }

    @Test
    void aLongListMadeOnTheDevice() {
        int length = large(20_000);
        check(1, NONE, in -> {
            Node[] heads = new Node[1];
            return i -> heads[i] = chain(length);
        });
    }

    /** A census of a million objects would cost far more than the call. */
    @Test
    void aListAMillionLong() {
        int length = large(1_000_000);
        Node first = chain(length);
        Node[] heads = {first};
        assertEquals(1, connection(Mode.PLAIN).forEach(1, i -> heads[i] = reverse(heads[i])).finishedOnDevice());
        Node node = heads[0];
        for (int value = length - 1; value > 0; value--) {
            assertEquals(value, node.value);
            node = node.next;
        }
        assertSame(first, node);
        assertNull(first.next);
    }
}
