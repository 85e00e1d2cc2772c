package conformance.generator;

import conformance.harness.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Writes a kernel such as people do: counted loops over arrays, with affine, clamped and indirect indices, in one or
 * two dimensions. It aims at the optimistic version, so it stores late, has several full groups, and seldom throws.
 */
final class ArrayKernelGenerator {
    /** The names of counters and of other locals that hold an index. */
    static final Pattern LOCAL = Pattern.compile("\\b[jt]\\d+");

    private static final int MAX_DEPTH = 3;
    private static final int MAX_ITERATIONS = 100;
    private static final List<Primitive> SUM_TYPES = List.of(Primitive.INT, Primitive.INT, Primitive.FLOAT,
            Primitive.FLOAT, Primitive.LONG, Primitive.DOUBLE);

    private record Sum(Primitive type, String name) {
    }

    /** An array under two names, in which {@code index} gives each work item elements of its own. */
    private record Output(Primitive type, String first, String second, Bounded index) {
    }

    private final Dice dice;
    private final Captures captures = new Captures();
    private final SourceText text = new SourceText();
    private final Indices indices;
    private final List<Sum> sums = new ArrayList<>();
    private final List<Output> outputs = new ArrayList<>();
    private final List<Bounded> counters = new ArrayList<>();
    /** The weight of stores before the last statements, after which nothing can be assumed. */
    private final int earlyStores;
    private Bounded item;
    private Bounded transposedItem;
    private int depth;
    private int iterations = 1;

    private ArrayKernelGenerator(Dice dice) {
        this.dice = dice;
        indices = dice.part("odds", () -> new Indices(dice, captures));
        earlyStores = dice.pick(0, 0, 4, 15);
    }

    static String source(Dice dice, String className) {
        ArrayKernelGenerator generator = new ArrayKernelGenerator(dice);
        generator.writeCall();
        return generator.captures.scenario(className, new SourceText(), generator.text);
    }

    private void writeCall() {
        item = dice.part("range", () -> dice.percent(30) ? openGrid() : openLine());
        addSum();
        dice.repeat("sum", 0, 2, this::addSum);
        block(1, 3);
        sums.forEach(sum -> dice.repeat("result", 1, 1, () -> {
            Output output = newOutput(dice.percent(15) ? dice.type() : sum.type(), Bounded.of(0));
            text.line(output.first() + "[" + output.index() + "] = "
                    + Expressions.convert(sum.name(), sum.type(), output.type()) + ";");
        }));
        text.close(");");
    }

    private Bounded openLine() {
        int count = dice.pick(32, 64, 67, 83, 96, 128, 131, 150, 192);
        Bounded i = new Bounded("i", 0, count - 1, true);
        Bounded width = indices.uniform(dice.pick(16, 32, 64, 64, 24, 48, 65, 100, 7, 1));
        Bounded row = i.over(width);
        Bounded column = i.modulo(width);
        indices.variables().add(i);
        indices.setGrid(dice.percent(15) ? column.named("(i - " + row + " * " + width + ")") : column, row, width);
        transposedItem = width.isFirm() ? column.times(Bounded.of(row.high() + 1)).plus(row) : i;
        text.open("calls.forEach(%d, Deopts.FAILURES_IF_ANY, i ->", count);
        return i;
    }

    private Bounded openGrid() {
        int width = dice.pick(16, 19, 32, 40, 64, 70, 128);
        int height = dice.between(1, width > 64 ? 2 : 4);
        Bounded x = new Bounded("x", 0, width - 1, true);
        Bounded y = new Bounded("y", 0, height - 1, true);
        Bounded pitch = indices.firm(width);
        indices.variables().add(x);
        indices.setGrid(x, y, pitch);
        transposedItem = x.times(indices.firm(height)).plus(y);
        text.open("calls.forEach(%d, %d, Deopts.FAILURES_IF_ANY, (x, y) ->", width, height);
        return y.times(pitch).plus(x);
    }

