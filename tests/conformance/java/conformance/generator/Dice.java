package conformance.generator;

import conformance.harness.Primitive;
import java.util.List;
import java.util.SplittableRandom;

/** The generator's only source of chance, so that a seed fixes a kernel. */
final class Dice {
    private static final List<Primitive> TYPES = List.of(Primitive.INT, Primitive.INT, Primitive.INT, Primitive.INT,
            Primitive.LONG, Primitive.LONG, Primitive.FLOAT, Primitive.FLOAT, Primitive.DOUBLE, Primitive.DOUBLE,
            Primitive.BOOLEAN, Primitive.BYTE, Primitive.SHORT, Primitive.CHAR);

    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Both ends are included. */
    int between(int low, int high) {
        return random.nextInt(low, high + 1);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }

    Primitive type() {
        return pick(TYPES);
    }

    String literal(Primitive type) {
        return type.literal(type.random(random));
    }
}
