package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Deopts.NONE;
import static conformance.harness.Scenario.check;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.each;
import static conformance.objects.Support.leaveIf;

import conformance.harness.Deopts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Lists, and the JDK's functions on arrays. */
class ContainerTest {
    private static final int FEW = 203;

    private static class Body {
        double mass;

        Body(double mass) {
            this.mass = mass;
        }
    }

    private static final class Star extends Body {
        Star() {
            super(1e30);
        }
    }

    private static final class Backwards extends ArrayList<Body> {
        private static final long serialVersionUID = 1;

        @Override
        public Body get(int index) {
            return super.get(size() - 1 - index);
        }
    }

    private static List<Body> bodies(int count) {
        return new ArrayList<>(IntStream.range(0, count).mapToObj(Body::new).toList());
    }

    /** Lists of every class that the device knows, with up to four elements. */
    private static List<List<Body>> lists() {
        return IntStream.range(0, N).mapToObj(i -> i % 2 == 0 ? bodies(i % 5) : List.copyOf(bodies(i % 5))).toList();
    }

    @Test
    void gettingAndSettingInAnArrayList() {
        check(in -> {
            List<Body> bodies = bodies(N);
            ArrayList<Integer> counts = new ArrayList<>(Collections.nCopies(N, 100));
            Body[] replaced = new Body[N];
            return i -> {
                bodies.get(i).mass += bodies.size();
                replaced[i] = i % 3 == 0 ? bodies.set(i, i % 2 == 0 ? new Star() : null) : null;
                counts.set(i, counts.get(i) + i % 50);
            };
        });
    }

    @Test
    void loopsOverListsOfEveryKnownClass() {
        check(in -> {
            List<List<Body>> lists = lists();
            List<Body> shared = List.of(new Star(), new Body(2), new Body(3));
            double[] out = in.doubles(N);
            return i -> {
                List<Body> own = lists.get(i);
                out[i] = own.isEmpty() ? -1 : own.get(own.size() - 1).mass;
                for (Body body : own) {
                    for (Body other : shared) {
                        body.mass += other.mass / (i + 1);
                    }
                }
            };
        });
    }

    @Test
    void aDeoptInTheMiddleOfALoopOverAList() {
        check(Deopts.where("call", i -> i % 3 < i % 5), in -> {
            List<List<Body>> lists = lists();
            return i -> {
                int position = 0;
                for (Body body : lists.get(i)) {
                    body.mass += 10;
                    leaveIf(position++ == i % 3);
                }
            };
        });
    }

    @Test
    void aListThatGrowsOnTheJvmKeepsWhatTheDeviceSet() {
        check(EVERY_SEVENTH, in -> {
            List<List<Body>> lists = IntStream.range(0, N).mapToObj(i -> bodies(2)).toList();
            return i -> {
                lists.get(i).set(1, new Star());
                if (i % 7 == 3) {
                    lists.get(i).add(0, lists.get(i).get(1));
                }
            };
        });
    }

    @Test
    void badIndexesAndImmutableLists() {
        check(FEW, Deopts.where("call", i -> i % 20 < 3), in -> {
            List<Body> roomy = new ArrayList<>(100);
            roomy.add(new Star());
            List<Body> fixed = List.of(new Star());
            int[] visits = in.ints(N);
            return i -> {
                visits[i]++;
                switch (i % 20) {
                    case 0 -> roomy.get(1);
                    case 1 -> roomy.set(-1, null);
                    case 2 -> fixed.set(0, null);
                    default -> visits[i] += roomy.get(0) == fixed.get(0) ? 1 : 2;
                }
            };
        });
    }

    @Test
    void otherListsAreLeftToTheJvm() {
        check(FEW, Deopts.where("call", i -> i % 3 != 0), in -> {
            Backwards backwards = new Backwards();
            backwards.addAll(bodies(4));
            List<List<Body>> lists = List.of(bodies(4), backwards, new LinkedList<>(bodies(4)));
            double[] out = in.doubles(N);
            return i -> out[i] = lists.get(i % 3).get(i % 4).mass;
        });
    }

    @Test
    void overlappingCopiesOfEveryType() {
        check(9 * 25, NONE, in -> {
            Object[] arrays = each(Object[]::new, i -> switch (i % 9) {
                case 0 -> in.booleans(9);
                case 1 -> in.bytes(9);
                case 2 -> in.chars(9);
                case 3 -> in.shorts(9);
                case 4 -> in.ints(9);
                case 5 -> in.longs(9);
                case 6 -> in.floats(9);
                case 7 -> in.doubles(9);
                default -> bodies(9).toArray(new Body[0]);
            });
            return i -> System.arraycopy(arrays[i], i / 9 % 5, arrays[i], i / 45, i % 6);
        });
    }