    private void addSum() {
        Sum sum = new Sum(dice.pick(SUM_TYPES), captures.newName("sum"));
        text.line("%s %s = %s;", sum.type(), sum.name(), dice.percent(30) ? indices.load(sum.type(), 1) : "0");
        sums.add(sum);
    }

    private void block(int least, int most) {
        int visible = indices.variables().size();
        int visibleOutputs = outputs.size();
        depth++;
        dice.repeat("statement", least, most, this::statement);
        depth--;
        indices.variables().subList(visible, indices.variables().size()).clear();
        outputs.subList(visibleOutputs, outputs.size()).clear();
    }

    private void statement() {
        int nest = depth <= MAX_DEPTH ? 1 : 0;
        int loop = 4 * iterations <= MAX_ITERATIONS ? nest : 0;
        switch (dice.choose(40, earlyStores, 8, (depth == 1 ? 50 : 16) * loop, 9 * nest, 4, counters.isEmpty() ? 2 : 6,
                nest, earlyStores / 4)) {
            case 0 -> accumulate(type -> term(type, 2));
            case 1 -> store();
            case 2 -> declare(indices.any(2));
            case 3 -> loop();
            case 4 -> conditional();
            case 5 -> loadIfInBounds();
            case 6 -> text.line("if (" + condition() + ") "
                    + (counters.isEmpty() ? "return;" : dice.pick("break;", "continue;", "break;", "return;")));
            case 7 -> tryStatement();
            default -> count();
        }
    }

    /** The order of the terms shows in the result. */
    private void accumulate(Function<Primitive, String> term) {
        Sum sum = dice.pick(sums);
        boolean isWhole = sum.type() == Primitive.INT || sum.type() == Primitive.LONG;
        String form = dice.pick("@ += #", "@ += #", isWhole ? "@ = @ * 31 + #" : "@ = @ / 2 + #", "@ -= #",
                isWhole ? "@ ^= #" : "@ = Math.fma(@, 0.75f, #)", "@ = Math.max(@, #)", "@ += #");
        text.line(form.replace("@", sum.name()).replace("#", term.apply(sum.type())) + ";");
    }

    private String term(Primitive type, int levels) {
        return dice.part("term", () -> switch (dice.choose(10, levels > 0 ? 6 : 0, 2, levels > 0 ? 3 : 0, 1,
                outputs.isEmpty() ? 0 : 3)) {
            case 0 -> indices.load(type, dice.between(0, 2));
            case 1 -> "(" + term(type, levels - 1) + dice.pick(" * ", " + ", " - ") + term(type, levels - 1) + ")";
            case 2 -> Expressions.convert(indices.any(2).text(), Primitive.INT, type);
            case 3 -> quotient(type, dice.percent(35) ? Primitive.LONG : Primitive.INT);
            case 4 -> Expressions.convert("((" + indices.any(1) + dice.pick(" + ", " * ", " - ", " << ")
                    + dice.literal(Primitive.INT) + ")" + dice.pick(" / 4", " % 8", " >> 30", " >>> 1", " < 0 ? 1 : 2")
                    + ")", Primitive.INT, type);
            default -> {
                Output output = dice.pick(outputs);
                yield Expressions.convert(element(output), output.type(), type);
            }
        });
    }

    /** By a divisor that all work items share. */
    private String quotient(Primitive type, Primitive whole) {
        String first = dice.literal(whole).replaceAll("^0L?$", "7");
        String divisor = dice.percent(75)
                ? captures.number(whole, first, dice.percent(50) ? dice.literal(whole) : first) : first;
        return Expressions.convert("(" + term(whole, 0) + dice.pick(" / ", " % ") + divisor + ")", whole, type);
    }

    private Bounded declare(Bounded value) {
        Bounded local = value.named(captures.newName("t"));
        text.line("int %s = %s;", local, value);
        indices.variables().add(local);
        return local;
    }

