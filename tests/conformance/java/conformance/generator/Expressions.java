package conformance.generator;

import conformance.generator.Scope.Role;
import conformance.generator.Scope.Variable;
import conformance.harness.Primitive;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes random expressions for one scope. Each has exactly the type asked for, and is safe to use as an operand. */
final class Expressions {
    private static final Pattern OPERAND = Pattern.compile("\\$[A-Z]");

    private final Dice dice;
    private final Program program;
    private final Scope scope;
    private final boolean uniform;

    /** If {@code uniform}, the expressions use nothing that depends on the work item. */
    Expressions(Dice dice, Program program, Scope scope, boolean uniform) {
        this.dice = dice;
        this.program = program;
        this.scope = scope;
        this.uniform = uniform;
    }

    String of(Primitive type, int depth) {
        return dice.part(type + " expression", () -> dice.percent(depth == 0 ? 0 : 85) ? compound(type, depth - 1)
                : leaf(type));
    }

    private String compound(Primitive type, int depth) {
        boolean mayCall = !uniform && !program.helpers().isEmpty();
        return switch (dice.choose(150, 24, uniform ? 0 : 20, scope.isInTry() ? 30 : 1, mayCall ? 8 : 0)) {
            case 0 -> fill(dice.pick(Patterns.of(type)), depth);
            case 1 -> load(type, index(depth), depth);
            case 2 -> new Expressions(dice, program, scope, true).of(type, depth + 1);
            case 3 -> mayFail(type, depth);
            default -> call(type, depth);
        };
    }

    /** Replaces each operand of a pattern with an expression. */
    String fill(String pattern, int depth) {
        return "(" + OPERAND.matcher(pattern).replaceAll(
                operand -> Matcher.quoteReplacement(of(Patterns.OPERANDS.get(operand.group()), depth))) + ")";
    }

    /** One of the work item's own elements. */
    String ownElement(Program.Output output) {
        String array = dice.percent(15) ? fill("$Z ? " + output.first() + " : " + output.second(), 0)
                : dice.pick(output.first(), output.second());
        String slot = dice.percent(20) ? fill("$I & 1", 0) : dice.pick("0", "1");
        return array + "[" + output.layout().formatted(slot) + "]";
    }

    private String leaf(Primitive type) {
        List<Variable> visible = scope.variables().stream().filter(each -> each.uniform() || !uniform).toList();
        List<Variable> fitting = visible.stream().filter(each -> each.type() == type).toList();
        return switch (dice.choose(12, fitting.isEmpty() ? 0 : 55, visible.isEmpty() ? 0 : fitting.isEmpty() ? 50 : 10,
                uniform ? 0 : 7, uniform ? 0 : 5, 11)) {
            case 0 -> dice.literal(type);
            case 1 -> {
                Variable variable = dice.pick(fitting);
                boolean mayStep = !uniform && variable.role() == Role.LOCAL && type != Primitive.BOOLEAN;
                yield dice.percent(mayStep ? 4 : 0) ? "(" + variable.name() + dice.pick("++", "--") + ")"
                        : variable.name();
            }
            case 2 -> {
                Variable variable = dice.pick(visible);
                yield convert(variable.name(), variable.type(), type);
            }
            case 3 -> convert(dice.pick("i", "i", "(i - 40)", "(i * 5 + small)", "(i / small)"), Primitive.INT, type);
            case 4 -> {
                Program.Output output = dice.pick(program.outputs());
                yield convert(ownElement(output), output.type(), type);
            }
            default -> load(type, index(0), 0);
        };
    }

    private String load(Primitive type, String index, int depth) {
        Program.Input input = dice.pick(program.inputs());
        String array = dice.percent(depth > 0 ? 25 : 0)
                ? fill("$Z ? " + input.first() + " : " + input.second(), depth)
                : dice.pick(input.first(), input.second());
        return convert(array + "[" + index + "]", input.type(), type);
    }

    /** An index that is within every input. */
    private String index(int depth) {
        if (dice.percent(depth > 0 ? 40 : 0)) {
            return fill("$I & 63", depth);
        }
        String offset = offset();
        return uniform ? dice.pick(offset, "small", "small + " + offset)
                : dice.pick("i", "i", "i + " + offset, Program.ITEMS - 1 + " - i", "i / small + " + offset, "i % small",
                        offset);
    }

    /** A loop counter, or a constant in the same range. */
    private String offset() {
        List<Variable> counters = scope.variables(Role.COUNTER).stream()
                .filter(counter -> counter.uniform() || !uniform).toList();
        return counters.isEmpty() ? Integer.toString(dice.between(0, Program.LOOP_LIMIT)) : dice.pick(counters).name();
    }

    /** An expression with a check that fails for some work items. */
    String mayFail(Primitive type, int depth) {
        Program.Input input = dice.pick(program.inputs());
        String item = uniform ? "small * 4" : "i";
        return switch (dice.between(0, 6)) {
            case 0 -> load(type, fill("$I & 127", depth), 0);
            case 1 -> load(type, item + " + " + offset() + " + " + dice.between(1, 12), 0);
            case 2 -> load(type, item + " - " + offset(), 0);
            case 3 -> convert(fill(dice.pick("$I / ($I & 7)", "$I % ($I & 15)"), depth), Primitive.INT, type);
            case 4 -> convert(fill(dice.pick("$J / ($J & 7)", "$J % ($I & 15)"), depth), Primitive.LONG, type);
            case 5 -> convert(fill(dice.pick("Math.addExact($I, $I)", "Math.multiplyExact($I, $I & 3)",
                    "Math.toIntExact($J >> 31)", "Math.floorDiv($I, $I & 7)"), depth), Primitive.INT, type);
            default -> convert(fill("$Z && $Z ? null : " + input.first(), depth) + "[" + index(0) + "]",
                    input.type(), type);
        };
    }

    private String call(Primitive type, int depth) {
        Program.Helper helper = dice.pick(program.helpers());
        StringBuilder text = new StringBuilder(helper.name() + "(" + program.sharedArguments());
        helper.parameters().forEach(parameter -> text.append(", ").append(of(parameter, depth)));
        return convert(text + ")", helper.result(), type);
    }

    static String convert(String expression, Primitive from, Primitive to) {
        if (from == to) {
            return expression;
        }
        if (to == Primitive.BOOLEAN) {
            return "(" + expression + " > 9)";
        }
        return "((" + to + ") " + (from == Primitive.BOOLEAN ? "(" + expression + " ? 1 : 0)" : expression) + ")";
    }
}
