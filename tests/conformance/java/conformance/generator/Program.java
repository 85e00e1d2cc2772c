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

    /** Two read-only arrays of one type, so that code can choose between them. */
    record Input(Primitive type, String first, String second) {
    }

    /** An array in which each work item owns two elements: {@code layout} gives the index of slot 0 or 1. */
    record Output(Primitive type, String name, String layout) {
        String element(String slot) {
            return name + "[" + layout.formatted(slot) + "]";
        }
    }

    record Helper(String name, Primitive result, List<Primitive> parameters) {
    }

    private static final List<String> LAYOUTS = List.of("i + ITEMS * %s", "i + ITEMS * %s", "2 * i + %s",
            "ITEMS - 1 - i + ITEMS * %s", "i * 29 %% ITEMS + ITEMS * %s");

    private final List<Input> inputs = new ArrayList<>();
    private final List<Output> outputs = new ArrayList<>();
    private final List<Helper> helpers = new ArrayList<>();
    private int names;

    Program(Dice dice) {
        for (int count = dice.between(1, 3); count > 0; count--) {
            inputs.add(new Input(dice.type(), newName("input"), newName("input")));
        }
        for (int count = dice.between(1, 3); count > 0; count--) {
            outputs.add(new Output(dice.type(), newName("output"), dice.pick(LAYOUTS)));
        }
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
        return stem + names++;
    }

    /** {@code small} is a captured value from 1 to 20. */
    String sharedParameters() {
        return Stream.of(
                Stream.of("int i", "int small", "Throwable[] caught"),
                inputs.stream().flatMap(in -> Stream.of(in.first(), in.second()).map(name -> in.type() + "[] " + name)),
                outputs.stream().map(out -> out.type() + "[] " + out.name()))
                .flatMap(parameters -> parameters).collect(Collectors.joining(", "));
    }

    String sharedArguments() {
        return sharedParameters().replaceAll("[\\w\\[\\]]+ ", "");
    }
}