    private void loadIfInBounds() {
        Bounded at = declare(indices.any(2).minus(indices.uniform(dice.between(0, 3))));
        accumulate(type -> {
            String array = indices.array(type, Math.max(0, at.high() - dice.between(0, 3)));
            return "(" + at + " >= 0 && " + at + " < " + array + ".length ? " + array + "[" + at + "] : 1)";
        });
    }

    private String condition() {
        return dice.part("condition", () -> switch (dice.choose(6, 2, 1, 1)) {
            case 0 -> indices.comparison(1);
            case 1 -> indices.load(Primitive.FLOAT, 1) + dice.pick(" > 0", " > 0.9f");
            case 2 -> indices.comparison(0) + dice.pick(" && ", " || ") + indices.comparison(1);
            default -> dice.pick(sums).name() + " > 1";
        });
    }

    private void conditional() {
        text.open("if (" + condition() + ")");
        block(1, 2);
        if (dice.percent(30)) {
            text.reopen("else");
            block(1, 2);
        }
        text.close();
    }

    private void tryStatement() {
        String exception = captures.newName("e");
        text.open("try");
        block(1, 2);
        text.reopen("catch (RuntimeException " + exception + ")");
        text.line("Inputs.note(caught, %s, %s);", item, exception);
        text.close();
    }

    private void count() {
        Bounded bin = Bounded.masked(indices.any(1).text(), 7);
        String type = "java.util.concurrent.atomic.AtomicIntegerArray";
        String bins = captures.declare(type, captures.newName("bins"), () -> "new " + type + "(8)");
        text.line("%s.addAndGet(%s, %s);", bins, bin, indices.any(1));
    }

    private void store() {
        boolean isOld = dice.percent(outputs.isEmpty() ? 0 : 50);
        List<Bounded> slots = counters.stream().filter(counter -> counter.high() - counter.low() < 10).toList();
        Output output = isOld ? dice.pick(outputs)
                : newOutput(dice.type(), dice.percent(slots.isEmpty() ? 0 : 70) ? dice.pick(slots) : Bounded.of(0));
        if (!isOld) {
            outputs.add(output);
        }
        Sum sum = dice.pick(sums);
        String value = Expressions.convert(dice.percent(50) ? term(sum.type(), 1) : sum.name(), sum.type(),
                output.type());
        text.line(element(output) + (output.type() == Primitive.BOOLEAN ? " ^= " : dice.pick(" = ", " += ")) + value
                + ";");
    }

    private String element(Output output) {
        return dice.pick(output.first(), output.second()) + "[" + output.index() + "]";
    }

    /** Each form gives different work items different elements, whatever the second call changes. */
    private Output newOutput(Primitive type, Bounded counter) {
        Bounded slot = counter.minus(Bounded.of(counter.low()));
        Bounded own = switch (dice.choose(12, 2, 2, 1)) {
            case 0 -> item;
            case 1 -> indices.firm(item.high()).minus(item);
            case 2 -> transposedItem;
            default -> item.named(captures.declare("int[]", captures.newName("order"),
                    () -> "in.seeded(1).permutation(" + (item.high() + 1) + ")") + "[" + item + "]");
        };
        int slots = slot.high() + 1;
        Bounded index = dice.percent(slot.isFirm() ? 25 : 0) ? own.times(indices.firm(slots + 1)).plus(slot)
                : slots > 1 || !slot.isFirm() ? slot.times(indices.firm(own.high() + 1)).plus(own) : own;
        index = dice.percent(15) ? index.plus(indices.uniform(dice.between(1, 9))) : index;
        String first = captures.array(type, captures.newName("output"), dice.seed(), indices.lengthFor(index));
        return new Output(type, first, captures.declare(type + "[]", captures.newName("alias"), () -> first), index);
    }

    private void loop() {
        int most = Math.min(MAX_ITERATIONS / iterations, dice.pick(4, 3, 8, 9, 13, 21));
        int outerIterations = iterations;
        iterations *= most;
        String name = captures.newName("j");
        Bounded counter = dice.part("header", () -> switch (dice.choose(20, 2, 1)) {
            case 0 -> openCountedLoop(name, most);
            case 1 -> openLoopOverArray(name, most);
            default -> openLoopThatOverflows(name, most);
        });
        counters.add(counter);
        indices.variables().add(counter);
        block(1, 3);
        indices.variables().remove(counter);
        counters.remove(counter);
        iterations = outerIterations;
        text.close();
    }

