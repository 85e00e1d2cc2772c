package conformance.objects;

import static conformance.harness.Conformance.connection;
import static conformance.harness.Deopts.FAILURES;
import static conformance.harness.Deopts.NONE;
import static conformance.harness.Scenario.check;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.each;
import static conformance.objects.Support.leaveIf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import conformance.harness.Deopts;
import conformance.harness.Mode;
import gpujit.Gpu;
import gpujit.Kernel;
import gpujit.Report;
import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Real calls, on each work item's own stack. */
class RecursionTest {
    /** Recursion multiplies the work of an item, so these cases have fewer. */
    private static final int FEW = 203;

    private interface Expression {
        double value(double x);

        Expression derivative();
    }

    private record Constant(double amount) implements Expression {
        @Override
        public double value(double x) {
            return amount;
        }

        @Override
        public Expression derivative() {
            return new Constant(0);
        }
    }

    private record Variable() implements Expression {
        @Override
        public double value(double x) {
            return x;
        }

        @Override
        public Expression derivative() {
            return new Constant(1);
        }
    }

    private record Sum(Expression left, Expression right) implements Expression {
        @Override
        public double value(double x) {
            return left.value(x) + right.value(x);
        }

        @Override
        public Expression derivative() {
            return new Sum(left.derivative(), right.derivative());
        }
    }

    private record Product(Expression left, Expression right) implements Expression {
        @Override
        public double value(double x) {
            return left.value(x) * right.value(x);
        }

        @Override
        public Expression derivative() {
            return new Sum(new Product(left.derivative(), right), new Product(left, right.derivative()));
        }
    }

    private record Pair(long first, float second) {
    }

    private static final class Tally {
        long total;
    }

    private static final class Tree {
        final Tree left;
        final Tree right;
        final int height;

        Tree(int height, int[] visits, int i) {
            visits[i]++;
            left = height > 0 ? new Tree(height - 1, visits, i) : null;
            leaveIf(height == 0 && i % 7 == 3);
            right = height > 1 ? new Tree(height - 2, visits, i) : null;
            this.height = height;
        }
    }

    private static Expression expression(int seed) {
        if (seed < 4) {
            return seed < 2 ? new Variable() : new Constant(seed / 4.0);
        }
        Expression left = expression(seed / 3);
        return seed % 2 == 0 ? new Sum(left, expression(seed / 7)) : new Product(left, expression(seed % 4));
    }

    private static long fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    private static int ackermann(int m, int n) {
        return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
    }

    private static boolean isEven(int n, byte[] trail, int i) {
        trail[i] += 3;
        return n == 0 || halve(n - 1, trail, i) > 0;
    }

    private static float halve(int n, byte[] trail, int i) {
        trail[i] *= 5;
        return n == 0 ? -1f : isEven(n - 1, trail, i) ? n / 2f : -n;
    }

    private static int queens(int[] columns, int row) {
        if (row == columns.length) {
            return 1;
        }
        int solutions = 0;
        for (int column = 0; column < columns.length; column++) {
            boolean safe = true;
            for (int above = 0; above < row; above++) {
                safe &= columns[above] != column && Math.abs(columns[above] - column) != row - above;
            }
            if (safe) {
                columns[row] = column;
                solutions += queens(columns, row + 1);
            }
        }
        return solutions;
    }

    private static void mergeSort(int[] values, int from, int to) {
        if (to - from < 2) {
            return;
        }
        int middle = from + to >>> 1;
        mergeSort(values, from, middle);
        mergeSort(values, middle, to);
        int[] merged = new int[to - from];
        for (int k = 0, left = from, right = middle; k < merged.length; k++) {
            boolean fromLeft = right == to || left < middle && values[left] <= values[right];
            merged[k] = values[fromLeft ? left++ : right++];
        }
        System.arraycopy(merged, 0, values, from, merged.length);
    }

    /** Every kind of value is live across the call, in locals and on the operand stack. */
    private static Pair descend(int depth, Pair above, Tally tally, long[] trail, int i, boolean leave) {
        long before = trail[i] = trail[i] * 3 + depth;
        double real = depth / 3.0;
        char letter = (char) before;
        Pair own = new Pair(before, above.second() + 1);
        Tally local = new Tally();
        if (depth == 0) {
            leaveIf(leave);
            tally.total += above.first();
            return i % 2 == 0 ? above : own;
        }
        Pair below = new Pair(before - descend(depth - 1, own, depth % 2 == 0 ? tally : local, trail, i, leave).first(),
                (float) real);
        tally.total += local.total * 5 + letter + own.first();
        trail[i] ^= below.first() + (long) (real * 100);
        return depth % 3 == 0 ? own : below;
    }

