package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Scenario.check;
import static conformance.objects.Support.each;

import conformance.harness.Deopts;
import conformance.objects.elsewhere.Home;
import conformance.objects.elsewhere.Returned;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import org.junit.jupiter.api.Test;

/** Calls, type tests and switches that depend on an object's class. */
class DispatchTest {
    private interface Named {
        default int code() {
            return base() + 1;
        }

        private int base() {
            return 10;
        }
    }

    private interface Loud extends Named {
        @Override
        default int code() {
            return Named.super.code() * 2;
        }
    }

    private interface Quiet extends Named {
    }

    private interface Ranked {
        default int code() {
            return 1000;
        }
    }

    private abstract static class Animal implements Named {
        long energy = 100;

        abstract double eat(long amount);

        Animal friend() {
            return this;
        }

        final double live(int day) {
            return eat(day) + friend().code();
        }
    }

    private static class Cat extends Animal implements Quiet {
        @Override
        double eat(long amount) {
            return energy += amount;
        }
    }

    private static class Lion extends Cat implements Quiet, Loud {
        @Override
        double eat(long amount) {
            return super.eat(amount * 2) / 3;
        }

        @Override
        Cat friend() {
            return new Cat();
        }
    }

    private static class Cub extends Lion {
    }

    private static final class Runt extends Cub implements Ranked {
        @Override
        double eat(long amount) {
            return -super.eat(amount);
        }

        @Override
        public int code() {
            return super.code() + Ranked.super.code();
        }
    }

    private static final class Snail extends Animal implements Comparable<Animal> {
        @Override
        double eat(long amount) {
            for (long bite = amount % 5; bite > 0; bite--) {
                energy ^= bite << 33;
            }
            return 0.5;
        }

        @Override
        public int compareTo(Animal other) {
            return Long.compare(energy, other.energy);
        }
    }

    private static final class Heir extends Home.Opened {
        @Override
        public int local() {
            return 5;
        }
    }

    private enum Operator {
        PLUS {
            @Override
            int apply(int left, int right) {
                return left + right;
            }
        },
        TIMES {
            @Override
            int apply(int left, int right) {
                return left * right;
            }
        },
        LEFT,
        ALSO_LEFT;

        int apply(int left, int right) {
            return left;
        }
    }

    private static final class Key {
        final int id;

        Key(int id) {
            this.id = id;
        }

        @Override
        public boolean equals(Object other) {
            return other != null && getClass() == other.getClass() && ((Key) other).id == id;
        }

        @Override
        public int hashCode() {
            return id * 31;
        }
    }

    private static Animal animal(int kind) {
        return switch (kind % 5) {
            case 0 -> new Cat();
            case 1 -> new Lion();
            case 2 -> new Cub();
            case 3 -> new Runt();
            default -> new Snail();
        };
    }

    private static Object[] menagerie() {
        return new Object[] {null, new Object(), new Cat(), new Runt(), new Snail(), "text", 5, 5L, Operator.PLUS,
            new int[0], new int[0][], new Cub[0], new Named[0], new Loud[0][], new String[0], new Object[0],
            new ArrayList<>()};
    }

    private static int bits(boolean... answers) {
        int bits = 0;
        for (boolean answer : answers) {
            bits = bits << 1 | (answer ? 1 : 0);
        }
        return bits;
    }

    @Test
    void virtualDefaultAndSuperCallsOnOldObjects() {
        check(in -> {
            Animal[] animals = each(Animal[]::new, DispatchTest::animal);
            double[] out = in.doubles(N);
            return i -> out[i] = animals[i].live(i) + ((Named) animals[i]).code();
        });
    }

    @Test
    void theSameCallsOnNewObjects() {
        check(in -> {
            double[] out = in.doubles(N);
            return i -> out[i] = animal(i).live(i) + animal(i / 64).code();
        });
    }

    @Test
    void everyItemCallsTheSameObjectsInTurn() {
        check(in -> {
            Named[] all = {new Cat(), new Runt(), new Loud() { }, new Snail(), new Lion()};
            int[] out = in.ints(N);
            return i -> {
                for (Named named : all) {
                    out[i] = out[i] * 3 + named.code();
                }
            };
        });
    }

    @Test
    void overridingAcrossPackages() {
        check(in -> {
            Home[] homes = each(Home[]::new, i -> switch (i % 5) {
                case 0 -> new Home();
                case 1 -> new Home.Opened();
                case 2 -> new Abroad();
                case 3 -> new Returned();
                default -> new Heir();
            });
            int[] out = in.ints(N);
            return i -> out[i] = homes[i].callAll()
                    + (homes[i] instanceof Abroad abroad ? 1000 * abroad.local() + 10_000 * abroad.hidden() : 0);
        });
    }

