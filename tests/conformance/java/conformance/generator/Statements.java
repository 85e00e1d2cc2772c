package conformance.generator;

import conformance.generator.Scope.Role;
import conformance.generator.Scope.Variable;
import conformance.harness.Primitive;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes the random body of one method. Every loop is bounded, and every jump is under an {@code if}, which keeps
 * javac from finding what follows unreachable.
 */
final class Statements {
    private static final int MAX_DEPTH = 4;
    private static final int MAX_LOOP_DEPTH = 3;

    private final Dice dice;
    private final Program program;
    private final SourceText text;
    private int budget;

    /** Writes about {@code budget} statements in all. */
    Statements(Dice dice, Program program, SourceText text, int budget) {
        this.dice = dice;
        this.program = program;
        this.text = text;
        this.budget = budget;
    }

    void spendBudget(Scope scope) {
        dice.repeatWhile("statement", () -> budget > 0, () -> statement(scope));
    }

    Variable declaration(Scope scope) {
        Variable variable = new Variable(program.newName("v"), dice.type(), Role.LOCAL, dice.percent(30));
        text.line("%s %s = %s;", variable.type(), variable.name(), value(scope, variable));
        scope.declare(variable);
        return variable;
    }

    private void block(Scope scope, int least, int most) {
        dice.repeat("statement", least, most, () -> statement(scope));
    }

    private void statement(Scope scope) {
        budget--;
        int local = scope.variables(Role.LOCAL).isEmpty() ? 0 : 1;
        int nest = budget > 0 && scope.depth() < MAX_DEPTH ? 1 : 0;
        int loop = scope.loops().size() < MAX_LOOP_DEPTH ? nest : 0;
        switch (dice.choose(14, 30 * local, 5, 4 * local, scope.depth() > 0 ? 10 : 1, 13 * nest, 14 * loop, 6 * nest,
                6 * nest)) {
            case 0 -> store(scope);
            case 1 -> assignment(scope);
            case 2 -> declaration(scope);
            case 3 -> swap(scope);
            case 4 -> jump(scope);
            case 5 -> conditional(scope);
            case 6 -> loop(scope);
            case 7 -> switchStatement(scope);
            default -> tryStatement(scope);
        }
    }

    private void assignment(Scope scope) {
        Variable target = dice.pick(scope.variables(Role.LOCAL));
        text.line("%s %s %s;", target.name(), assignmentOperator(target.type()), value(scope, target));
    }

    private void store(Scope scope) {
        Program.Output output = dice.pick(program.outputs());
        text.line("%s %s %s;", expressions(scope, false).ownElement(output), assignmentOperator(output.type()),
                expressions(scope, dice.percent(15)).of(output.type(), 2));
    }

    /** Most assignments keep something of the old value, so that an earlier mistake still shows at the end. */
    private String assignmentOperator(Primitive type) {
        return switch (type) {
            case BOOLEAN -> dice.pick("=", "^=", "^=", "|=");
            case FLOAT, DOUBLE -> dice.pick("=", "=", "+=", "-=", "*=");
            default -> dice.pick("=", "=", "+=", "+=", "+=", "-=", "^=", "^=", "*=", ">>>=");
        };
    }

    private void swap(Scope scope) {
        Variable first = dice.pick(scope.variables(Role.LOCAL));
        Variable second = dice.pick(scope.variables(Role.LOCAL).stream()
                .filter(each -> each.type() == first.type() && each.uniform() == first.uniform()).toList());
        String saved = program.newName("saved");
        text.line("%s %s = %s;", first.type(), saved, first.name());
        text.line("%s = %s;", first.name(), second.name());
        text.line("%s = %s;", second.name(), saved);
    }

    private void jump(Scope scope) {
        boolean leaves = !dice.percent(scope.loops().isEmpty() ? 0 : 85);
        // A return that most items take would leave the rest of the kernel untested.
        text.open("if (%s)", condition(scope) + (leaves ? " && " + condition(scope) : ""));
        block(scope.nested(), 0, scope.depth() < MAX_DEPTH ? 1 : 0);
        if (!leaves) {
            text.line("%s %s;", dice.pick("break", "continue"), dice.pick(scope.loops()));
        } else if (dice.percent(scope.isInTry() ? 60 : 5)) {
            text.line("throw new IllegalStateException(%s);", dice.pick("", "\"item \" + i"));
        } else if (scope.result() == null) {
            text.line("return;");
        } else {
            text.line("return %s;", expressions(scope, dice.percent(30)).of(scope.result(), 1));
        }
        text.close();
    }

