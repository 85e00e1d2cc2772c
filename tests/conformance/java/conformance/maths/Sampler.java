package conformance.maths;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Draws arguments from the whole range, and most often from where an algorithm is weakest or changes course. */
final class Sampler {
    /** Values at which some function has a special case or a limit, with their negatives. */
    static final double[] EDGES = DoubleStream.of(0, Double.MIN_VALUE, Double.MIN_NORMAL, 0.5, Math.nextDown(1.0), 1,
            Math.nextUp(1.0), 2, 2.5, 3, 710, 746, 0x1p53 - 1, 0x1p53, Double.MAX_VALUE, Double.POSITIVE_INFINITY,
            Double.NaN).flatMap(edge -> DoubleStream.of(edge, -edge)).toArray();

    private static final double LN_2 = Math.log(2);
    private static final double[] HARD_ANGLES =
            IntStream.rangeClosed(-52, 971).mapToDouble(Reference::hardestAngle).toArray();

    private final SplittableRandom random = new SplittableRandom(1);

    Point exponent() {
        return single(signed(oneOf(any(), upTo(2), upTo(40), upTo(750), small(),
                near((random.nextInt(1080) + 0.5) * LN_2), near((random.nextInt(4) + 0.5) * LN_2 / oneOf(1, 2)),
                near(oneOf(0x1p-54, 20, 40, 708, 1022 * LN_2, 1024 * LN_2, 1025 * LN_2, 1075 * LN_2)))));
    }

    Point positive() {
        return single(oneOf(any(), upTo(3), upTo(Double.MIN_NORMAL), near(1), near(Math.sqrt(oneOf(0.5, 2))),
                near(Math.scalb(oneOf(1, Math.sqrt(2)), random.nextInt(-1074, 1024)))));
    }

    Point aboveMinusOne() {
        return single(oneOf(positive().x() - 1, any(), signed(small()), signed(upTo(1))));
    }

    Point angle() {
        double eighths = Math.rint(Math.scalb(upTo(1), random.nextInt(40)));
        return single(signed(oneOf(any(), upTo(1), upTo(10), small(), 1 / small(), near(eighths * Math.PI / 4),
                near(0x1p32), oneOf(HARD_ANGLES))));
    }

    Point sine() {
        return single(signed(oneOf(upTo(1), upTo(1), small(), 1 / any(), near(0.5), near(1))));
    }

    Point slope() {
        double seam = near(oneOf(0.25, 0.72, 1, 0x1p-60, 0x1p-100));
        return single(signed(oneOf(any(), upTo(1), upTo(5), small(), 1 / small(), seam, 1 / seam)));
    }

    Point sides() {
        double side = signed(oneOf(any(), upTo(4), upTo(Double.MIN_NORMAL), near(oneOf(0x1p-400, 0x1p400))));
        return new Point(side * slope().x(), side);
    }

    Point baseAndPower() {
        double base = positive().x();
        double log = Math.log(base);
        double seam = (random.nextInt(1 << random.nextInt(11)) + 0.5) * LN_2;
        double power = signed(oneOf(upTo(4), small(), any(), exponent().x() / log, upTo(750) / log, seam / log));
        return random.nextInt(8) == 0 ? new Point(-base, Math.rint(power)) : new Point(base, power);
    }

    /** Any finite positive double, with each exponent as likely as the next. */
    private double any() {
        return Double.longBitsToDouble(random.nextLong(0x7ffL << 52));
    }

    private double upTo(double limit) {
        return limit * Math.fma(random.nextDouble(), 0x1p-53, random.nextDouble());
    }

    private double small() {
        return Math.scalb(1 + random.nextDouble(), -random.nextInt(1, 64));
    }

    /** The value itself, or one that differs in any number of its last bits. */
    private double near(double value) {
        return Math.fma(value, oneOf(0, signed(small()), signed(upTo(0.03))), value);
    }

    private double signed(double size) {
        return oneOf(size, -size);
    }

    private double oneOf(double... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static Point single(double x) {
        return new Point(x, 1);
    }
}