    private static int guarded(int depth, int[] trail, int i) {
        trail[i] += depth;
        try {
            return depth == 0 ? 100 / (i % 9) : 1 + guarded(depth - 1, trail, i);
        } catch (ArithmeticException e) {
            if (depth < i % 4) {
                throw e;
            }
            return -depth;
        } finally {
            trail[i] *= 3;
        }
    }

    private static long sumTo(int n, int[] visits, int i) {
        visits[i]++;
        return n == 0 ? 0 : (long) n * i + sumTo(n - 1, visits, i);
    }

    private static int endless(int n) {
        return endless(n + 1) + 1;
    }

    private static int level1(int x) {
        return (x ^ x >>> 7) * 31 + 1;
    }

    private static int level2(int x) {
        return (x & 1) == 0 ? level1(level1(x)) + level1(x + 1) : level1(x) - level1(level1(~x));
    }

    private static int level3(int x) {
        return (x & 6) < 3 ? (x & 2) == 0 ? level2(x) : level2(x + 1) : (x & 2) == 0 ? level2(-x) : level2(level2(x));
    }

    private static int level4(int x) {
        return (x & 24) < 9 ? (x & 8) == 0 ? level3(x) : level3(x + 1) : (x & 8) == 0 ? level3(-x) : level3(level3(x));
    }

    private static int level5(int x) {
        return (x & 6) < 3 ? (x & 2) == 0 ? level4(x) : level4(x + 1) : (x & 2) == 0 ? level4(-x) : level4(level4(x));
    }

    private static int level6(int x) {
        return (x & 24) < 9 ? (x & 8) == 0 ? level5(x) : level5(x + 1) : (x & 8) == 0 ? level5(-x) : level5(level5(x));
    }

    private static int level7(int x) {
        return (x & 6) < 3 ? (x & 2) == 0 ? level6(x) : level6(x + 1) : (x & 2) == 0 ? level6(-x) : level6(level6(x));
    }

    private static int level8(int x) {
        return (x & 24) < 9 ? (x & 8) == 0 ? level7(x) : level7(x + 1) : (x & 8) == 0 ? level7(-x) : level7(level7(x));
    }

    @Test
    void twoCallsInOneExpression() {
        check(FEW, NONE, in -> {
            long[] out = in.longs(FEW);
            return i -> out[i] += fibonacci(i % 9) * 1000 + fibonacci(6) + ackermann(i % 3, i % 2);
        });
    }

    @Test
    void mutualRecursionFromALoop() {
        check(FEW, NONE, in -> {
            byte[] trail = in.bytes(FEW);
            float[] out = in.floats(FEW);
            return i -> {
                for (int k = 0; k < i % 3; k++) {
                    out[i] = isEven(i % 11 + k, trail, i) ? halve(i % 5, trail, i) : k;
                }
            };
        });
    }

    @Test
    void backtrackingOverAScratchArray() {
        check(FEW, NONE, in -> {
            int[] out = in.ints(FEW);
            return i -> out[i] = queens(new int[i % 5], 0);
        });
    }

    @Test
    void eachCallHasItsOwnArray() {
        check(FEW, NONE, in -> {
            int[] values = in.ints(FEW * 12);
            return i -> mergeSort(values, i * 12, i * 12 + i % 13);
        });
    }

    @Test
    void throughVirtualCallsOnOldObjects() {
        check(FEW, NONE, in -> {
            Expression[] expressions = each(Expression[]::new, i -> expression(i % 100));
            double[] out = in.doubles(FEW);
            return i -> {
                out[i] = expressions[i].value(i / 8.0);
                expressions[i] = expressions[i].derivative();
            };
        });
    }

    @Test
    void throughVirtualCallsOnTemporaryObjects() {
        check(FEW, NONE, in -> {
            double[] out = in.doubles(FEW);
            return i -> out[i] = expression(i % 40).derivative().value(1.5);
        });
    }

