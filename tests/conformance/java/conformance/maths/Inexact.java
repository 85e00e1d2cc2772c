package conformance.maths;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The inexact functions of Math, each with the error in ulps that the strictest of Java 17 to 25 allows it. */
public enum Inexact {
    EXP(1, Sampler::exponent, Reference::exp),
    EXPM1(1, Sampler::exponent, Reference::expm1),
    LOG(1, Sampler::positive, Reference::log),
    LOG10(1, Sampler::positive, Reference::log10),
    LOG1P(1, Sampler::aboveMinusOne, Reference::log1p),
    POW(1, Sampler::baseAndPower, Reference::pow),
    SIN(1, Sampler::angle, Reference::sin),
    COS(1, Sampler::angle, Reference::cos),
    TAN(1, Sampler::angle, Reference::tan),
    ASIN(1, Sampler::sine, Reference::asin),
    ACOS(1, Sampler::sine, Reference::acos),
    ATAN(1, Sampler::slope, Reference::atan),
    ATAN2(2, Sampler::sides, Reference::atan2),
    SINH(2.5, Sampler::exponent, Reference::sinh),
    COSH(2.5, Sampler::exponent, Reference::cosh),
    TANH(2.5, Sampler::exponent, Reference::tanh),
    CBRT(1, Sampler::slope, Reference::cbrt),
    HYPOT(1, Sampler::sides, Reference::hypot);

    private final double allowedError;
    private final Function<Sampler, Point> draw;
    private final BinaryOperator<Wide> reference;
    private final int arity;
    private final DoubleBinaryOperator strict;

    Inexact(double allowedError, Function<Sampler, Point> draw, UnaryOperator<Wide> reference) {
        this(allowedError, draw, (x, y) -> reference.apply(x), 1);
    }

    Inexact(double allowedError, Function<Sampler, Point> draw, BinaryOperator<Wide> reference) {
        this(allowedError, draw, reference, 2);
    }

    Inexact(double allowedError, Function<Sampler, Point> draw, BinaryOperator<Wide> reference, int arity) {
        this.allowedError = allowedError;
        this.draw = draw;
        this.reference = reference;
        this.arity = arity;
        this.strict = Overlay.function(StrictMath.class, toString(), arity);
    }

    /** The library's code for it, running on this JVM. */
    public DoubleBinaryOperator library() {
        return Overlay.function(Overlay.MATH, toString(), arity);
    }

    /** Every combination of edge values, then some random points, which are the same each time. */
    public Stream<Point> points(int randomCount) {
        Sampler sampler = new Sampler();
        double[] seconds = arity == 2 ? Sampler.EDGES : new double[] {1};
        Stream<Point> edges = Arrays.stream(Sampler.EDGES).boxed()
                .flatMap(x -> Arrays.stream(seconds).mapToObj(y -> new Point(x, y)));
        return Stream.concat(edges, Stream.generate(() -> draw.apply(sampler)).limit(randomCount));
    }

    /** Asserts that Java allows this result, and returns its error in ulps. In a special case that is zero. */
    public double assertAllowed(Point point, double result) {
        if (isSpecial(point)) {
            assertEquals(strict.applyAsDouble(point.x(), point.y()), result, () -> this + " at " + point);
            return 0;
        }
        Wide exact = exactly(point);
        double error = exact.ulpsFrom(result);
        assertTrue(error < allowedError && (exact.high() == 0 || exact.high() * Math.copySign(1, result) > 0),
                () -> this + " at " + point + " is " + Double.toHexString(result) + ", off by " + error + " ulps");
        return error;
    }

    boolean isSpecial(Point point) {
        return point.x() == 0 || point.y() == 0 || !Double.isFinite(point.x()) || !Double.isFinite(point.y())
                || this == LOG1P && point.x() == -1 || Double.isNaN(strict.applyAsDouble(point.x(), point.y()));
    }

    Wide exactly(Point point) {
        return reference.apply(Wide.of(point.x()), Wide.of(point.y()));
    }

    int arity() {
        return arity;
    }

    /** The method's name. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
