package conformance.generator;

import conformance.generator.Scope.Role;
import conformance.generator.Scope.Variable;
import conformance.harness.Primitive;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes a random kernel, as a class that implements {@link conformance.harness.Setup}.
 *
 * <p>The kernel ends, has no races and uses only what runs on the device. So its result is fixed, and a work item
 * deoptimizes exactly if a check fails in it.
 */
final class KernelGenerator {
    private final Dice dice;
    private final Program program;
    private final SourceText text = new SourceText();

    private KernelGenerator(long seed) {
        dice = new Dice(seed);
        program = new Program(dice);
    }

    static String className(long seed) {
        return "Generated" + Long.toUnsignedString(seed);
    }

    static String source(long seed) {
        return new KernelGenerator(seed).writeClass(className(seed));
    }

    private String writeClass(String name) {
        text.open("public final class %s implements conformance.harness.Setup<gpujit.Kernel>", name);
        text.line("static final int ITEMS = %d;", Program.ITEMS);
        text.open("static void note(Throwable[] caught, int i, Throwable exception)");
        text.line("caught[i] = caught[i] == null ? exception : caught[i];");
        text.close();
        for (int count = dice.between(0, 3); count > 0; count--) {
            writeHelper();
        }
        writeSetup();
        text.close();
        return text.toString();
    }

    private void writeHelper() {
        Primitive result = dice.type();
        Scope scope = new Scope(result);
        List<Primitive> types = new ArrayList<>();
        StringBuilder parameters = new StringBuilder(program.sharedParameters());
        for (int count = dice.between(1, 3); count > 0; count--) {
            Variable parameter = new Variable(program.newName("p"), dice.type(), Role.LOCAL, false);
            scope.declare(parameter);
            types.add(parameter.type());
            parameters.append(", ").append(parameter.type()).append(' ').append(parameter.name());
        }
        String name = program.newName("helper");
        text.open("private static %s %s(%s)", result, name, parameters);
        new Statements(dice, program, text, dice.between(0, 5)).spendBudget(scope);
        text.line("return %s;", new Expressions(dice, program, scope, false).of(result, 2));
        text.close();
        program.helpers().add(new Program.Helper(name, result, types));
    }

    private void writeSetup() {
        text.open("public gpujit.Kernel build(conformance.harness.Inputs in)");
        text.line("Throwable[] caught = in.caught();");
        text.line("int small = %d;", dice.between(1, 20));
        for (Program.Input input : program.inputs()) {
            writeArray(input.type(), input.first(), Program.INPUT_LENGTH);
            writeArray(input.type(), input.second(), Program.INPUT_LENGTH);
        }
        program.outputs().forEach(output -> writeArray(output.type(), output.name(), 2 * Program.ITEMS));
        Scope scope = new Scope(null);
        for (int count = dice.between(1, 5); count > 0; count--) {
            Variable captured = new Variable(program.newName("c"), dice.type(), Role.CAPTURED, true);
            text.line("%s %s = %s;", captured.type(), captured.name(), dice.literal(captured.type()));
            scope.declare(captured);
        }
        // Most kernels are small, so that a failure is easy to read. Some have dozens of live values.
        boolean large = dice.percent(20);
        int localCount = large ? dice.between(15, 40) : dice.between(1, 6);
        writeArray(Primitive.LONG, "results", localCount * Program.ITEMS);
        text.open("return i ->");
        writeBody(scope, localCount, large ? dice.between(15, 50) : dice.between(2, 16));
        text.close(";");
        text.close();
    }

    private void writeArray(Primitive type, String name, int length) {
        text.line("%s[] %s = in.%1$ss(%3$d);", type, name, length);
    }

    private void writeBody(Scope scope, int localCount, int budget) {
        Statements statements = new Statements(dice, program, text, budget);
        for (int count = 0; count < localCount; count++) {
            statements.declaration(scope);
        }
        List<Variable> observed = scope.variables(Role.LOCAL);
        statements.spendBudget(scope);
        for (int row = 0; row < localCount; row++) {
            text.line("results[%d * ITEMS + i] = %s;", row, bits(observed.get(row)));
        }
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
