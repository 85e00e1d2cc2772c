package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Deopts.FAILURES;
import static conformance.harness.Scenario.check;
import static conformance.harness.Scenario.checkCalls;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.each;
import static conformance.objects.Support.leaveEverySeventh;
import static conformance.objects.Support.leaveIf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import conformance.harness.Deopts;
import conformance.harness.Inputs;
import conformance.harness.Mode;
import gpujit.Kernel;
import gpujit.Report;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Items that leave the device with objects in hand. */
class FailureTest {
    private abstract static class Sampler {
        private final float[] samples;

        Sampler(float[] samples) {
            this.samples = samples;
        }

        protected float sample(int index) {
            return samples[index];
        }
    }

    private static final class Smoother extends Sampler implements Kernel {
        private final float[] smoothed;
        private final int[] visits;
        private final Throwable[] caught;

        Smoother(Inputs in) {
            super(in.ordinaryFloats(N));
            smoothed = in.floats(N);
            visits = in.ints(N);
            caught = in.caught();
        }

        @Override
        public void run(int i) {
            visits[i]++;
            try {
                smoothed[i] = (sample(i - 2) + sample(i) + sample(i + 2)) / 3;
            } catch (ArrayIndexOutOfBoundsException e) {
                caught[i] = e;
                smoothed[i] = sample(i);
            }
        }
    }

    private static final class Refusal extends Exception {
        private static final long serialVersionUID = 1;

        final transient Link evidence;

        Refusal(Link evidence) {
            super("refused");
            this.evidence = evidence;
        }
    }

    private static class Link {
        long value;
        Link next;

        Link(long value, Link next) {
            this.value = value;
            this.next = next;
        }
    }

    /** Leaves the device at one of four points in its construction. */
    private static final class Staged extends Link {
        final int early;
        final double late;

        Staged(int[] visits, int i, int stage) {
            this(visits, i, stage, leaveAt(stage == 0, ++visits[i]));
            leaveIf(stage == 3);
            value += early;
        }

        private Staged(int[] visits, int i, int stage, int count) {
            super(leaveAt(stage == 1, count), new Link(++visits[i], null));
            early = ++visits[i];
            leaveIf(stage == 2);
            late = ++visits[i];
        }
    }

    private record Ratio(int numerator, int denominator) {
        Ratio {
            if (denominator == 0) {
                throw new ArithmeticException("no denominator");
            }
        }
    }

    private static final class Door implements AutoCloseable {
        private final int[] log;
        private final int index;

        Door(int[] log, int index) {
            this.log = log;
            this.index = index;
            log[index] = log[index] * 10 + 1;
        }

        @Override
        public void close() {
            log[index] = log[index] * 10 + 2;
        }
    }

    private static int leaveAt(boolean condition, int value) {
        leaveIf(condition);
        return value;
    }

    private static String reasonToFail(int i) {
        return switch (i % 16) {
            case 1 -> "null_check";
            case 3 -> "cast_check";
            case 5 -> "store_check";
            case 7 -> "negative_size";
            case 9 -> "throw";
            default -> null;
        };
    }

    /** Fails as {@link #reasonToFail} says, while more references are live than the fewest registers hold. */
    private static Object[] juggle(Link[] old, Object[] targets, Throwable[] caught, int i) {
        Link a = old[i], b = a.next, c = b.next, d = c.next, e = d.next, f = e.next, g = f.next, h = g.next;
        Link j = h.next, k = j.next, l = k.next, m = l.next, n = m.next, o = n.next, p = o.next, q = p.next;
        Link escaped = new Link(a.value++, q);
        targets[i] = escaped;
        Link virtual = new Link(-i, escaped);
        long[] scratch = new long[i % 3 + 1];
        scratch[i % 3] = b.value;
        int kind = i % 16;
        try {
            virtual.value += (kind == 1 ? null : c).value;
            escaped.value += ((Link) (kind == 3 ? scratch : d)).value;
            targets[N + i] = kind == 5 ? new Object() : e;
            virtual.value += new byte[kind == 7 ? -i : 2].length;
            if (kind == 9) {
                throw new Refusal(virtual);
            }
        } catch (RuntimeException | Refusal failure) {
            caught[i] = failure;
        } finally {
            escaped.value *= 3;
        }
        return new Object[] {a, b, c, d, e, f, g, h, j, k, l, m, n, o, p, q, escaped, virtual.value, scratch[i % 3]};
    }

    @Test
    void anInheritedHelperReadsPastAnArrayField() {
        check(Deopts.where("bounds_check", i -> i < 2 || i >= N - 2), Smoother::new);
    }

    @ParameterizedTest
    @EnumSource(value = Mode.class, names = {"PLAIN", "SPILLED"})
    void everyKindOfFailureWithNewObjectsAndReferencesLive(Mode mode) {
        checkCalls(mode, (in, calls) -> {
            Link shared = null;
            for (int length = 0; length < 20; length++) {
                shared = new Link(length, shared);
            }
            Link longer = shared;
            Link[] old = each(Link[]::new, i -> new Link(i, i % 3 == 0 ? longer : longer.next));
            Object[] targets = new Link[2 * N];
            Throwable[] caught = in.caught();
            Object[] out = new Object[N];
            calls.forEach(203, Deopts.because(FailureTest::reasonToFail),
                    i -> out[i] = juggle(old, targets, caught, i));
        });
    }

