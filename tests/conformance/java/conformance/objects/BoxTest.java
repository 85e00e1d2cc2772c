package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Scenario.check;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.each;
import static conformance.objects.Support.leaveEverySeventh;

import conformance.harness.Deopts;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** Boxes, and the methods that a record gets for free. */
class BoxTest {
    private record Mixed(boolean flag, byte tiny, char letter, long wide, float single, double real, Object other) {
    }

    private record Empty() {
    }

    private record Box<T>(T content) {
    }

    private static Object box(int type, long value) {
        switch (type) {
            case 0:
                return value % 3 == 0;
            case 1:
                return (byte) value;
            case 2:
                return (char) value;
            case 3:
                return (short) value;
            case 4:
                return (int) value;
            case 5:
                return value;
            case 6:
                return Float.intBitsToFloat((int) value);
            default:
                return Double.longBitsToDouble(value);
        }
    }

    @Test
    void newBoxesOfEveryTypeAroundTheEdgesOfTheCaches() {
        check(in -> {
            long[] values = {-129, -128, -1, 0, 1, 127, 128, 255, 256, 1L << 32, Long.MIN_VALUE};
            Object[] out = new Object[N];
            return i -> out[i] = box(i % 8, values[i % values.length]);
        });
    }

    @Test
    void smallBoxesAreTheSameObjects() {
        check(EVERY_SEVENTH, in -> {
            Integer[] old = each(Integer[]::new, i -> i - 500);
            int[] out = in.ints(N);
            return i -> {
                Integer first = i - 500;
                Integer second = old[i] + 0;
                Long wide = (long) first;
                Boolean flag = i % 2 == 0;
                out[i] = (first == second ? 1 : 0) + (first == old[i] ? 2 : 0) + (flag == Boolean.TRUE ? 4 : 0);
                leaveEverySeventh(i);
                out[i] += (first == old[i] ? 8 : 0) + (wide == Long.valueOf(second) ? 16 : 0) + 32 * first;
            };
        });
    }

    @Test
    void oldBoxesThroughNumberAndObject() {
        check(in -> {
            long[] values = in.longs(N);
            Object[] boxes = each(Object[]::new, i -> box(i % 8, values[i / 16]));
            long[] wholes = in.longs(N);
            double[] reals = in.doubles(N);
            return i -> {
                Object it = boxes[i];
                wholes[i] = it.hashCode() * 4L + (it.equals(boxes[Math.min(i ^ 8, N - 1)]) ? 1 : 0)
                        + (Objects.equals(it, boxes[i / 2]) ? 2 : 0);
                if (it instanceof Number number) {
                    wholes[i] += number.byteValue() + 3 * number.shortValue() + 5L * number.intValue()
                            + 7 * number.longValue();
                    reals[i] = i % 3 == 0 ? number.floatValue() : number.doubleValue();
                } else {
                    wholes[i] += it instanceof Character letter ? letter : (Boolean) it ? 1 : 0;
                }
            };
        });
    }

    @Test
    void boxesAreOrdered() {
        check(in -> {
            long[] values = in.longs(N + 1);
            int[] out = in.ints(N);
            return i -> {
                Object left = box(i % 8, values[i]);
                Object right = box(i % 8, values[i + i % 3 / 2]);
                @SuppressWarnings("unchecked")
                int order = ((Comparable<Object>) left).compareTo(right);
                out[i] = order;
            };
        });
    }

    @Test
    @SuppressWarnings({"removal", "deprecation"})
    void floatingPointBoxesFromTheirConstructors() {
        check(in -> {
            double[] values = in.doubles(N);
            Object[] out = new Object[N];
            return i -> {
                Double real = new Double(values[i]);
                Float single = new Float(real.floatValue());
                Object narrow = single.isNaN() || single.isInfinite() ? null : single;
                out[i] = real.isNaN() || real.isInfinite() || i % 2 == 0 ? real : narrow;
            };
        });
    }

    @Test
    void aBoxedSumInALoop() {
        check(in -> {
            Long[] out = each(Long[]::new, i -> (long) i % 130);
            return i -> {
                Box<Double> half = new Box<>(i / 2.0);
                for (Integer k = 0; k < i % 5; k++) {
                    out[i] += k + half.content().longValue() % 2;
                }
            };
        });
    }

    @Test
    void recordsAreEqualByValue() {
        check(in -> {
            Mixed[] old = each(Mixed[]::new, i -> mixed(i, i % 9));
            int[] out = in.ints(N);
            return i -> {
                Mixed made = mixed(i, 0);
                out[i] = (made.equals(old[i]) ? 1 : 0) + (made.equals(null) ? 2 : 0) + (made.equals(out) ? 4 : 0)
                        + (new Empty().equals(new Empty()) ? 8 : 0);
            };
        });
    }

    @Test
    void aRecordsHashCodeAndTextAreTheJvms() {
        check(Deopts.where("call", i -> i % 20 < 2), in -> {
            int[] out = in.ints(N);
            return i -> {
                Box<Integer> box = new Box<>(out[i]++);
                out[i] += i % 20 == 0 ? box.hashCode() : i % 20 == 1 ? box.toString().length() : box.content();
            };
        });
    }

    /** Differs from {@code mixed(i, 0)} in the one component numbered {@code change}, if there is one. */
    private static Mixed mixed(int i, int change) {
        return new Mixed(change == 1, (byte) (change == 2 ? ~i : i), change == 3 ? 'a' : '\uffff',
                change == 4 ? 1L << 32 : 0, change == 5 ? -0f : 0f, change == 6 ? 1 : Double.NaN,
                change == 7 ? null : new Box<>(i));
    }
}
