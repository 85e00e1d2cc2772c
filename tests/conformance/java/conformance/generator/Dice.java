package conformance.generator;

import conformance.harness.Primitive;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The generators' only source of chance. It rolls from a seed, or else follows a script of earlier {@link Choices} as
 * far as that fits, and takes the first of each choice beyond. So generators put the simplest first.
 */
final class Dice {
    private static final List<Primitive> TYPES = List.of(Primitive.INT, Primitive.INT, Primitive.INT, Primitive.INT,
            Primitive.LONG, Primitive.LONG, Primitive.FLOAT, Primitive.FLOAT, Primitive.DOUBLE, Primitive.DOUBLE,
            Primitive.BOOLEAN, Primitive.BYTE, Primitive.SHORT, Primitive.CHAR);
    private static final int SEEDS = 1_000_000;

    private final SplittableRandom random;
    /** Both are for the part that is being written. */
    private Choices script;
    private Choices made = Choices.none("kernel");

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    Dice(Choices script) {
        random = null;
        this.script = script;
    }

    Choices made() {
        return made;
    }

    /** Keeps the choices of {@code writer} together, so that editing them disturbs no others. */
    <T> T part(String kind, Supplier<T> writer) {
        Choices outerScript = script;
        Choices outer = made;
        if (script != null) {
            int place = made.parts().size();
            boolean fits = place < script.parts().size() && script.parts().get(place).kind().equals(kind);
            script = fits ? script.parts().get(place) : Choices.none(kind);
        }
        made = Choices.none(kind);
        outer.parts().add(made);
        T written = writer.get();
        script = outerScript;
        made = outer;
        return written;
    }

    /** Writes a list of parts. A script may have left out any of them, or all. */
    void repeatWhile(String kind, BooleanSupplier wantsMore, Runnable writer) {
        part(kind + "s", () -> {
            while (script == null ? wantsMore.getAsBoolean() : made.parts().size() < script.parts().size()) {
                part(kind, () -> {
                    writer.run();
                    return null;
                });
            }
            return null;
        });
    }

    void repeat(String kind, int least, int most, Runnable writer) {
        int count = script == null ? random.nextInt(least, most + 1) : 0;
        repeatWhile(kind, () -> made.parts().size() < count, writer);
    }

    /** Both ends are included. */
    int between(int low, int high) {
        return low + keep(next(() -> random.nextInt(high - low + 1)) % (high - low + 1));
    }

    /** A script can make it false at any chance, but not true at none. */
    boolean percent(int chance) {
        return choose(Math.max(0, 100 - chance), chance) == 1;
    }

    /** The position of one of the weights. A script can choose the first even if it is zero. */
    int choose(int... weights) {
        int choice = next(() -> {
            int position = 0;
            for (int roll = random.nextInt(IntStream.of(weights).sum()); roll >= weights[position]; position++) {
                roll -= weights[position];
            }
            return position;
        });
        return keep(choice < weights.length && weights[choice] > 0 ? choice : 0);
    }

    <T> T pick(List<T> choices) {
        return choices.get(between(0, choices.size() - 1));
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }

    int pick(int... choices) {
        return choices[between(0, choices.length - 1)];
    }

    Primitive type() {
        return pick(TYPES);
    }

    int seed() {
        return between(0, SEEDS);
    }

    Object value(Primitive type) {
        int seed = seed();
        return seed == 0 ? type.one() : type.random(new SplittableRandom(seed));
    }

    String literal(Primitive type) {
        return type.literal(value(type));
    }

    private int next(IntSupplier roll) {
        int place = made.numbers().size();
        return script == null ? roll.getAsInt() : place < script.numbers().size() ? script.numbers().get(place) : 0;
    }

    private int keep(int number) {
        made.numbers().add(number);
        return number;
    }
}