    @Test
    void aBridgeMethodCastsItsArgument() {
        check(Deopts.where("cast_check", i -> i % 300 == 1), in -> {
            Comparable<?> snail = new Snail();
            Object[] others = each(Object[]::new, i -> i % 300 == 1 ? "text" : animal(i));
            int[] out = in.ints(N);
            return i -> out[i] = ++out[i] + compare(snail, others[i]);
        });
    }

    @Test
    void objectsOwnMethodsOverriddenOrNot() {
        check(in -> {
            Object[] keys = each(Object[]::new, i -> i % 3 == 0 ? new Cat() : new Key(i % 2));
            int[] out = in.ints(N);
            return i -> out[i] = bits(keys[i].equals(keys[i / 3]), keys[i].equals(new Key(1)), keys[i].equals(null),
                    keys[i].getClass() == Cat.class) + (keys[i] instanceof Key ? keys[i].hashCode() << 8 : 0);
        });
    }

    @Test
    void typeTestsOfClassesInterfacesAndArrays() {
        check(in -> {
            Object[] objects = menagerie();
            int[] out = in.ints(N);
            return i -> {
                Object it = objects[i % objects.length];
                out[i] = bits(it instanceof Object, it instanceof Animal, it instanceof Lion, it instanceof Named,
                        it instanceof Loud, it instanceof Comparable, it instanceof Serializable,
                        it instanceof Cloneable, it instanceof Number, it instanceof CharSequence, it instanceof Enum,
                        it instanceof List, it instanceof RandomAccess, it instanceof Object[], it instanceof int[],
                        it instanceof Cat[], it instanceof Named[], it instanceof Named[][], it instanceof Object[][],
                        it instanceof Cloneable[], it instanceof Comparable[], it instanceof Thread);
            };
        });
    }

    @Test
    void everyObjectIsStoredInEveryArray() {
        check(9 * 17, Deopts.FAILURES, in -> {
            Object[] objects = menagerie();
            Throwable[] caught = in.caught();
            Object[][] arrays = {new Object[17], new Animal[17], new Loud[17], new Comparable<?>[17],
                new Serializable[17], new Number[17], new Object[17][], new Named[17][], new int[17][]};
            return i -> {
                try {
                    arrays[i / 17][i % 17] = objects[i % 17];
                } catch (ArrayStoreException e) {
                    caught[i] = e;
                }
            };
        });
    }

    @Test
    void enumsWithBodiesAndSwitchesOnThem() {
        check(in -> {
            Operator[] operators = each(Operator[]::new, i -> Operator.values()[i % 4]);
            int[] out = in.ints(N);
            return i -> {
                Operator operator = operators[i];
                out[i] = operator.apply(out[i], i) + switch (operator) {
                    case LEFT -> 1;
                    case PLUS, ALSO_LEFT -> 20;
                    case TIMES -> 300;
                };
                operators[i] = operator == Operator.PLUS ? Operator.TIMES : Operator.values()[operator.ordinal() - 1];
            };
        });
    }

    @Test
    void constantsWithBodiesAreCompared() {
        check(in -> {
            Operator[] operators = Operator.values();
            int[] out = in.ints(N);
            return i -> out[i] += operators[i % 4].compareTo(operators[i / 4 % 4]);
        });
    }

    @Test
    void aSwitchOnANullEnum() {
        check(Deopts.FAILURES, in -> {
            Operator[] operators = each(Operator[]::new, i -> i % 400 == 5 ? null : Operator.values()[i % 4]);
            int[] out = in.ints(N);
            return i -> {
                out[i]++;
                switch (operators[i]) {
                    case TIMES -> out[i] *= 2;
                    default -> out[i]--;
                }
            };
        });
    }

    @Test
    void aCallOnNullWithNoClassToChooseFrom() {
        check(Deopts.FAILURES, in -> {
            Ranked[] absent = new Ranked[N];
            int[] out = in.ints(N);
            return i -> out[i] = ++out[i] + (i % 400 == 5 ? absent[i].code() : 0);
        });
    }

    @SuppressWarnings("unchecked")
    private static int compare(Comparable<?> left, Object right) {
        return ((Comparable<Object>) left).compareTo(right);
    }
}
