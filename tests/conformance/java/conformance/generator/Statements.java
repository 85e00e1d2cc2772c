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
        while (budget > 0) {
            statement(scope);
        }
    }

    void declaration(Scope scope) {
        Variable variable = new Variable(program.newName("v"), dice.type(), Role.LOCAL, dice.percent(30));
        text.line("%s %s = %s;", variable.type(), variable.name(), value(scope, variable));
        scope.declare(variable);
    }

    private void block(Scope scope) {
        for (int count = dice.between(1, 4); count > 0; count--) {
            statement(scope);
        }
    }

    private void statement(Scope scope) {
        budget--;
        boolean mayNest = budget > 0 && scope.depth() < MAX_DEPTH;
        int choice = dice.between(0, mayNest ? 99 : 59);
        if (choice < 28) {
            assignment(scope);
        } else if (choice < 42) {
            store(scope);
        } else if (choice < 47) {
            declaration(scope);
        } else if (choice < 51) {
            swap(scope);
        } else if (choice < 60) {
            jump(scope);
        } else if (choice < 73) {
            conditional(scope);
        } else if (choice < 87 && scope.loops().size() < MAX_LOOP_DEPTH) {
            loop(scope);
        } else if (choice < 93) {
            switchStatement(scope);
        } else {
            tryStatement(scope);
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
        boolean returns = scope.loops().isEmpty() || dice.percent(15);
        if (returns && scope.depth() == 0) {
            assignment(scope);
            return;
        }
        // A return that most items take would leave the rest of the kernel untested.
        text.open("if (%s)", condition(scope) + (returns ? " && " + condition(scope) : ""));
        if (dice.percent(40)) {
            assignment(scope);
        }
        if (!returns) {
            text.line("%s %s;", dice.pick("break", "continue"), dice.pick(scope.loops()));
        } else if (scope.result() == null) {
            text.line("return;");
        } else {
            text.line("return %s;", expressions(scope, dice.percent(30)).of(scope.result(), 1));
        }
        text.close();
    }

    private void conditional(Scope scope) {
        text.open("if (%s)", condition(scope));
        block(scope.nested());
        if (dice.percent(50)) {
            text.reopen("else");
            block(scope.nested());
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
        block(scope.inLoop(label, counter));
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
        if (dice.percent(85)) {
            statement(scope.nested());
        }
        if (dice.percent(65)) {
            text.line("break;");
        }
        text.close();
    }

    /** The handler notes the exception, which is how the test knows that the item had to leave the device. */
    private void tryStatement(Scope scope) {
        text.open("try");
        Scope guarded = scope.inTry();
        block(guarded);
        Variable target = dice.pick(guarded.variables(Role.LOCAL));
        text.line("%s %s %s;", target.name(), assignmentOperator(target.type()),
                expressions(guarded, target.uniform()).mayFail(target.type(), 1));
        text.reopen("catch (" + dice.pick("RuntimeException", "RuntimeException", "IndexOutOfBoundsException") + " "
                + "e" + scope.depth() + ")");
        text.line("note(caught, i, e%d);", scope.depth());
        statement(scope.nested());
        if (dice.percent(35)) {
            // Nothing here may throw, or it would hide an exception that has not been noted.
            text.reopen("finally");
            Program.Output output = dice.pick(program.outputs());
            text.line("%s %s;", output.element("1"), output.type() == Primitive.BOOLEAN ? "^= true" : "+= 1");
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
