package conformance.generator;

import conformance.generator.Listing.Parameter;
import conformance.harness.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Writes the straight runs of a {@link Listing}, and knows the types on its stack: I, J, F, D, or A for an int[]. */
final class Operands {
    static final int ITEM = Parameter.values().length;
    /** Three words that hold values of any type in turn, so that a long may overlap what was there. */
    static final int SCRATCH = ITEM + 1;
    static final int FIRST_FREE_LOCAL = SCRATCH + 3;

    private static final String NUMBERS = "IJFD";
    /** The types of the variables. The first two gather all that leaves the stack otherwise. */
    private static final String VARIABLES = "IJIFDA";
    private static final Map<Character, Primitive> PRIMITIVES =
            Map.of('I', Primitive.INT, 'J', Primitive.LONG, 'F', Primitive.FLOAT, 'D', Primitive.DOUBLE);
    private static final int MAX_VALUES = 6;

    private final Dice dice;
    private final int firstVariable;
    private final SortedSet<Integer> usedVariables = new TreeSet<>();
    private List<String> lines = new ArrayList<>();
    private String stack = "";

    Operands(Dice dice) {
        this.dice = dice;
        // From 256 on, an instruction needs the prefix "wide".
        firstVariable = dice.percent(25) ? 253 : 20;
    }

    String stack() {
        return stack;
    }

    /** For the start of a block that only jumps reach. */
    void assume(String types) {
        stack = types;
    }

    /** Sends the next lines to {@code others}, and returns where they went before. */
    List<String> divert(List<String> others) {
        List<String> before = lines;
        lines = others;
        return before;
    }

    /** Appends instructions, with semicolons between, that together replace the top values by others. */
    void emit(String instructions, int popped, String pushed) {
        for (String instruction : instructions.split("; ")) {
            lines.add(instruction.endsWith(":") ? instruction : "    " + instruction);
        }
        stack = stack.substring(0, stack.length() - popped) + pushed;
    }

    void emit(String instructions) {
        emit(instructions, 0, "");
    }

    /** Keeps the values at the bottom that already have the types wanted. */
    void reshape(String wanted) {
        dice.part("reshaping", () -> {
            while (!wanted.startsWith(stack)) {
                consume();
            }
            wanted.substring(stack.length()).chars().forEach(type -> push((char) type));
            return null;
        });
    }

    void step() {
        int some = stack.isEmpty() ? 0 : 1;
        int room = stack.length() < MAX_VALUES ? 1 : 0;
        int number = some > 0 && top() != 'A' ? 1 : 0;
        switch (dice.choose(1, 20 * room, 8 * some, 22 * number, 8 * number, 25 * some * room, 3 * some, 2,
                3 * number)) {
            case 0 -> emit("nop");
            case 1 -> push(VARIABLES.charAt(dice.between(0, VARIABLES.length() - 1)));
            case 2 -> consume();
            case 3 -> combine();
            case 4 -> convert();
            case 5 -> shuffle();
            case 6 -> {
                int local = SCRATCH + dice.between(0, 1);
                emit(prefix(top()) + "store " + local + "; " + prefix(top()) + "load " + local);
            }
            case 7 -> emit("iinc " + variable(dice.pick(0, 2)) + " " + dice.pick(1, -128, 127, 128, -32768, 32767));
            default -> storeElement();
        }
    }

    void push(char type) {
        String load = "iload " + ITEM;
        emit(switch (dice.choose(type == 'A' ? 0 : 2, 4, 4)) {
            case 0 -> type == 'A' ? array(Parameter.FIRST) : "ldc " + type + " " + dice.value(PRIMITIVES.get(type));
            case 1 -> prefix(type) + "load " + variable(VARIABLES.lastIndexOf(type));
            default -> switch (type) {
                case 'A' -> dice.percent(3) ? "aconst_null"
                        : array(dice.pick(List.of(Parameter.FIRST, Parameter.SECOND)));
                case 'J' -> array(Parameter.LONGS) + "; " + load + "; laload";
                case 'F' -> array(Parameter.FLOATS) + "; " + load + "; faload";
                case 'D' -> array(Parameter.DOUBLES) + "; " + load + "; daload";
                default -> dice.pick(load, array(Parameter.FIRST) + "; " + load + "; iaload",
                        array(Parameter.BOOLEANS) + "; " + load + "; baload");
            };
        }, 0, String.valueOf(type));
    }

    private void consume() {
        char type = top();
        if (dice.percent(30)) {
            emit(prefix(type) + "store " + variable(VARIABLES.lastIndexOf(type)), 1, "");
            return;
        }
        toBits(dice.pick(0, 0, 1, Listing.INPUT_LENGTH - Listing.ITEMS + 1));
        char whole = top();
        int sum = variable(VARIABLES.indexOf(whole));
        emit(("#load " + sum + "; ldc " + whole + " 31; #mul; #add; #store " + sum).replace("#", prefix(whole)), 1, "");
    }

