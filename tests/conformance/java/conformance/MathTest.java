package conformance;

import static conformance.harness.Conformance.N;
import static conformance.harness.Conformance.assertWhollyOnDevice;
import static conformance.harness.Conformance.check;
import static conformance.harness.Conformance.onEachDevice;
import static org.junit.jupiter.api.Assertions.assertEquals;

import conformance.harness.Deopts;
import conformance.maths.Inexact;
import conformance.maths.Point;
import gpujit.Kernel;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The functions of Math that the device's class library supplies. */
class MathTest {
    /** A device must also give the very bits of the library's code on the JVM, where far more points are tried. */
    @ParameterizedTest
    @EnumSource
    void inexactFunction(Inexact function) {
        List<Point> points = function.points(N).toList();
        double[] x = points.stream().mapToDouble(Point::x).toArray();
        double[] y = points.stream().mapToDouble(Point::y).toArray();
        DoubleBinaryOperator library = function.library();
        onEachDevice(gpu -> {
            double[] results = new double[x.length];
            gpu.forEach(x.length, kernel(function, x, y, results));
            assertWhollyOnDevice(x.length, gpu.lastReport());
            for (int i = 0; i < x.length; i++) {
                function.assertAllowed(points.get(i), results[i]);
                assertEquals(library.applyAsDouble(x[i], y[i]), results[i], points.get(i)::toString);
            }
        });
    }

    @Test
    void remainders() {
        check(in -> {
            double[] x = in.doubles(N);
            double[] y = in.doubles(N);
            return i -> {
                x[i] = Math.IEEEremainder(x[i], y[i]);
                y[i] = StrictMath.IEEEremainder(i, 6);
            };
        });
    }

    @Test
    void ulpsAndScaling() {
        check(in -> {
            double[] doubles = in.doubles(2 * N);
            float[] floats = in.floats(2 * N);
            int[] powers = in.ints(N);
            return i -> {
                int power = i % 4 == 0 ? powers[i] : powers[i] % 2200;
                doubles[i] = Math.scalb(doubles[i], power);
                floats[i] = StrictMath.scalb(floats[i], power / 8);
                doubles[N + i] = StrictMath.ulp(doubles[N + i]);
                floats[N + i] = Math.ulp(floats[N + i]);
            };
        });
    }

    @Test
    void inexactStrictFunctionsAreLeftToTheJvm() {
        check(Deopts.where("call", i -> i % 100 < 2), in -> {
            double[] x = in.doubles(N);
            return i -> x[i] = switch (i % 100) {
                case 0 -> StrictMath.sin(x[i]);
                case 1 -> StrictMath.exp(x[i]);
                default -> StrictMath.nextUp(x[i]) + StrictMath.floorMod(-i, 7);
            };
        });
    }

    private static Kernel kernel(Inexact function, double[] x, double[] y, double[] results) {
        return switch (function) {
            case EXP -> i -> results[i] = Math.exp(x[i]);
            case EXPM1 -> i -> results[i] = Math.expm1(x[i]);
            case LOG -> i -> results[i] = Math.log(x[i]);
            case LOG10 -> i -> results[i] = Math.log10(x[i]);
            case LOG1P -> i -> results[i] = Math.log1p(x[i]);
            case POW -> i -> results[i] = Math.pow(x[i], y[i]);
            case SIN -> i -> results[i] = Math.sin(x[i]);
            case COS -> i -> results[i] = Math.cos(x[i]);
            case TAN -> i -> results[i] = Math.tan(x[i]);
            case ASIN -> i -> results[i] = Math.asin(x[i]);
            case ACOS -> i -> results[i] = Math.acos(x[i]);
            case ATAN -> i -> results[i] = Math.atan(x[i]);
            case ATAN2 -> i -> results[i] = Math.atan2(x[i], y[i]);
            case SINH -> i -> results[i] = Math.sinh(x[i]);
            case COSH -> i -> results[i] = Math.cosh(x[i]);
            case TANH -> i -> results[i] = Math.tanh(x[i]);
            case CBRT -> i -> results[i] = Math.cbrt(x[i]);
            case HYPOT -> i -> results[i] = Math.hypot(x[i], y[i]);
        };
    }
}
