package conformance.generator;

import conformance.generator.Scope.Role;
import conformance.generator.Scope.Variable;
import conformance.harness.Primitive;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes a kernel of every primitive type, operator and statement, with calls, aliased arrays and exceptions. It uses
 * only what runs on the device, so a work item deoptimizes exactly if it throws.
 */
final class NumberKernelGenerator {
    private final Dice dice;
    private final Captures captures = new Captures();
    private final Program program;

    private NumberKernelGenerator(Dice dice) {
        this.dice = dice;
        program = new Program(dice, captures);
    }

    static String source(Dice dice, String className) {
        NumberKernelGenerator generator = new NumberKernelGenerator(dice);
        SourceText helpers = new SourceText();
        dice.repeat("helper", 0, 2, () -> generator.writeHelper(helpers));
        return generator.captures.scenario(className, helpers, generator.writeCall());
    }

    private void writeHelper(SourceText text) {
        Primitive result = dice.type();
        Scope scope = new Scope(result);
        List<Primitive> types = new ArrayList<>();
        StringBuilder parameters = new StringBuilder(program.sharedParameters());
        dice.repeat("parameter", 1, 3, () -> {
            Variable parameter = new Variable(program.newName("p"), dice.type(), Role.LOCAL, false);
            scope.declare(parameter);
            types.add(parameter.type());
            parameters.append(", ").append(parameter.type()).append(' ').append(parameter.name());
        });
        String name = program.newName("helper");
        text.open("private static %s %s(%s)", result, name, parameters);
        new Statements(dice, program, text, dice.between(0, 4)).spendBudget(scope);
        text.line("return %s;", new Expressions(dice, program, scope, false).of(result, 2));
        text.close();
        program.helpers().add(new Program.Helper(name, result, types));
    }

    private SourceText writeCall() {
        Scope scope = new Scope(null);
        dice.repeat("capture", 1, 5, () -> {
            Primitive type = dice.type();
            String first = dice.literal(type);
            String name = captures.number(type, first, dice.percent(20) ? dice.literal(type) : first);
            scope.declare(new Variable(name, type, Role.CAPTURED, true));
        });
        SourceText text = new SourceText();
        text.open("calls.forEach(%d, Deopts.FAILURES_IF_ANY, i ->", Program.ITEMS);
        // Most kernels are small, which is cheap. Some have dozens of live values.
        boolean large = dice.percent(10);
        Statements statements = new Statements(dice, program, text, large ? dice.between(10, 30) : dice.between(2, 12));
        List<Variable> observed = new ArrayList<>();
        dice.repeat("local", large ? 15 : 1, large ? 40 : 6, () -> {
            boolean isObserved = dice.percent(100);
            Variable local = statements.declaration(scope);
            if (isObserved) {
                observed.add(local);
            }
        });
        statements.spendBudget(scope);
        captures.array(Primitive.LONG, "results", 0, observed.size() * Program.ITEMS);
        for (int row = 0; row < observed.size(); row++) {
            text.line("results[%d + i] = %s;", row * Program.ITEMS, bits(observed.get(row)));
        }
        text.close(");");
        return text;
    }

    private static String bits(Variable variable) {
        return switch (variable.type()) {
            case BOOLEAN -> variable.name() + " ? 1 : 0";
            case FLOAT -> "Float.floatToIntBits(" + variable.name() + ")";
            case DOUBLE -> "Double.doubleToLongBits(" + variable.name() + ")";
            default -> variable.name();
        };
    }
}
