package conformance.generator;

import conformance.harness.Primitive;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the indices of an array kernel, and the arrays that it reads. Each array is only just long enough for its
 * indices, or only just too short, and a second call may move a captured number by one or to an extreme.
 */
final class Indices {
    /** A read-only array, which grows to fit its uses. */
    private static final class Source {
        private final Primitive type;
        private final List<Bounded> uses = new ArrayList<>();
        private String name;
        private int length;

        Source(Primitive type) {
            this.type = type;
        }
    }

    private final Dice dice;
    private final Captures captures;
    private final List<Source> sources = new ArrayList<>();
    private final List<Bounded> numbers = new ArrayList<>();
    private final List<Bounded> variables = new ArrayList<>();
    /** The chances of an access that fails for some work items, and of a number that changes between calls. */
    private final int failures;
    private final int changes;
    private Bounded column;
    private Bounded row;
    private Bounded width;

    Indices(Dice dice, Captures captures) {
        this.dice = dice;
        this.captures = captures;
        failures = dice.pick(0, 0, 0, 8, 20);
        changes = dice.pick(0, 10, 30);
    }

    /** Says how the work items form rows. */
    void setGrid(Bounded ownColumn, Bounded ownRow, Bounded rowWidth) {
        column = ownColumn;
        row = ownRow;
        width = rowWidth;
    }

    /** Those in scope, with the innermost last. The caller keeps it so. */
    List<Bounded> variables() {
        return variables;
    }

    /** A constant or a captured number that is the same in each call. */
    Bounded firm(int value) {
        return dice.percent(65) ? captured(value, value) : Bounded.of(value);
    }

    /** The same, but the second call may have one more or less. */
    Bounded tame(int value) {
        return dice.percent(changes) ? captured(value, value + dice.pick(1, -1)) : firm(value);
    }

    /** The same, but the second call may have anything. */
    Bounded uniform(int value) {
        return dice.percent(changes / 3) ? captured(value, dice.pick(0, -1, -value, Integer.MAX_VALUE - 40,
                Integer.MIN_VALUE, 1 << 30, (1 << 29) + value, 1 << 16)) : tame(value);
    }

    private Bounded captured(int value, int second) {
        Bounded number = new Bounded(captures.number(Primitive.INT, Integer.toString(value), Integer.toString(second)),
                value, value, value == second);
        numbers.add(number);
        return number;
    }

    Bounded any(int depth) {
        return dice.part("number", () -> dice.percent(depth > 0 ? 75 : 0) ? compound(depth - 1) : leaf());
    }

    private Bounded leaf() {
        return switch (dice.choose(2, 8, 4, 2, 1, numbers.isEmpty() ? 0 : 1)) {
            case 0 -> variables.get(0);
            case 1 -> variables.get(Math.max(0, variables.size() - 1 - dice.choose(5, 3, 1, 1)));
            case 2 -> column;
            case 3 -> row;
            case 4 -> uniform(dice.between(0, 9));
            default -> dice.pick(numbers);
        };
    }

    private Bounded compound(int depth) {
        Bounded first = any(depth);
        return switch (dice.choose(22, 8, 10, 12, 14, 3, 2, 4, 4, 3, 2, 1, 3, 5, 2)) {
            case 0 -> first.plus(any(depth));
            case 1 -> first.minus(any(depth));
            case 2 -> first.times(uniform(dice.pick(2, 3, 1, 4, -1, -2, 7, 0))).plus(any(depth));
            case 3 -> cell(depth, first);
            case 4 -> clamped(first.plus(uniform(dice.between(0, 6) - 3)));
            case 5 -> first.shiftedLeft(uniform(dice.between(1, 3)));
            case 6 -> first.shiftedRight(uniform(dice.between(1, 6)));
            case 7 -> first.over(divisor());
            case 8 -> first.modulo(divisor());
            case 9 -> Bounded.masked(first.text(), dice.pick(7, 15, 63, 1, 0x5a));
            case 10 -> dice.percent(50) ? first.min(any(depth)) : first.max(any(depth));
            case 11 -> first.minus(uniform(first.high() / 2)).absolute();
            case 12 -> first.unless(comparison(depth), any(depth));
            case 13 -> lookUp(first, dice.pick(9, 100, 2, 300));
            default -> wrappingAround(first);
        };
    }

    /** An element of a matrix: in the item's row or column, or near its own. */
    private Bounded cell(int depth, Bounded along) {
        return switch (dice.choose(3, 3, 2, 3)) {
            case 0 -> row.times(width).plus(along);
            case 1 -> along.times(width).plus(column);
            case 2 -> row.plus(any(0)).times(width).plus(column.plus(along));
            default -> clamp(row.plus(any(0)), firm(row.high())).times(width)
                    .plus(clamp(column.plus(depth > 0 ? along : any(0)).minus(uniform(2)), width.minus(Bounded.of(1))));
        };
    }