    private Bounded openCountedLoop(String name, int most) {
        Bounded place = indices.variables().get(0);
        Bounded start = switch (dice.choose(10, 3, 2, 1, 1)) {
            case 0 -> Bounded.of(0);
            case 1 -> indices.tame(dice.pick(1, -most / 2, 3, -most));
            case 2 -> place.minus(indices.tame(most / 2));
            case 3 -> indices.lookUp(place, 30);
            default -> Bounded.masked(indices.any(0).text(), 3);
        };
        int step = dice.pick(1, 1, 1, 1, 1, 1, 2, 3, 4);
        Bounded length = switch (dice.choose(12, 2, 2, 1)) {
            case 0 -> indices.tame(most * step - dice.between(0, step - 1));
            case 1 -> indices.lookUp(place, most * step + 1);
            case 2 -> indices.tame(most * step).min(counters.isEmpty() ? place : dice.pick(counters).absolute());
            default -> indices.tame(dice.pick(1, 0, -2));
        };
        Bounded end = start.plus(length);
        Bounded last = end.minus(Bounded.of(1));
        int reach = Math.max(0, length.high() - 1) / step * step;
        boolean isFirm = start.isFirm() && length.isFirm();
        String stride = step > 1 && dice.percent(25) ? indices.firm(step).text() : Integer.toString(step);
        if (dice.percent(20)) {
            text.open("for (int %s = %s; %1$s %s; %1$s -= %s)", name, last,
                    dice.percent(30) ? "> " + start + " - 1" : ">= " + start, stride);
            return new Bounded(name, start.low(), Math.max(start.low(), last.high()), isFirm);
        }
        String test = switch (dice.choose(6, 2, step == 1 && length.isFirm() && length.low() >= 0 ? 1 : 0)) {
            case 0 -> "< " + end;
            case 1 -> "<= " + last;
            default -> "!= " + end;
        };
        text.open("for (int %s = %s; %1$s %s; %1$s += %s)", name, start, test, stride);
        return new Bounded(name, start.low(), start.high() + reach, isFirm);
    }

    /** Now and then it goes one too far. */
    private Bounded openLoopOverArray(String name, int length) {
        Sum sum = dice.pick(sums);
        String array = indices.array(sum.type(), length);
        boolean overshoots = dice.percent(10);
        text.open(dice.pick("for (int @ = 0; @ " + (overshoots ? "<=" : "<") + " #.length; @++)",
                "for (int @ = #.length - 1; @ >= " + (overshoots ? "-1" : "0") + "; @--)")
                .replace("@", name).replace("#", array));
        text.line("%s += %s[%s];", sum.name(), array, name);
        return new Bounded(name, 0, length - 1, true);
    }

    /** The counter comes close to the largest int, and may step over it. Then only the break ends the loop. */
    private Bounded openLoopThatOverflows(String name, int most) {
        int step = dice.between(1, 3);
        String first = Integer.toString(Integer.MAX_VALUE - dice.between(0, most));
        String start = dice.percent(50) ? captures.number(Primitive.INT, first, first) : first;
        String last = Integer.toString(Integer.MAX_VALUE - dice.between(0, 2));
        String huge = captures.newName("huge");
        text.open("for (int %s = %s; %1$s %s %s; %1$s += %d)", huge, start, dice.pick("<", "<="),
                dice.percent(50) ? captures.number(Primitive.INT, last, last) : last, step);
        text.line("int %s = %s - %s;", name, huge, start);
        text.line("if (%s > %d) break;", name, most * step);
        text.line("%s += %s < 0 ? 1 : 2;", dice.pick(sums).name(), huge);
        return new Bounded(name, 0, most * step, true);
    }
}
