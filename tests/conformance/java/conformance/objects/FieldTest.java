package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Deopts.NONE;
import static conformance.harness.Scenario.check;
import static conformance.harness.Scenario.checkCalls;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.each;
import static conformance.objects.Support.leaveEverySeventh;

import conformance.harness.Deopts;
import conformance.harness.Inputs;
import gpujit.Kernel;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Instance and static fields, read and written back. */
class FieldTest {
    private static final class Everything {
        boolean flag;
        byte tiny;
        char letter;
        short small;
        int whole;
        long wide;
        float single;
        double real;
        Object reference;

        Everything(long bits) {
            flag = bits < 0;
            tiny = (byte) bits;
            letter = (char) bits;
            small = (short) (bits >> 16);
            whole = (int) (bits >> 32);
            wide = bits;
            single = Float.intBitsToFloat((int) bits);
            real = Double.longBitsToDouble(bits);
        }

        long digest() {
            return (flag ? 1 : 0) + tiny * 3L + letter * 5L + small * 7L + whole * 11L + wide * 13
                    + Float.floatToIntBits(single) * 17L + Double.doubleToLongBits(real) * 19;
        }

        void change(int which) {
            switch (which) {
                case 0 -> flag = !flag;
                case 1 -> tiny += 100;
                case 2 -> letter -= 40_000;
                case 3 -> small *= 3;
                case 4 -> whole ^= Integer.MIN_VALUE;
                case 5 -> wide = -wide;
                case 6 -> single = -single;
                case 7 -> real = -real;
                default -> reference = reference == null ? this : null;
            }
        }
    }

    private static final class Globals {
        static boolean flag;
        static byte tiny;
        static char letter;
        static short small;
        static int whole;
        static long wide;
        static float single;
        static double real;
        static Object reference;
        static int[] table;

        static void reset(Inputs in) {
            flag = true;
            tiny = Byte.MIN_VALUE;
            letter = Character.MAX_VALUE;
            small = Short.MIN_VALUE;
            whole = Integer.MIN_VALUE;
            wide = Long.MIN_VALUE + 1;
            single = 0f;
            real = -Double.MIN_VALUE;
            reference = null;
            table = in.ints(N);
        }
    }

    private static class Parent {
        static int shared;
        int value = 1;
        private int secret = 2;

        int bumpParent() {
            return ++value * ++secret;
        }
    }

    private static class Child extends Parent {
        long value = 30;
        private int secret = 40;

        long bumpChild() {
            return ++value * ++secret + super.value;
        }
    }

    private static final class Grandchild extends Child {
        int value = 500;
    }

    private interface Tables {
        int[] PRIMES = {2, 3, 5, 7, 11};
        Reading[] READINGS = {new Reading(1, 0.5, Unit.METRE), new Reading(-2, 1e300, Unit.MILE)};
    }

    private enum Unit {
        METRE(1), FOOT(0.3048), MILE(1609.344);

        final double metres;

        Unit(double metres) {
            this.metres = metres;
        }
    }

    private record Reading(int station, double amount, Unit unit) {
    }

    private static final class Simulation {
        private final float[] heights;
        private final float[] slopes;
        private float scale = 0.5f;

        Simulation(Inputs in) {
            heights = in.ordinaryFloats(N + 1);
            slopes = in.floats(N);
        }

        Kernel step() {
            return i -> slopes[i] = (heights[i + 1] - heights[i]) * scale;
        }

        final class Probe {
            float reading;

            void read(int i) {
                reading = slopes[i] * scale;
            }
        }
    }

    private static final class Flags {
        volatile int version;
        volatile long stamp;
        volatile Flags link;
    }

    private static final class Service {
        final Map<String, Thread> threads = new HashMap<>(Map.of("this", Thread.currentThread()));
        final Runnable hook = () -> { };
        Object payload = new StringBuilder("closed to us");
        Object previous;
        int uses;
    }

    private static final class Broken {
        static int limit = Integer.parseInt("broken");
    }

