package conformance.maths;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import java.math.BigInteger;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the library's Math to its Javadoc, on the plain JVM. It needs no device. */
class AccuracyTest {
    private static final String POINTS_PROPERTY = "maths.points";
    private static final int POINTS = Integer.getInteger(POINTS_PROPERTY, 5000);

    @ParameterizedTest
    @EnumSource
    void errorIsAllowed(Inexact function) {
        DoubleBinaryOperator code = function.library();
        double worst = function.points(POINTS)
                .mapToDouble(point -> function.assertAllowed(point, code.applyAsDouble(point.x(), point.y())))
                .max().orElseThrow();
        if (System.getProperty(POINTS_PROPERTY) != null) {
            System.out.printf("%s: %.3f ulps%n", function, worst);
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = {"SINH", "COSH", "TANH", "CBRT"})
    void isSemiMonotonic(Inexact function) {
        function.points(POINTS / 5).forEach(new Monotonicity(function, function.library())::assertAround);
    }

    @Test
    void powersOfIntegersAreExact() {
        DoubleBinaryOperator pow = Inexact.POW.library();
        for (int base = -300; base <= 300; base++) {
            BigInteger exact = BigInteger.valueOf(base);
            for (int power = 1; power < 1024 && isDouble(exact); power++) {
                assertEquals(exact.doubleValue(), pow.applyAsDouble(base, power), base + " to the " + power);
                exact = exact.multiply(BigInteger.valueOf(base));
            }
        }
        for (int power = -1074; power < 0; power++) {
            assertEquals(Math.scalb(1.0, power), pow.applyAsDouble(2, power));
        }
        Inexact.POW.points(POINTS).forEach(point -> assertEquals(point.x(), pow.applyAsDouble(point.x(), 1)));
    }

    @Test
    void logarithmsOfPowersOfTenAreExact() {
        for (int power = 0; power <= 22; power++) {
            assertEquals(power, Inexact.LOG10.library().applyAsDouble(BigInteger.TEN.pow(power).doubleValue(), 0));
        }
    }

    @Test
    void cubeRootIsOddAndExactOnCubes() {
        DoubleBinaryOperator cbrt = Inexact.CBRT.library();
        for (double root = 0; root * root * root < 0x1p53; root++) {
            assertEquals(root, cbrt.applyAsDouble(root * root * root, 0));
        }
        Inexact.CBRT.points(POINTS).forEach(
                point -> assertEquals(-cbrt.applyAsDouble(point.x(), 0), cbrt.applyAsDouble(-point.x(), 0)));
    }

    @Test
    void limitsAreReachedAndNeverPassed() {
        DoubleBinaryOperator expm1 = Inexact.EXPM1.library();
        DoubleBinaryOperator tanh = Inexact.TANH.library();
        // From here e^-x, and 1 - tanh(x / 2) from ln 2 further on, are within half the gap below one.
        double threshold = Math.nextUp(54 * Math.log(2));
        for (double x = threshold; x < Double.MAX_VALUE; x *= 1.01) {
            assertEquals(-1, expm1.applyAsDouble(-x, 0));
            assertEquals(1, tanh.applyAsDouble(Math.nextUp(x + Math.log(2)) / 2, 0));
        }
        for (double x = 0; x < 50; x += 0.001) {
            assertTrue(expm1.applyAsDouble(-x, 0) >= -1 && tanh.applyAsDouble(x, 0) <= 1, "At " + x);
        }
    }

    @Test
    void remainderMatchesTheJdk() {
        DoubleBinaryOperator remainder = Overlay.function(Overlay.MATH, "IEEEremainder", 2);
        Inexact.HYPOT.points(POINTS).forEach(point -> assertEquals(StrictMath.IEEEremainder(point.x(), point.y()),
                remainder.applyAsDouble(point.x(), point.y()), point::toString));
        for (int dividend = -20; dividend <= 20; dividend++) {
            for (double unit : new double[] {Double.MIN_VALUE, 1, 0x1p1020}) {
                assertEquals(StrictMath.IEEEremainder(dividend * unit, 10 * unit),
                        remainder.applyAsDouble(dividend * unit, 10 * unit));
            }
        }
    }

    @Test
    void ulpAndScalbMatchTheJdk() throws ReflectiveOperationException {
        Method ulp = Overlay.MATH.getMethod("ulp", double.class);
        Method floatUlp = Overlay.MATH.getMethod("ulp", float.class);
        Method scalb = Overlay.MATH.getMethod("scalb", double.class, int.class);
        Method floatScalb = Overlay.MATH.getMethod("scalb", float.class, int.class);
        SplittableRandom random = new SplittableRandom(1);
        for (Point point : (Iterable<Point>) Inexact.HYPOT.points(POINTS)::iterator) {
            double x = point.y();
            float narrow = random.nextBoolean() ? (float) x : Float.intBitsToFloat(random.nextInt());
            assertEquals(Math.ulp(x), ulp.invoke(null, x));
            assertEquals(Math.ulp(narrow), floatUlp.invoke(null, narrow));
            int[] powers = {Integer.MIN_VALUE, Integer.MAX_VALUE, random.nextInt(-2200, 2200),
                random.nextInt(-1080, -1020) - Math.getExponent(x), random.nextInt(-300, 300)};
            for (int power : powers) {
                assertEquals(Math.scalb(x, power), scalb.invoke(null, x, power));
                assertEquals(Math.scalb(narrow, power), floatScalb.invoke(null, narrow, power));
            }
        }
    }

    @Test
    void aResultTooFarOffIsCaught() {
        Point one = new Point(1, 1);
        // Math.E is below e, so the double above it is the only other that is allowed.
        assertEquals(0.326, Inexact.EXP.assertAllowed(one, Math.E), 0.001);
        assertEquals(0.674, Inexact.EXP.assertAllowed(one, Math.nextUp(Math.E)), 0.001);
        assertThrows(AssertionError.class, () -> Inexact.EXP.assertAllowed(one, Math.nextDown(Math.E)));
        assertThrows(AssertionError.class, () -> Inexact.EXP.assertAllowed(one, Double.NaN));
        assertThrows(AssertionError.class, () -> Inexact.SIN.assertAllowed(new Point(-0.0, 1), 0.0));
    }

    @Test
    void aStepBackwardsIsCaught() {
        DoubleBinaryOperator jittery = (x, y) -> 1 + x * (1 + 0x1p-50 * (Double.doubleToLongBits(x) & 1));
        assertThrows(AssertionError.class,
                () -> new Monotonicity(Inexact.EXP, jittery).assertAround(new Point(0x1.234p-40, 1)));
    }

    private static boolean isDouble(BigInteger value) {
        return value.abs().bitLength() <= 1024 && value.abs().bitLength() - value.getLowestSetBit() <= 53;
    }
}
