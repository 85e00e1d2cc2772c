package conformance.maths;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.DoubleBinaryOperator;
import java.util.function.LongFunction;

/**
 * Looks for neighbouring arguments between which a result steps the wrong way. A flat function can do that only where
 * its rounding changes, which random arguments never hit, so this finds such a place by bisection.
 */
record Monotonicity(Inexact function, DoubleBinaryOperator code) {
    private static final int REACH = 16;

    void assertAround(Point point) {
        assertAlong(Double.doubleToLongBits(point.x()), bits -> new Point(Double.longBitsToDouble(bits), point.y()));
        if (function.arity() == 2) {
            assertAlong(Double.doubleToLongBits(point.y()),
                    bits -> new Point(point.x(), Double.longBitsToDouble(bits)));
        }
    }

    private void assertAlong(long start, LongFunction<Point> line) {
        assertRun(start, line);
        double level = at(line.apply(start));
        long distance = REACH;
        while (distance < 1L << 54 && at(line.apply(start + distance)) == level) {
            distance *= 2;
        }
        if (distance > REACH) {
            long last = start;
            for (long step = distance / 2; step > 0; step /= 2) {
                last += at(line.apply(last + step)) == level ? step : 0;
            }
            assertRun(last, line);
        }
    }

    /** A step against the run's trend must be one that the true function clearly makes too, as at a peak or a pole. */
    private void assertRun(long middle, LongFunction<Point> line) {
        double before = at(line.apply(middle - REACH));
        double trend = Math.signum(at(line.apply(middle + REACH)) - before);
        for (long bits = middle - REACH; bits < middle + REACH; bits++) {
            Point from = line.apply(bits);
            Point to = line.apply(bits + 1);
            double after = at(to);
            double step = Math.signum(after - before);
            if (Math.abs(step) == 1 && step != trend && !function.isSpecial(from) && !function.isSpecial(to)) {
                Wide exact = function.exactly(from);
                Wide change = function.exactly(to).minus(exact);
                assertTrue(change.high() * step > 0 && change.exponent() > exact.exponent() - 85,
                        () -> function + " steps the wrong way from " + from + " to " + to);
            }
            before = after;
        }
    }

    private double at(Point point) {
        return code.applyAsDouble(point.x(), point.y());
    }
}