    private void conditional(Scope scope) {
        text.open("if (%s)", condition(scope));
        block(scope.nested(), 1, 3);
        if (dice.percent(50)) {
            text.reopen("else");
            block(scope.nested(), 1, 3);
        }
        text.close();
    }

    private void loop(Scope scope) {
        boolean uniform = dice.percent(55);
        Variable counter = new Variable(program.newName("j"), Primitive.INT, Role.COUNTER, uniform);
        String name = counter.name();
        String label = program.newName("loop");
        String bound = dice.percent(25) ? Integer.toString(dice.between(0, Program.LOOP_LIMIT))
                : expressions(scope, uniform).fill("$I & " + dice.pick("3", Integer.toString(Program.LOOP_LIMIT)), 1);
        String limit = program.newName("limit");
        text.line("int %s = %s;", limit, bound);
        String ending = "";
        switch (dice.between(0, 5)) {
            case 0 -> text.open("%s: for (int %s = %s; %2$s >= 0; %2$s--)", label, name, limit);
            case 1 -> text.open("%s: for (int %s = 1; %2$s <= %s; %2$s += %d)", label, name, limit, dice.between(1, 3));
            case 2 -> {
                text.line("int %s = 0;", name);
                text.open("%s: while (%s++ < %s && %s)", label, name, limit, condition(scope));
            }
            case 3 -> {
                text.line("int %s = 0;", name);
                text.open("%s: do", label);
                ending = " while (++" + name + " < " + limit + ");";
            }
            default -> text.open("%s: for (int %s = 0; %2$s < %s; %2$s++)", label, name, limit);
        }
        block(scope.inLoop(label, counter), 1, 4);
        text.close(ending);
    }

    private void switchStatement(Scope scope) {
        int spread = dice.percent(60) ? 1 : dice.between(-1000, -50);
        text.open("switch (%s)", expressions(scope, dice.percent(35)).fill("$I % 4 * " + spread, 2));
        List<Integer> keys = IntStream.rangeClosed(-3, 3).filter(key -> dice.percent(55)).boxed().toList();
        int defaultPlace = dice.between(0, keys.size() + 1);
        for (int place = 0; place <= keys.size(); place++) {
            if (place == defaultPlace) {
                switchArm("default:", scope);
            }
            if (place < keys.size()) {
                switchArm("case " + keys.get(place) * spread + ":", scope);
            }
        }
        text.close();
    }

    private void switchArm(String label, Scope scope) {
        text.open(label);
        block(scope.nested(), 0, 1);
        if (dice.percent(65)) {
            text.line("break;");
        }
        text.close();
    }

    /** A handler notes the exception, which is how the test knows that the item had to leave the device. */
    private void tryStatement(Scope scope) {
        String handled = dice.pick("RuntimeException", "RuntimeException", "IndexOutOfBoundsException", "");
        text.open("try");
        Scope guarded = scope.inTry();
        block(guarded, 1, 3);
        dice.repeat("failure", 0, 1, () -> {
            Program.Output output = dice.pick(program.outputs());
            text.line("%s = %s;", expressions(guarded, false).ownElement(output),
                    expressions(guarded, dice.percent(15)).mayFail(output.type(), 1));
        });
        if (!handled.isEmpty()) {
            String exception = program.newName("e");
            text.reopen("catch (" + handled + " " + exception + ")");
            text.line("Inputs.note(caught, i, %s);", exception);
            block(scope.nested(), 0, 2);
        }
        if (handled.isEmpty() || dice.percent(35)) {
            text.reopen("finally");
            if (handled.equals("RuntimeException")) {
                block(scope.nested(), 1, 2);
            } else {
                // Nothing here may throw or jump, or it would hide an exception that has not been noted.
                Program.Output output = dice.pick(program.outputs());
                text.line("%s[%s] %s;", output.first(), output.layout().formatted("1"),
                        output.type() == Primitive.BOOLEAN ? "^= true" : "+= 1");
            }
        }
        text.close();
    }

    private String condition(Scope scope) {
        return expressions(scope, dice.percent(35)).of(Primitive.BOOLEAN, dice.between(1, 2));
    }

    private String value(Scope scope, Variable variable) {
        return expressions(scope, variable.uniform()).of(variable.type(), dice.between(1, 3));
    }

    private Expressions expressions(Scope scope, boolean uniform) {
        return new Expressions(dice, program, scope, uniform);
    }
}