    @Test
    void everyUseOfNull() {
        check(203, FAILURES, in -> {
            Link[] links = each(Link[]::new, i -> i % 3 == 0 ? new Link(i, null) : new Link(i, new Link(1, null)));
            long[][] rows = each(long[][]::new, i -> i % 3 == 0 ? null : new long[1]);
            Integer[] boxes = each(Integer[]::new, i -> i % 3 == 0 ? null : i);
            String[] words = each(String[]::new, i -> i % 3 == 0 ? null : "word");
            Throwable[] caught = in.caught();
            return i -> {
                Link link = links[i];
                link.value++;
                try {
                    switch (i % 7) {
                        case 0 -> link.value += link.next.value;
                        case 1 -> link.next.next = link;
                        case 2 -> rows[i][0] = link.value;
                        case 3 -> link.value += boxes[i];
                        case 4 -> link.value += words[i].length();
                        case 5 -> link.value += rows[i].clone().length;
                        default -> {
                            synchronized (link.next) {
                                link.value++;
                            }
                        }
                    }
                } catch (NullPointerException e) {
                    caught[i] = e;
                }
            };
        });
    }

    @Test
    void aNegativeSizeInAnyDimension() {
        check(203, FAILURES, in -> {
            Object[] out = new Object[N];
            Throwable[] caught = in.caught();
            return i -> {
                out[i] = "visited";
                try {
                    int size = i % 5 - 1;
                    out[i] = i % 3 == 0 ? new Link[size] : i % 3 == 1 ? new int[size][2] : new int[i % 2][size];
                } catch (NegativeArraySizeException e) {
                    caught[i] = e;
                }
            };
        });
    }

    @Test
    void insideConstructors() {
        check(Deopts.where("call", i -> i % 11 < 4), in -> {
            int[] visits = in.ints(N);
            Link[] out = new Link[N];
            return i -> {
                Staged staged = new Staged(visits, i, i % 11);
                visits[i] += (int) staged.late;
                out[i] = i % 2 == 0 ? staged : null;
            };
        });
    }

    @Test
    void withObjectsAwaitingTheirConstructors() {
        check(EVERY_SEVENTH, in -> {
            int[] visits = in.ints(N);
            Link[] out = new Link[N];
            return i -> out[i] = new Link(visits[i]++, new Link(i % 2 == 0 ? leaveEverySeventh(i) : 0,
                    new Link(leaveEverySeventh(i), new Link(visits[i]++, null))));
        });
    }

    /** The JVM cannot resume there, so the report names the call. */
    @Test
    void insideARecordsConstructor() {
        check(Deopts.where("call", i -> i % 100 == 0), in -> {
            int[] out = in.ints(N);
            return i -> {
                Ratio ratio = new Ratio(out[i]++, i % 100);
                out[i] += ratio.numerator() / ratio.denominator();
            };
        });
    }

    @Test
    void resourcesAreClosedOnce() {
        check(Deopts.where("zero_divisor", i -> i % 50 == 0), in -> {
            int[] log = in.ints(N, i -> 0);
            return i -> {
                try (Door outer = new Door(log, i); Door inner = i % 3 == 0 ? null : new Door(outer.log, i)) {
                    log[i] += (inner == null ? 1 : 2) / (i % 50);
                }
            };
        });
    }

    @Test
    void assertions() {
        assertTrue(FailureTest.class.desiredAssertionStatus(), "The suite runs with -ea");
        check(Deopts.where("throw", i -> i % 400 == 7), in -> {
            int[] visits = in.ints(N);
            return i -> {
                assert ++visits[i] != visits[i] + 1;
                assert i % 400 != 7 : "the seventh";
            };
        });
    }

    @Test
    void theReportCountsDeoptsBySourceLine() {
        int line = new Throwable().getStackTrace()[0].getLineNumber();
        Report report = check(FAILURES, in -> {
            Link[] links = each(Link[]::new, i -> i < 37 ? null : new Link(i, null));
            return i -> {
                long value = links[i].value;
                links[i].value = value / (i < N - 59 ? 1 : 0);
            };
        });
        // Without debug information there are no lines to tell.
        assertPrinted(report, "37", "null_check", line < 0 ? "FailureTest" : "FailureTest.java:" + (line + 4));
        assertPrinted(report, "59", "zero_divisor", line < 0 ? "FailureTest" : "FailureTest.java:" + (line + 5));
    }

    private static void assertPrinted(Report report, String count, String reason, String place) {
        assertTrue(report.toString().lines().anyMatch(line -> line.matches(".*\\b" + count + "\\b.*")
                && line.contains(reason) && line.contains(place)), report::toString);
    }
}