    @Test
    void copiesBetweenSlicesOfCapturedArrays() {
        check(FEW, NONE, in -> {
            byte[] source = in.bytes(FEW + 7);
            byte[] target = in.bytes(FEW * 7);
            Star[] stars = each(Star[]::new, i -> new Star());
            Body[] bodies = new Body[2 * FEW];
            return i -> {
                System.arraycopy(source, i, target, 7 * i, i % 8);
                System.arraycopy(source, source.length, target, target.length, 0);
                System.arraycopy(stars, i, bodies, 2 * i, i % 3);
            };
        });
    }

    @Test
    void everyWayForACopyToFail() {
        check(FEW, Deopts.where("call", i -> i % 20 < 9), in -> {
            int[] source = in.ints(4);
            int[] target = in.ints(FEW);
            Object[] mixed = {new Star(), new Body(1), new Star()};
            Star[] stars = new Star[3 * FEW];
            return i -> {
                target[i]++;
                switch (i % 20) {
                    case 0 -> System.arraycopy(source, -1, target, i, 1);
                    case 1 -> System.arraycopy(source, 0, target, FEW, 1);
                    case 2 -> System.arraycopy(source, 0, target, i, -1);
                    case 3 -> System.arraycopy(source, 2, target, i, Integer.MAX_VALUE);
                    case 4 -> System.arraycopy(null, 0, target, i, 0);
                    case 5 -> System.arraycopy(source, 0, new float[1], 0, 0);
                    case 6 -> System.arraycopy(source, 0, mixed, 0, 1);
                    case 7 -> System.arraycopy(mixed[0], 0, mixed[0], 0, 0);
                    // The first element is stored before the second is refused.
                    case 8 -> System.arraycopy(mixed, 0, stars, 3 * i, 3);
                    default -> System.arraycopy(source, i % 4, target, i, 1);
                }
            };
        });
    }

    @Test
    void fillsOfEveryType() {
        check(FEW, NONE, in -> {
            boolean[] flags = in.booleans(3 * FEW);
            byte[] bytes = in.bytes(3 * FEW);
            char[] chars = in.chars(3 * FEW);
            short[] shorts = in.shorts(3 * FEW);
            int[] ints = in.ints(3 * FEW);
            long[] longs = in.longs(3 * FEW);
            float[] floats = in.floats(3 * FEW);
            double[] doubles = in.doubles(3 * FEW);
            Body[] bodies = new Body[3 * FEW];
            return i -> {
                int from = 3 * i;
                int to = from + i % 4;
                Arrays.fill(flags, from, to, i % 3 == 0);
                Arrays.fill(bytes, from, to, (byte) i);
                Arrays.fill(chars, from, to, (char) -i);
                Arrays.fill(shorts, from, to, (short) -i);
                Arrays.fill(ints, from, to, i);
                Arrays.fill(longs, from, to, -i);
                Arrays.fill(floats, from, to, -0f);
                Arrays.fill(doubles, from, to, i / 3.0);
                Arrays.fill(bodies, from, to, new Star());
            };
        });
    }

    @Test
    void wholeArraysAreFilledCopiedAndCompared() {
        check(FEW, NONE, in -> {
            long[][] rows = each(long[][]::new, i -> in.longs(i % 6));
            Star[] stars = {new Star(), null, new Star()};
            Object[] out = new Object[N];
            int[] answers = in.ints(N);
            return i -> {
                long[] longer = Arrays.copyOf(rows[i], i % 7);
                answers[i] = (Arrays.equals(longer, rows[i]) ? 1 : 0) + 2 * Arrays.hashCode(longer);
                out[i] = switch (i % 4) {
                    case 0 -> longer;
                    case 1 -> Arrays.copyOfRange(rows[i], i % 6 / 2, 5);
                    case 2 -> Arrays.copyOf(stars, i % 5);
                    default -> Arrays.copyOfRange(stars, 1, 1 + i % 5);
                };
                Arrays.fill(rows[i], i);
            };
        });
    }

    @Test
    void everyWayForAFillToFail() {
        check(FEW, Deopts.where("call", i -> i % 20 < 4), in -> {
            int[] values = in.ints(FEW);
            Object[] stars = new Star[FEW];
            return i -> {
                values[i]++;
                switch (i % 20) {
                    case 0 -> Arrays.fill(values, i + 1, i, 0);
                    case 1 -> Arrays.fill(values, i, FEW + 1, 0);
                    case 2 -> Arrays.fill(values, -1, i, 0);
                    case 3 -> Arrays.fill(stars, i, i + 1, new Body(i));
                    default -> Arrays.fill(stars, i, i + 1, null);
                }
            };
        });
    }
}
