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
        if (depth == 0 || dice.percent(15)) {
            return leaf(type);
        }
        if (!uniform && dice.percent(10)) {
            return new Expressions(dice, program, scope, true).of(type, depth);
        }
        if (dice.between(1, scope.isInTry() ? 6 : 150) == 1) {
            return mayFail(type, depth - 1);
        }
        if (!uniform && !program.helpers().isEmpty() && dice.percent(4)) {
            return call(type, depth - 1);
        }
        if (dice.percent(12)) {
            return load(type, index(depth - 1), depth - 1);
        }
        return fill(dice.pick(Patterns.of(type)), depth - 1);
    }

    /** Replaces each operand of a pattern with an expression. */
    String fill(String pattern, int depth) {
        return "(" + OPERAND.matcher(pattern).replaceAll(
                operand -> Matcher.quoteReplacement(of(Patterns.OPERANDS.get(operand.group()), depth))) + ")";
    }

    /** One of the work item's own elements. */
    String ownElement(Program.Output output) {
        return output.element(dice.percent(80) ? dice.pick("0", "1") : fill("$I & 1", 1));
    }

    private String leaf(Primitive type) {
        List<Variable> visible = scope.variables().stream().filter(each -> each.uniform() || !uniform).toList();
        List<Variable> fitting = visible.stream().filter(each -> each.type() == type).toList();
        int choice = dice.between(0, 99);
        if (choice < 55 && !fitting.isEmpty()) {
            Variable variable = dice.pick(fitting);
            boolean steps = !uniform && variable.role() == Role.LOCAL && type != Primitive.BOOLEAN && dice.percent(4);
            return steps ? "(" + variable.name() + dice.pick("++", "--") + ")" : variable.name();
        }
        if (choice < 65 && !visible.isEmpty()) {
            Variable variable = dice.pick(visible);
            return convert(variable.name(), variable.type(), type);
        }
        if (choice < 72 && !uniform) {
            return convert(dice.pick("i", "i", "(i - 40)", "(i * 5 + small)", "(i / small)"), Primitive.INT, type);
        }
        if (choice < 77 && !uniform) {
            Program.Output output = dice.pick(program.outputs());
            return convert(output.element(dice.pick("0", "1")), output.type(), type);
        }
        return choice < 88 ? load(type, index(0), 0) : dice.literal(type);
    }

    private String load(Primitive type, String index, int depth) {
        Program.Input input = dice.pick(program.inputs());
        String array = depth > 0 && dice.percent(25)
                ? fill("$Z ? " + input.first() + " : " + input.second(), depth)
                : dice.pick(input.first(), input.second());
        return convert(array + "[" + index + "]", input.type(), type);
    }

    /** An index that is within every input. */
    private String index(int depth) {
        if (depth > 0 && dice.percent(40)) {
            return fill("$I & 63", depth);
        }
        String offset = offset();
        return uniform ? dice.pick(offset, "small", "small + " + offset)
                : dice.pick("i", "i", "i + " + offset, "ITEMS - 1 - i", "i / small + " + offset, "i % small", offset);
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
        return switch (dice.between(0, 5)) {
            case 0 -> load(type, fill("$I & 127", depth), 0);
            case 1 -> load(type, item + " + " + offset() + " + " + dice.between(1, 12), 0);
            case 2 -> load(type, item + " - " + offset(), 0);
            case 3 -> convert(fill(dice.pick("$I / ($I & 7)", "$I % ($I & 15)"), depth), Primitive.INT, type);
            case 4 -> convert(fill(dice.pick("$J / ($J & 7)", "$J % ($I & 15)"), depth), Primitive.LONG, type);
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

    private static String convert(String expression, Primitive from, Primitive to) {
        if (from == to) {
            return expression;
        }
        if (to == Primitive.BOOLEAN) {
            return "(" + expression + " > 9)";
        }
        return "((" + to + ") " + (from == Primitive.BOOLEAN ? "(" + expression + " ? 1 : 0)" : expression) + ")";
    }
}
