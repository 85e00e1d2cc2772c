package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Scenario.check;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.bit;
import static conformance.objects.Support.digest;
import static conformance.objects.Support.leaveIf;

import conformance.harness.Deopts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Lists within a kernel, and {@link Objects}. */
class CollectionTest {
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
    void searches() {
        check(FEW, Deopts.NONE, in -> {
            List<Object> values = List.of(1000, "text", 1000L, 1000, new Star());
            List<List<Object>> lists = IntStream.range(0, 12).mapToObj(k -> k % 2 == 0
                    ? new ArrayList<>(values.subList(0, k / 2)) : List.copyOf(values.subList(0, k / 2))).toList();
            long[] out = in.longs(N);
            return i -> {
                List<Object> list = lists.get(i % 12);
                Object wanted = i % 7 == 6 ? Integer.valueOf(1000) : i % 7 == 5 ? out : values.get(i % 7);
                out[i] = digest(list.indexOf(wanted), list.lastIndexOf(wanted), bit(list.contains(wanted)));
            };
        });
    }

    @Test
    void listsAreComparedByTheJvm() {
        check(FEW, Deopts.where("call", i -> i % 4 == 0), in -> {
            List<Object> lists = List.of(List.of(1), new ArrayList<>(List.of(1)), List.of(1, 2, 3));
            int[] out = in.ints(N);
            return i -> out[i] += i % 4 == 0 ? bit(lists.get(i % 3).equals(lists.get(i / 3 % 3))) : 2;
        });
    }

    @Test
    void theChecksInObjects() {
        check(FEW, Deopts.where("call", i -> i % 5 == 0), in -> {
            Body body = new Star();
            long[] out = in.longs(N);
            return i -> {
                int limit = i % 5 == 0 ? 3 : 4;
                Body optional = i % 5 == 0 ? null : body;
                out[i] += digest(bit(Objects.isNull(optional)), bit(Objects.nonNull(optional)),
                        Objects.hashCode(optional == null ? null : "text"));
                out[i] += switch (i % 11) {
                    case 0 -> Objects.checkIndex(3, limit);
                    case 1 -> Objects.checkFromToIndex(2, 4, limit);
                    case 2 -> Objects.checkFromIndexSize(1, 3, limit);
                    case 3 -> Objects.checkIndex(3L << 32, (long) limit << 32);
                    case 4 -> Objects.checkFromToIndex(2, 4L << 32, (long) limit << 32);
                    case 5 -> Objects.checkFromIndexSize(1L << 32, 3L << 32, (long) limit << 32);
                    case 6 -> bit(Objects.requireNonNull(optional) == body);
                    case 7 -> bit(Objects.requireNonNull(optional, "absent") == body);
                    case 8 -> bit(Objects.requireNonNull(optional, () -> "absent") == body);
                    case 9 -> bit(Objects.requireNonNullElse(null, optional) == body);
                    default -> bit(Objects.requireNonNullElse(optional, null) == body);
                };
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
}
