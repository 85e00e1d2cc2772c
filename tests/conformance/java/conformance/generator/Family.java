package conformance.generator;

import java.util.List;
import java.util.function.BiFunction;

/** The generators. Each writes kernels that end and have no races, so that their results are fixed. */
enum Family {
    ARRAYS("Arrays", ArrayKernelGenerator::source),
    NUMBERS("Numbers", NumberKernelGenerator::source),
    OBJECTS("Objects", ObjectKernelGenerator::source),
    BYTECODE("Bytecode", BytecodeGenerator::listing);

    private static final List<Family> TURNS =
            List.of(ARRAYS, NUMBERS, OBJECTS, ARRAYS, NUMBERS, BYTECODE, ARRAYS, NUMBERS, ARRAYS, OBJECTS, BYTECODE);

    private final String stem;
    private final BiFunction<Dice, String, String> generator;

    Family(String stem, BiFunction<Dice, String, String> generator) {
        this.stem = stem;
        this.generator = generator;
    }

    static Family of(long seed) {
        return TURNS.get(Math.floorMod(seed, TURNS.size()));
    }

    Specimen write(long seed, Dice dice) {
        String name = stem + Long.toUnsignedString(seed);
        return new Specimen(seed, name, generator.apply(dice, name), dice.made());
    }
}
