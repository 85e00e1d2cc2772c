package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Scenario.check;
import static conformance.harness.Scenario.checkCalls;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.each;
import static conformance.objects.Support.leaveEverySeventh;
import static conformance.objects.Support.leaveIf;

import conformance.harness.Deopts;
import java.io.Serializable;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

/** Lambdas and method references, captured or made in the kernel. */
class LambdaTest {
    private interface Curve extends Serializable {
        double at(double x);

        default Curve after(Curve first) {
            return x -> at(first.at(x));
        }
    }

    private static class Account {
        long balance;

        Account(int opening) {
            balance = opening;
        }

        Account(int[] visits, int i) {
            visits[i]++;
            balance = leaveEverySeventh(i);
        }

        int deposit(int amount) {
            balance += amount;
            return leaveEverySeventh(amount) * 3;
        }

        long balance() {
            return balance;
        }

        LongSupplier plus(byte extra) {
            return () -> balance + extra;
        }
    }

    private static final class Frozen extends Account {
        Frozen() {
            super(0);
        }

        @Override
        long balance() {
            return ((LongSupplier) super::balance).getAsLong() - 1;
        }
    }

    private static class Counter {
        protected final int[] visits = new int[N];

        void visit(int i) {
            visits[i]++;
        }

        private void visitPrivately(int i) {
            visits[i] += 1000 / (i - 40);
        }
    }

    private static final class DoubleCounter extends Counter {
        @Override
        void visit(int i) {
            super.visit(i);
            visits[i] *= 2;
        }
    }

    private static int divideByDistance(int i) {
        return 1000 / (i - 77);
    }

    private static int repeat(int times, IntUnaryOperator step, int value) {
        for (int k = 0; k < times; k++) {
            value = step.applyAsInt(value);
        }
        return value;
    }

    @Test
    void aKernelThatRefersToAnOverriddenMethod() {
        checkCalls((in, calls) -> {
            for (Counter counter : new Counter[] {new DoubleCounter(), new Counter()}) {
                calls.forEach(N, counter::visit);
            }
        });
    }

    @Test
    void kernelsThatReferToAPrivateMethodAndAStaticOne() {
        check(Deopts.where("zero_divisor", i -> i == 40), in -> new Counter()::visitPrivately);
        check(Deopts.where("zero_divisor", i -> i == 77), in -> LambdaTest::divideByDistance);
    }

    @Test
    void capturedSerializableLambdas() {
        checkCalls((in, calls) -> {
            double[] table = in.doubles(8);
            float slope = -1.5f;
            Curve line = x -> x * slope;
            Curve lookup = x -> table[(int) x & 7];
            Curve[] curves = {line, Math::sqrt, lookup, line.after(lookup)};
            double[] out = in.doubles(N);
            for (Curve chosen : new Curve[] {line, curves[3]}) {
                calls.forEach(N, i -> out[i] = chosen.at(i) + curves[i % 4].at(i));
            }
        });
    }

    @Test
    void aCapturedLambdaThatIsNotSerializable() {
        check(Deopts.where("call", i -> i % 5 == 0), in -> {
            int[] out = in.ints(N);
            IntUnaryOperator opaque = value -> out[value] += 7;
            return i -> {
                out[i]++;
                IntUnaryOperator chosen = i % 5 == 0 ? opaque : value -> value + i;
                out[i] *= chosen.applyAsInt(i);
            };
        });
    }

    @Test
    void lambdasMadeInTheKernelCaptureEveryType() {
        check(in -> {
            long[] seeds = in.longs(N);
            int[] out = in.ints(N);
            return i -> {
                long wide = seeds[i];
                byte tiny = (byte) wide;
                char letter = (char) wide;
                float single = i / 4f;
                double real = -i;
                boolean flag = wide < 0;
                IntUnaryOperator step = i % 3 == 0 ? value -> value * tiny + letter + (int) (wide >> 32)
                        : i % 3 == 1 ? value -> (int) (flag ? single : real) ^ value + out[i] : Math::abs;
                out[i] = repeat(i % 4, step, -i);
            };
        });
    }

    @Test
    void lambdasThatReturnAndComposeLambdas() {
        check(in -> {
            double[] out = in.doubles(N);
            return i -> {
                IntFunction<Curve> shift = amount -> x -> x + amount;
                Curve curve = shift.apply(i);
                for (int k = 0; k < i % 4; k++) {
                    curve = curve.after(k == 1 ? x -> x / 2 : shift.apply(k));
                }
                out[i] = curve.at(i);
            };
        });
    }

