package conformance.maths;

import static conformance.maths.Wide.ONE;

import java.math.BigInteger;
import java.util.function.IntToDoubleFunction;

/** The functions to about 90 bits, from Taylor series. It shares no constant with the library. */
final class Reference {
    /** Bits after the point in {@link #RIGHT_ANGLE}: enough to divide the largest double by it. */
    private static final int POINT = 1300;
    private static final BigInteger RIGHT_ANGLE = arccotangent(5).shiftLeft(3).subtract(arccotangent(239).shiftLeft(1));
    private static final Wide PI = Wide.of(RIGHT_ANGLE).timesTwoTo(1 - POINT);
    private static final Wide TWO = Wide.of(2);
    private static final Wide LN_2 = logOfRatio(ONE.over(Wide.of(3)));
    private static final Wide LN_10 = log(Wide.of(10));

    private Reference() {
    }

    static Wide exp(Wide x) {
        if (x.exponent() > 11) {
            return ONE.timesTwoTo(x.high() > 0 ? 5000 : -5000);
        }
        int power = (int) Math.rint(x.over(LN_2).toDouble());
        return ONE.plus(expm1(x.minus(LN_2.times(Wide.of(power))))).timesTwoTo(power);
    }

    static Wide expm1(Wide x) {
        return x.exponent() < 0 ? series(x, x, n -> n + 1) : exp(x).minus(ONE);
    }

    static Wide log(Wide x) {
        int power = Math.abs(x.high()) > 1.5 ? x.exponent() + 1 : x.exponent();
        Wide rest = x.timesTwoTo(-power);
        return LN_2.times(Wide.of(power)).plus(logOfRatio(rest.minus(ONE).over(rest.plus(ONE))));
    }

    static Wide log10(Wide x) {
        return log(x).over(LN_10);
    }

    static Wide log1p(Wide x) {
        return x.exponent() < -2 ? logOfRatio(x.over(x.plus(TWO))) : log(ONE.plus(x));
    }

    static Wide pow(Wide x, Wide y) {
        Wide size = exp(y.times(log(abs(x))));
        return x.high() < 0 && y.toDouble() % 2 != 0 ? size.negated() : size;
    }

    static Wide sin(Wide x) {
        return sine(x, 0);
    }

    static Wide cos(Wide x) {
        return sine(x, 1);
    }

    static Wide tan(Wide x) {
        return sin(x).over(cos(x));
    }

    static Wide asin(Wide x) {
        return atan2(x, otherSide(x));
    }

    static Wide acos(Wide x) {
        return atan2(otherSide(x), x);
    }

    static Wide atan(Wide x) {
        return x.exponent() < -3 ? oddPowers(x, x.times(x).negated())
                : atan(x.over(ONE.plus(hypot(ONE, x)))).timesTwoTo(1);
    }

    static Wide atan2(Wide y, Wide x) {
        Wide acute = x.high() == 0 ? PI.timesTwoTo(-1) : atan(abs(y.over(x)));
        return withSignOf(y, x.high() < 0 ? PI.minus(acute) : acute);
    }

    static Wide sinh(Wide x) {
        return expm1(x).minus(expm1(x.negated())).timesTwoTo(-1);
    }

    static Wide cosh(Wide x) {
        return exp(x).plus(exp(x.negated())).timesTwoTo(-1);
    }

    static Wide tanh(Wide x) {
        return sinh(x).over(cosh(x));
    }

    static Wide cbrt(Wide x) {
        return withSignOf(x, exp(log(abs(x)).over(Wide.of(3))));
    }

    static Wide hypot(Wide x, Wide y) {
        return x.times(x).plus(y.times(y)).sqrt();
    }

    /** Of the doubles that are an integer times 2^power, the nearest to a multiple of a right angle. */
    static double hardestAngle(int power) {
        BigInteger top = RIGHT_ANGLE;
        BigInteger bottom = BigInteger.ONE.shiftLeft(POINT + power).mod(RIGHT_ANGLE);
        BigInteger previous = BigInteger.ZERO;
        BigInteger best = BigInteger.ONE;
        // The best are the denominators of a continued fraction's convergents.
        while (true) {
            BigInteger[] division = top.divideAndRemainder(bottom);
            BigInteger next = division[0].multiply(best).add(previous);
            if (next.bitLength() > 53) {
                return Math.scalb(best.doubleValue(), power);
            }
            top = bottom;
            bottom = division[1];
            previous = best;
            best = next;
        }
    }

    /** The sine of x plus some right angles. */
    private static Wide sine(Wide x, int rightAngles) {
        Wide rest = x;
        int quadrant = rightAngles;
        if (x.exponent() >= 0) {
            BigInteger fixed = BigInteger.valueOf((long) (x.high() * 0x1p52)).shiftLeft(POINT + x.exponent() - 52);
            BigInteger half = RIGHT_ANGLE.shiftRight(1).multiply(BigInteger.valueOf(fixed.signum()));
            BigInteger[] division = fixed.add(half).divideAndRemainder(RIGHT_ANGLE);
            quadrant += division[0].intValue();
            rest = Wide.of(division[1].subtract(half)).timesTwoTo(-POINT);
        }
        Wide factor = rest.times(rest).negated();
        Wide size = (quadrant & 1) == 0 ? series(rest, factor, n -> 2 * n * (2 * n + 1))
                : series(ONE, factor, n -> 2 * n * (2 * n - 1));
        return (quadrant & 2) == 0 ? size : size.negated();
    }

    /** The sum of terms of which each is the last times {@code factor}, over {@code divisor} of its number. */
    private static Wide series(Wide first, Wide factor, IntToDoubleFunction divisor) {
        Wide sum = first;
        Wide term = first;
        for (int n = 1; matters(term, sum); n++) {
            term = term.times(factor).over(Wide.of(divisor.applyAsDouble(n)));
            sum = sum.plus(term);
        }
        return sum;
    }

    /** x (1 + factor / 3 + factor^2 / 5 + ...). */
    private static Wide oddPowers(Wide x, Wide factor) {
        Wide sum = x;
        Wide power = x;
        for (int odd = 3; matters(power, sum); odd += 2) {
            power = power.times(factor);
            sum = sum.plus(power.over(Wide.of(odd)));
        }
        return sum;
    }

    private static boolean matters(Wide term, Wide sum) {
        return term.high() != 0 && term.exponent() > sum.exponent() - 100;
    }

    /** ln((1 + s) / (1 - s)). */
    private static Wide logOfRatio(Wide s) {
        return oddPowers(s, s.times(s)).timesTwoTo(1);
    }

    private static Wide otherSide(Wide x) {
        return ONE.minus(x).times(ONE.plus(x)).sqrt();
    }

    private static Wide abs(Wide x) {
        return withSignOf(x, x);
    }

    private static Wide withSignOf(Wide sign, Wide size) {
        return sign.high() < 0 ? size.negated() : size;
    }

    /** In fixed point, for Machin's formula. */
    private static BigInteger arccotangent(int n) {
        BigInteger sum = BigInteger.ZERO;
        BigInteger power = BigInteger.ONE.shiftLeft(POINT).divide(BigInteger.valueOf(n));
        for (int odd = 1; power.signum() != 0; odd += 2) {
            sum = sum.add(power.divide(BigInteger.valueOf(odd)));
            power = power.divide(BigInteger.valueOf(-n * n));
        }
        return sum;
    }
}