    private static final class Late {
        static final long[] CUBES = new long[N];

        static {
            for (int i = 0; i < N; i++) {
                CUBES[i] = (long) i * i * i;
            }
        }
    }

    interface Scaled {
        int[] FACTORS = {3};
    }

    static class Secretive {
        private static final int[] FACTORS = {5};

        static int secret() {
            return FACTORS[0];
        }
    }

    static final class Both extends Secretive implements Scaled {
        static int factor() {
            return FACTORS[0];
        }
    }

    @Test
    void aConstantOfAnInterfaceHidesAPrivateFieldAbove() {
        check(in -> {
            int[] out = in.ints(N);
            return i -> out[i] = Both.factor() * 10 + Secretive.secret();
        });
    }

    @Test
    void instanceFieldsOfEveryType() {
        check(in -> {
            long[] bits = in.longs(N);
            Everything[] objects = each(Everything[]::new, i -> new Everything(bits[i]));
            return i -> {
                bits[i] = objects[i].digest();
                objects[i].change(i % 9);
                bits[i] ^= objects[i].digest() << 1;
            };
        });
    }

    @Test
    void capturedFieldsOfEveryTypeThatNoItemWrites() {
        check(in -> {
            Everything object = new Everything(0x8001_8002_8003_8084L);
            long[] out = in.longs(N);
            return i -> out[i] = object.digest() + i;
        });
    }

    @Test
    void neighbouringFieldsWrittenByDifferentItems() {
        check(in -> {
            long[] bits = in.longs(N);
            Everything[] objects = each(Everything[]::new, i -> new Everything(bits[i]));
            return i -> objects[i / 9].change(i % 9);
        });
    }

    @Test
    void staticFieldsOfEveryType() {
        checkCalls((in, calls) -> {
            Globals.reset(in);
            calls.watchStatics(Globals.class);
            double[] out = in.doubles(N);
            Kernel read = i -> out[i] = (Globals.flag ? Globals.tiny : Globals.small) + Globals.letter
                    + (double) Globals.whole + (Globals.wide >> i) + 1 / (1 / Globals.single) + Globals.real
                    + (Globals.reference == out ? Globals.table[i] : 0);
            calls.forEach(N, read);
            calls.forEach(N, i -> {
                switch (i) {
                    case 1 -> Globals.flag ^= true;
                    case 2 -> Globals.tiny--;
                    case 3 -> Globals.letter++;
                    case 4 -> Globals.small >>>= 1;
                    case 65 -> Globals.whole--;
                    case 66 -> Globals.wide *= -1;
                    case 500 -> Globals.single = -Globals.single;
                    case 501 -> Globals.real *= 3;
                    case N - 1 -> Globals.reference = out;
                    default -> Globals.table[i]++;
                }
            });
            calls.forEach(N, read);
        });
    }

    @Test
    void aStaticFieldNamedThroughASubclass() {
        checkCalls((in, calls) -> {
            Parent.shared = 5;
            calls.watchStatics(Parent.class);
            int[] out = in.ints(1);
            calls.forEach(1, i -> {
                Grandchild.shared += 10;
                out[i] = Parent.shared++ * Child.shared;
            });
        });
    }

    @Test
    void hiddenFields() {
        check(in -> {
            Child[] objects = each(Child[]::new, i -> i % 2 == 0 ? new Child() : new Grandchild());
            long[] out = in.longs(N);
            return i -> {
                Child child = objects[i];
                ((Parent) child).value += i;
                out[i] = child.bumpParent() + child.bumpChild() * 1000;
                if (child instanceof Grandchild grandchild) {
                    grandchild.value += (int) child.value;
                }
            };
        });
    }