    /** Turns the top into an int or a long. An array gives the element at the work item plus {@code offset}. */
    private void toBits(int offset) {
        switch (top()) {
            case 'F' -> emit("invokestatic java/lang/Float floatToIntBits (F)I", 1, "I");
            case 'D' -> emit("invokestatic java/lang/Double doubleToLongBits (D)J", 1, "J");
            case 'A' -> emit("iload " + ITEM + (offset > 0 ? "; ldc I " + offset + "; iadd" : "") + "; iaload", 1, "I");
            default -> { }
        }
    }

    private void combine() {
        char type = top();
        boolean isWhole = type == 'I' || type == 'J';
        String operation = isWhole ? dice.pick("add", "sub", "mul", "xor", "or", "shl", "ushr", "div", "rem", "cmp")
                : dice.pick("add", "sub", "mul", "div", "rem", "cmpl", "cmpg");
        boolean shifts = operation.contains("sh");
        if (shifts || !stack.endsWith("" + type + type)) {
            push(shifts ? 'I' : type);
        }
        if (isWhole && (operation.equals("div") || operation.equals("rem")) && !dice.percent(15)) {
            emit("ldc " + type + " 1; " + prefix(type) + "or");
        }
        boolean compares = operation.startsWith("cmp");
        emit(compares && type == 'I' ? "isub" : prefix(type) + operation, 2, compares ? "I" : String.valueOf(type));
    }

    private void convert() {
        char to = NUMBERS.charAt(dice.between(0, NUMBERS.length() - 1));
        emit(to != top() ? prefix(top()) + "2" + prefix(to) : to != 'I' ? prefix(to) + "neg"
                : dice.pick("i2b", "i2c", "i2s", "narrow Z", "narrow B", "narrow C", "narrow S"),
                1, String.valueOf(to));
    }

    /** Any form of dup, swap or pop that does not split a long or a double. */
    private void shuffle() {
        List<Runnable> forms = new ArrayList<>();
        for (int copied = 1; copied <= 2; copied++) {
            int upper = valuesIn(copied);
            String size = copied == 1 ? "" : "2";
            for (int skipped = 0; skipped <= 2 && upper > 0; skipped++) {
                int all = valuesIn(copied + skipped);
                String mnemonic = "dup" + size + (skipped == 0 ? "" : "_x" + skipped);
                if (all > 0) {
                    forms.add(() -> emit(mnemonic, all, topTypes(upper) + topTypes(all)));
                }
            }
            if (upper > 0 && dice.percent(30)) {
                forms.add(() -> emit("pop" + size, upper, ""));
            }
        }
        if (valuesIn(2) == 2) {
            forms.add(() -> emit("swap", 2, new StringBuilder(topTypes(2)).reverse().toString()));
        }
        dice.pick(forms).run();
    }

    /** How many values at the top take exactly this many words, or zero. */
    private int valuesIn(int words) {
        return IntStream.rangeClosed(1, stack.length())
                .filter(count -> topTypes(count).replaceAll("[JD]", "II").length() == words).findFirst().orElse(0);
    }

    /** The value is computed first, and an int is not narrowed: the store itself must do that. */
    private void storeElement() {
        char type = top();
        Parameter target = type == 'I' ? dice.pick(List.of(Parameter.BYTES, Parameter.BOOLEANS))
                : Map.of('J', Parameter.LONGS, 'F', Parameter.FLOATS, 'D', Parameter.DOUBLES).get(type);
        emit(array(target) + "; iload " + ITEM + "; dup2_x" + (valuesIn(1) == 1 ? 1 : 2) + "; pop2; "
                + (type == 'I' ? "b" : prefix(type)) + "astore", 1, "");
    }

    /** For the start of the method, once the rest is written. */
    void initialiseVariables() {
        usedVariables.forEach(number -> {
            char type = VARIABLES.charAt(number);
            emit((type == 'A' ? array(Parameter.SECOND) : "iload " + ITEM + (type == 'I' ? "" : "; i2" + prefix(type)))
                    + "; " + prefix(type) + "store " + variable(number));
        });
    }

    void storeResults() {
        usedVariables.forEach(number -> {
            char type = VARIABLES.charAt(number);
            emit(array(Parameter.RESULTS) + "; iload " + ITEM + "; ldc I " + number * Listing.ITEMS + "; iadd; "
                    + prefix(type) + "load " + variable(number), 0, String.valueOf(type));
            toBits(0);
            emit(top() == 'I' ? "i2l; lastore" : "lastore", 1, "");
        });
    }

    private int variable(int number) {
        usedVariables.add(number);
        return firstVariable + 2 * number;
    }

    private char top() {
        return stack.charAt(stack.length() - 1);
    }

    private String topTypes(int count) {
        return stack.substring(stack.length() - count);
    }

    static String array(Parameter parameter) {
        return "aload " + parameter.ordinal();
    }

    static String prefix(char type) {
        return type == 'J' ? "l" : String.valueOf(Character.toLowerCase(type));
    }
}
