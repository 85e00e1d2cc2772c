package conformance.generator;

import conformance.harness.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What all methods of one generated kernel can use. Each receives the names in {@link #sharedParameters}. */
final class Program {
    /** A full group of lanes on the widest target, and a tail on all. */
    static final int ITEMS = 83;

    /** Loop counters stay from 0 to this. */
    static final int LOOP_LIMIT = 7;

    /** Room for the work item's number plus a loop counter. */
    static final int INPUT_LENGTH = ITEMS + LOOP_LIMIT;

    /** Two read-only arrays of one type, so that code can choose between them. They may be one array. */
    record Input(Primitive type, String first, String second) {
    }

    /** The same for arrays in which each work item owns two elements: {@code layout} indexes slot 0 or 1. */
    record Output(Primitive type, String first, String second, String layout) {
    }

    record Helper(String name, Primitive result, List<Primitive> parameters) {
    }

    private static final List<String> LAYOUTS =
            Stream.of("i + N * %s", "i + N * %s", "2 * i + %s", "N - 1 - i + N * %s", "i * 29 %% N + N * %s")
                    .map(layout -> layout.replace("N", Integer.toString(ITEMS))).toList();

    private final List<Input> inputs = new ArrayList<>();
    private final List<Output> outputs = new ArrayList<>();
    private final List<Helper> helpers = new ArrayList<>();
    private final Captures captures;

    Program(Dice dice, Captures captures) {
        this.captures = captures;
        int small = dice.between(1, 20);
        captures.declare("int", "small", () -> Integer.toString(small));
        Runnable addInput = () -> inputs.add(twoArrays(dice, "input", INPUT_LENGTH));
        Runnable addOutput = () -> {
            Input two = twoArrays(dice, "output", 2 * ITEMS);
            outputs.add(new Output(two.type(), two.first(), two.second(), dice.pick(LAYOUTS)));
        };
        addInput.run();
        addOutput.run();
        dice.repeat("input", 0, 2, addInput);
        dice.repeat("output", 0, 2, addOutput);
    }

    private Input twoArrays(Dice dice, String stem, int length) {
        Primitive type = dice.type();
        String first = captures.array(type, newName(stem), dice.seed(), length);
        int seed = dice.seed();
        return new Input(type, first, dice.percent(35) ? captures.declare(type + "[]", newName(stem), () -> first)
                : captures.array(type, newName(stem), seed, length));
    }

    List<Input> inputs() {
        return inputs;
    }

    List<Output> outputs() {
        return outputs;
    }

    /** Those written so far. A helper joins once its body is done, so none is recursive. */
    List<Helper> helpers() {
        return helpers;
    }

    String newName(String stem) {
        return captures.newName(stem);
    }

    /** {@code small} is a captured value from 1 to 20. */
    String sharedParameters() {
        return Stream.of(
                Stream.of("int i", "int small", "Throwable[] caught"),
                inputs.stream().flatMap(in -> Stream.of(in.first(), in.second()).map(name -> in.type() + "[] " + name)),
                outputs.stream().flatMap(
                        out -> Stream.of(out.first(), out.second()).map(name -> out.type() + "[] " + name)))
                .flatMap(parameters -> parameters).collect(Collectors.joining(", "));
    }

    String sharedArguments() {
        return sharedParameters().replaceAll("[\\w\\[\\]]+ ", "");
    }
}
