package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Deopts.NONE;
import static conformance.harness.Scenario.check;
import static conformance.objects.Support.each;

import conformance.harness.Deopts;
import conformance.harness.Inputs;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The JDK's functions on arrays. */
class ArrayFunctionTest {
    private static final int FEW = 203;

    private static class Body {
        final double mass;

        Body(double mass) {
            this.mass = mass;
        }
    }

    private static final class Star extends Body {
        Star() {
            super(1e30);
        }
    }

    private static Object[] arraysOfEveryType(Inputs in) {
        return IntStream.range(0, 9 * 25).mapToObj(i -> switch (i % 9) {
            case 0 -> in.booleans(9);
            case 1 -> in.bytes(9);
            case 2 -> in.chars(9);
            case 3 -> in.shorts(9);
            case 4 -> in.ints(9);
            case 5 -> in.longs(9);
            case 6 -> in.floats(9);
            case 7 -> in.doubles(9);
            default -> IntStream.range(0, 9).mapToObj(Body::new).toArray(Body[]::new);
        }).toArray();
    }

    /** Returns a clone if a copy of that length equals the array, and otherwise a part of it. */
    private static Object compareWithCopy(Object any, int length) {
        if (any instanceof boolean[] array) {
            return Arrays.equals(array, Arrays.copyOf(array, length))
                    ? array.clone() : Arrays.copyOfRange(array, 3, 10);
        } else if (any instanceof byte[] array) {
            return Arrays.equals(array, Arrays.copyOf(array, length))
                    ? array.clone() : Arrays.copyOfRange(array, 3, 10);
        } else if (any instanceof char[] array) {
            return Arrays.equals(array, Arrays.copyOf(array, length))
                    ? array.clone() : Arrays.copyOfRange(array, 3, 10);
        } else if (any instanceof short[] array) {
            return Arrays.equals(array, Arrays.copyOf(array, length))
                    ? array.clone() : Arrays.copyOfRange(array, 3, 10);
        } else if (any instanceof int[] array) {
            return Arrays.equals(array, Arrays.copyOf(array, length))
                    ? array.clone() : Arrays.copyOfRange(array, 3, 10);
        } else if (any instanceof long[] array) {
            return Arrays.equals(array, Arrays.copyOf(array, length))
                    ? array.clone() : Arrays.copyOfRange(array, 3, 10);
        } else if (any instanceof float[] array) {
            return Arrays.equals(array, Arrays.copyOf(array, length))
                    ? array.clone() : Arrays.copyOfRange(array, 3, 10);
        } else if (any instanceof double[] array) {
            return Arrays.equals(array, Arrays.copyOf(array, length))
                    ? array.clone() : Arrays.copyOfRange(array, 3, 10);
        } else if (any instanceof Object[] array) {
            return Arrays.equals(array, Arrays.copyOf(array, length))
                    ? array.clone() : Arrays.copyOfRange(array, 3, 10);
        }
        return null;
    }

    @Test
    void copiesOfEveryTypeAreCompared() {
        check(9 * 25, NONE, in -> {
            Object[] arrays = arraysOfEveryType(in);
            Object[] out = new Object[arrays.length];
            return i -> out[i] = compareWithCopy(arrays[i], 8 + i / 9 % 3);
        });
    }

    @Test
    void floatingPointArraysAreComparedByTheirBits() {
        check(in -> {
            double[] values = {0.0, -0.0, Double.NaN, Double.longBitsToDouble(-1), 1};
            int[] out = in.ints(N);
            return i -> {
                double left = values[i % 5];
                double right = values[i / 5 % 5];
                float[] narrow = i < 500 ? new float[] {(float) right} : null;
                out[i] = (Arrays.equals(new double[] {left}, new double[] {right}) ? 1 : 0)
                        + (Arrays.equals(new float[] {(float) left}, narrow) ? 2 : 0);
            };
        });
    }

    @Test
    void overlappingCopiesOfEveryType() {
        check(9 * 25, NONE, in -> {
            Object[] arrays = arraysOfEveryType(in);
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
                answers[i] = (Arrays.equals(longer, rows[i]) ? 1 : 0) + (Arrays.equals(stars, stars.clone()) ? 2 : 0)
                        + (Arrays.equals(stars, new Object[i % 4]) ? 4 : 0);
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