    @Test
    void referencesOfEveryKind() {
        check(in -> {
            Account[] accounts = each(Account[]::new, i -> i % 3 == 0 ? new Frozen() : new Account(i));
            Object[] made = new Object[N];
            long[] out = in.longs(N);
            return i -> {
                LongSupplier bound = accounts[i]::balance;
                ToLongFunction<Account> unbound = Account::balance;
                IntFunction<Account> constructor = Account::new;
                IntFunction<short[]> array = short[]::new;
                BiFunction<Integer, Integer, Integer> boxing = Math::max;
                IntToDoubleFunction widening = Long::signum;
                out[i] = bound.getAsLong() + 3 * unbound.applyAsLong(constructor.apply(-i)) + boxing.apply(i, 500)
                        + (long) widening.applyAsDouble(i - 9) + accounts[i].plus((byte) i).getAsLong();
                made[i] = i % 2 == 0 ? constructor.apply(i) : array.apply(i % 5);
            };
        });
    }

    @Test
    void aDeoptInsideALambdaThatIsCalledAgain() {
        check(EVERY_SEVENTH, in -> {
            int[] out = in.ints(N);
            return i -> out[i] += repeat(3, value -> ++out[i] + value * leaveEverySeventh(i), i);
        });
    }

    @Test
    void aDeoptInsideAReferenceWhoseResultIsConverted() {
        check(EVERY_SEVENTH, in -> {
            Account[] accounts = each(Account[]::new, Account::new);
            Object[] out = new Object[N];
            double[] reals = in.doubles(N);
            return i -> {
                Function<Integer, Object> boxed = accounts[i]::deposit;
                IntToDoubleFunction widened = accounts[i]::deposit;
                IntConsumer dropped = accounts[i]::deposit;
                switch (i % 3) {
                    case 0 -> out[i] = boxed.apply(i);
                    case 1 -> reals[i] = 0.5 + widened.applyAsDouble(i);
                    default -> dropped.accept(i);
                }
                accounts[i].balance *= 2;
            };
        });
    }

    @Test
    void aDeoptInsideAConstructorThatAReferenceCalled() {
        check(EVERY_SEVENTH, in -> {
            Account[] out = new Account[N];
            int[] visits = in.ints(N);
            return i -> {
                BiFunction<int[], Integer, Account> constructor = Account::new;
                out[i] = constructor.apply(visits, i);
            };
        });
    }

    @Test
    void aResultThatCannotBeUnboxedAfterTheBodysEffect() {
        check(Deopts.where("call", i -> i % 300 == 4), in -> {
            int[] visits = in.ints(N);
            return i -> {
                Supplier<Long> source = () -> {
                    visits[i]++;
                    return i % 300 == 4 ? null : Long.valueOf(i);
                };
                LongSupplier unboxed = source::get;
                try {
                    visits[i] += (int) unboxed.getAsLong();
                } catch (NullPointerException e) {
                    visits[i] *= 2;
                }
            };
        });
    }

    @Test
    void lambdasThatEscapeAreCalledByTheJvm() {
        checkCalls((in, calls) -> {
            LongSupplier[] suppliers = new LongSupplier[N];
            long[] out = in.longs(N);
            calls.forEachThen(N, Deopts.NONE,
                    i -> suppliers[i] = i % 2 == 0 ? new Account(i).plus((byte) i) : () -> out[i] * 3, () -> {
                        for (int i = 0; i < N; i++) {
                            out[i] = suppliers[i].getAsLong();
                        }
                    });
        });
    }

    @Test
    void serializableLambdasMadeByOneCallRunInTheNext() {
        checkCalls((in, calls) -> {
            Curve[] curves = new Curve[N];
            double[] out = in.doubles(N);
            calls.forEach(N, i -> curves[i] = x -> x * i);
            calls.forEach(N, i -> out[i] = curves[N - 1 - i].at(i));
        });
    }

    @Test
    void anAnonymousClassSetsItsCapturesBeforeItsSuperclassRuns() {
        check(EVERY_SEVENTH, in -> {
            int[] visits = in.ints(N);
            long[] out = in.longs(N);
            return i -> {
                long captured = out[i];
                Account account = new Account(visits, i) {
                    @Override
                    long balance() {
                        leaveIf(captured == 1234);
                        return balance + captured;
                    }
                };
                out[i] = account.balance() * 3;
            };
        });
    }
}