    @Test
    void throughALambda() {
        check(FEW, NONE, in -> {
            int[] out = in.ints(FEW);
            return i -> {
                IntUnaryOperator[] self = new IntUnaryOperator[1];
                self[0] = n -> n == 0 ? i : n * self[0].applyAsInt(n - 1);
                out[i] = self[0].applyAsInt(i % 8);
            };
        });
    }

    @Test
    void objectsAndLongsLiveAcrossTheCall() {
        check(FEW, NONE, in -> descending(in.longs(FEW), new Pair[FEW], false));
    }

    @Test
    void aDeoptAtTheBottomAfterEffects() {
        check(FEW, EVERY_SEVENTH, in -> descending(in.longs(FEW), new Pair[FEW], true));
    }

    @Test
    void aDeoptInARecursiveConstructor() {
        check(FEW, EVERY_SEVENTH, in -> {
            int[] visits = in.ints(FEW);
            Tree[] out = new Tree[FEW];
            return i -> out[i] = new Tree(i % 5, visits, i);
        });
    }

    @Test
    void anExceptionUnwindsThroughHandlers() {
        Report report = check(FEW, Deopts.where("zero_divisor", i -> i % 9 == 0), in -> {
            int[] trail = in.ints(FEW);
            int[] out = in.ints(FEW);
            return i -> out[i] = guarded((i + 4) % 5, trail, i);
        });
        assertEquals(Collections.nCopies(5, "guarded"),
                report.deopts().get(0).trace().stream().limit(5).map(StackTraceElement::getMethodName).toList());
    }

    @Test
    void aDeoptBeforeAnyEffect() {
        check(FEW, FAILURES, in -> {
            Expression[] expressions = each(Expression[]::new,
                    i -> new Sum(expression(i % 20), new Product(new Variable(), i % 50 == 7 ? null : new Variable())));
            double[] out = in.doubles(FEW);
            return i -> out[i] = expressions[i].value(2);
        });
    }

    /** Inlined, this would be 18,750 copies of the leaf. */
    @Test
    void aCallTreeTooLargeToInline() {
        check(FEW, NONE, in -> {
            int[] values = in.ints(FEW);
            return i -> values[i] = level8(values[i]);
        });
    }

    /** The JVM's own stack might not hold all of this recursion, so the results are checked against a formula. */
    @Test
    void aStackThatOverflowsIsLargerInTheNextCall() {
        Gpu gpu = connection(Mode.PLAIN);
        int[] depths = IntStream.range(0, 20).map(i -> i == 13 ? 9000 : i).toArray();
        for (List<String> expected : List.of(List.of("13 stack_overflow"), List.<String>of())) {
            int[] visits = new int[20];
            long[] out = new long[20];
            assertEquals(expected, departures(gpu.forEach(20, i -> out[i] += sumTo(depths[i], visits, i))));
            for (int i = 0; i < 20; i++) {
                assertEquals(depths[i] + 1, visits[i]);
                assertEquals((long) i * depths[i] * (depths[i] + 1) / 2, out[i]);
            }
        }
    }

    @Test
    void endlessRecursionIsCaught() {
        check(20, Deopts.where("stack_overflow", i -> i == 11), in -> {
            int[] out = in.ints(20);
            return i -> {
                out[i]++;
                try {
                    out[i] += i == 11 ? endless(0) : 5;
                } catch (StackOverflowError e) {
                    out[i] = -out[i];
                }
            };
        });
    }

    /** Where the error's trace ends is up to each JVM, so there is nothing to compare it with. */
    @Test
    void endlessRecursionEscapes() {
        Gpu gpu = connection(Mode.PLAIN);
        int[] out = new int[20];
        assertThrows(StackOverflowError.class,
                () -> gpu.forEach(20, i -> out[i] = ++out[i] + (i == 11 ? endless(0) : 5)));
        assertArrayEquals(IntStream.range(0, 20).map(i -> i == 11 ? 1 : 6).toArray(), out);
        assertEquals(List.of("11 stack_overflow"), departures(gpu.lastReport()));
    }

    private static List<String> departures(Report report) {
        assertNull(report.fallbackReason());
        return report.deopts().stream().map(deopt -> deopt.workItem() + " " + deopt.reason()).toList();
    }

    private static Kernel descending(long[] trail, Pair[] out, boolean leave) {
        return i -> {
            Tally tally = new Tally();
            out[i] = descend(i % 6, new Pair(i, 0), tally, trail, i, leave && i % 7 == 3);
            trail[i] += tally.total;
        };
    }
}