    private Bounded clamped(Bounded value) {
        return clamp(value, dice.percent(30) ? width.minus(Bounded.of(1))
                : uniform(Math.max(0, value.high() - dice.pick(1, 3, 0, 20))));
    }

    private Bounded clamp(Bounded value, Bounded last) {
        Bounded first = dice.percent(20) ? uniform(dice.pick(0, 1, 17)) : Bounded.of(0);
        return switch (dice.choose(4, 4, 1, 1, 1)) {
            case 0 -> value.max(first).min(last);
            case 1 -> first.max(last.min(value));
            case 2 -> value.min(last);
            case 3 -> value.max(first);
            default -> value.max(first).min(last).named("(" + value + " > " + last + " || " + first + " > " + last
                    + " ? " + last + " : " + value + " < " + first + " ? " + first + " : " + value + ")");
        };
    }

    private Bounded divisor() {
        return dice.percent(25) ? width : uniform(dice.pick(2, 3, 4, 7, 8, 16, 17, 64, 100, 1, -1, -4, -5));
    }

    /** A number below {@code bound} from an array. */
    Bounded lookUp(Bounded at, int bound) {
        Bounded index = fromZero(at);
        int length = lengthFor(index);
        int seed = dice.seed();
        String name = captures.declare("int[]", captures.newName("places"),
                () -> "in.seeded(" + seed + ").intsBelow(" + length + ", " + bound + ")");
        return new Bounded(name + "[" + index + "]", 0, bound - 1, true);
    }

    /** The same value, by way of sums or products that overflow for some work items. */
    private Bounded wrappingAround(Bounded value) {
        int huge = Integer.MAX_VALUE - (value.low() + value.high()) / 2;
        return value.named(dice.percent(30) ? "(" + value + " * " + hidden(0xAAAAAAAB) + " * " + hidden(3) + ")"
                : "(" + value + " + " + hidden(huge) + " - " + hidden(huge) + ")");
    }

    private String hidden(int value) {
        return captures.number(Primitive.INT, Integer.toString(value), Integer.toString(value));
    }

    /** True for some work items or iterations, and often only at an end of their range. */
    String comparison(int depth) {
        Bounded value = any(depth);
        int edge = dice.pick(value.low(), value.high(), (value.low() + value.high()) / 2, value.low() + 1,
                value.high() - 1);
        return value + dice.pick(" < ", " >= ", " > ", " <= ", " == ", " != ")
                + (dice.percent(25) ? any(depth) : uniform(edge));
    }

    /** An element of a read-only array, which is new or is read elsewhere too, perhaps next to this. */
    String load(Primitive wanted, int depth) {
        return dice.part("load", () -> {
            boolean isOld = dice.percent(sources.isEmpty() ? 0 : 35);
            Source source = isOld ? dice.pick(sources) : newSource(dice.percent(25) ? dice.type() : wanted);
            List<Bounded> neighbours = source.uses.stream().filter(this::isInScope).toList();
            Bounded index = dice.percent(neighbours.isEmpty() ? 0 : 60)
                    ? dice.pick(neighbours).plus(Bounded.of(dice.between(0, 2))) : fromZero(any(depth));
            source.uses.add(index);
            source.length = Math.max(source.length, lengthFor(index));
            return Expressions.convert(source.name + "[" + index + "]", source.type, wanted);
        });
    }

    /** A new array of exactly this length. */
    String array(Primitive type, int length) {
        Source source = newSource(type);
        source.length = length;
        sources.remove(source);
        return source.name;
    }

    private boolean isInScope(Bounded index) {
        return ArrayKernelGenerator.LOCAL.matcher(index.text()).results().allMatch(
                local -> variables.stream().anyMatch(variable -> variable.text().equals(local.group())));
    }

    private Source newSource(Primitive type) {
        Source source = new Source(type);
        int seed = dice.seed();
        // One NaN or huge term would hide the rest of a sum.
        String maker = type == Primitive.FLOAT ? "ordinaryFloats" : type == Primitive.DOUBLE ? "ordinaryDoubles"
                : type + "s";
        source.name = captures.declare(type + "[]", captures.newName("input"),
                () -> "in.seeded(" + seed + ")." + maker + "(" + source.length + ")");
        sources.add(source);
        return source;
    }

    /** Moves a range to start at zero, or just below. */
    private Bounded fromZero(Bounded value) {
        int start = dice.percent(failures / 2) ? -1 : value.low() > 0 && dice.percent(50) ? value.low() : 0;
        return start == value.low() ? value : value.plus(uniform(start - value.low()));
    }

    int lengthFor(Bounded index) {
        return Math.max(0, index.high() + 1 - (dice.percent(failures) ? dice.pick(1, 1, 1, 2, 9) : 0));
    }
}