    @Test
    void recordsEnumsAndAnInterfacesConstants() {
        check(in -> {
            Reading[] readings = each(Reading[]::new, i -> new Reading(i, i / 7.0, Unit.values()[i % 3]));
            double[] out = in.doubles(N);
            return i -> {
                Reading reading = i % 10 == 0 ? Tables.READINGS[i / 10 % 2] : readings[i];
                out[i] = reading.amount() * reading.unit().metres + reading.station() * Tables.PRIMES[i % 5];
                readings[i] = reading;
            };
        });
    }

    @Test
    void thisAndAnOuterThis() {
        checkCalls((in, calls) -> {
            Simulation simulation = new Simulation(in);
            Simulation.Probe[] probes = each(Simulation.Probe[]::new, i -> simulation.new Probe());
            calls.forEach(N, simulation.step());
            simulation.scale = -3;
            calls.forEach(N, simulation.step());
            calls.forEach(N, i -> probes[i].read(i));
        });
    }

    @Test
    void aKernelThatIsAnObjectAndChangesItself() {
        check(in -> new Kernel() {
            private final int[] out = in.ints(N);
            private int last;

            @Override
            public void run(int i) {
                out[i]++;
                if (i == N - 1) {
                    last = out[i];
                }
            }
        });
    }

    @Test
    void volatileFields() {
        check(in -> {
            Flags[] flags = each(Flags[]::new, i -> new Flags());
            Flags shared = new Flags();
            return i -> {
                Flags own = flags[i];
                own.link = i % 2 == 0 ? own : shared;
                for (int k = 0; k < i % 4; k++) {
                    own.version++;
                    own.stamp += (long) own.version << 31;
                }
                if (i % 3 == 0) {
                    shared.stamp = -1L << 20;
                }
            };
        });
    }

    @Test
    void aStoreThroughOneReferenceIsSeenThroughAnother() {
        check(in -> {
            Everything[] first = each(Everything[]::new, Everything::new);
            Everything[] second = each(Everything[]::new, i -> i % 3 == 0 ? first[i] : new Everything(-i));
            return i -> {
                for (int k = 0; k < 3; k++) {
                    int before = first[i].whole;
                    second[i].whole += 7;
                    first[i].wide += first[i].whole - before;
                }
            };
        });
    }

    @Test
    void objectsThatTheKernelOnlyMovesOrNeverReads() {
        check(in -> {
            Service[] services = each(Service[]::new, i -> new Service());
            return i -> {
                Service service = services[i];
                service.uses++;
                if (i % 2 == 0) {
                    service.previous = service.payload;
                    service.payload = i % 4 == 0 ? service.threads : null;
                }
            };
        });
    }

    @Test
    void aFieldThatIsOverwrittenAndNeverRead() {
        check(in -> {
            Service[] services = each(Service[]::new, i -> new Service());
            return i -> {
                if (i % 3 != 0) {
                    services[i].payload = i % 3 == 1 ? null : services[i];
                    services[i].uses = 0;
                }
            };
        });
    }

    @Test
    void aResumedItemSeesItsOwnStoresAndFieldsThatWereNotSent() {
        check(EVERY_SEVENTH, in -> {
            Service[] services = each(Service[]::new, i -> new Service());
            return i -> {
                Service service = services[i];
                service.uses += i;
                if (leaveEverySeventh(i) % 7 == 3) {
                    service.uses += service.threads.size() + service.payload.toString().length();
                }
            };
        });
    }

    @Test
    void aClassThatTheKernelIsFirstToUse() {
        check(N, NONE, in -> {
            long[] out = in.longs(N);
            return i -> out[i] = Late.CUBES[N - 1 - i];
        });
    }

    /** The first failure of an initialiser is another error than the later ones, so only the fact is compared. */
    @Test
    void aStaticFieldOfAClassWhoseInitialiserFails() {
        check(Deopts.where("unsupported", i -> i % 100 == 9), in -> {
            int[] out = in.ints(N);
            return i -> {
                out[i]++;
                try {
                    out[i] += i % 100 == 9 ? Broken.limit : 5;
                } catch (LinkageError e) {
                    out[i] = -out[i];
                }
            };
        });
    }
}
