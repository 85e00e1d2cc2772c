package conformance.generator;

import conformance.generator.Listing.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes a {@link Listing} such as javac never would. Values stay on the stack through branches, switches and loops,
 * blocks lie out of order, and a loop may have two entries.
 */
final class BytecodeGenerator {
    private static final int MAX_DEPTH = 3;

    /** A label that a jump may go to, and the types that the stack has there. */
    private record Target(String label, String stack) {
    }

    private final Dice dice;
    private final Operands code;
    private final List<Target> targets = new ArrayList<>(List.of(new Target("exit", "")));
    private final List<String> outOfLine = new ArrayList<>();
    private int labels;
    private int depth;

    private BytecodeGenerator(Dice dice) {
        this.dice = dice;
        code = new Operands(dice);
    }

    static String listing(Dice dice, String className) {
        return new BytecodeGenerator(dice).write();
    }

    private String write() {
        boolean catches = dice.percent(40);
        List<String> body = new ArrayList<>();
        code.divert(body);
        code.emit(catches ? "catch start handler handler; start:; nop" : "start:");
        block(8, 25, "");
        code.emit("goto exit");
        body.addAll(outOfLine);
        if (catches) {
            code.emit("handler:; " + Operands.array(Parameter.CAUGHT) + "; swap; iload " + Operands.ITEM + "; swap; "
                    + "invokestatic conformance/harness/Inputs note ([Ljava/lang/Throwable;ILjava/lang/Throwable;)V");
        }
        code.emit("exit:");
        code.storeResults();
        code.emit("return");
        List<String> lines = new ArrayList<>();
        code.divert(lines);
        code.initialiseVariables();
        lines.addAll(body);
        return String.join("\n", lines) + "\n";
    }

    /** Leaves {@code types} on the stack, unless that is null. */
    private void block(int least, int most, String types) {
        depth++;
        dice.repeat("statement", least, most, this::statement);
        depth--;
        if (types != null) {
            code.reshape(types);
        }
    }

    private void statement() {
        int nest = depth <= MAX_DEPTH ? 1 : 0;
        switch (dice.choose(800, depth > 1 ? 60 : 4, 70 * nest, 50 * nest, 25 * nest, 20 * nest, 4 * nest)) {
            case 0 -> code.step();
            case 1 -> jump();
            case 2 -> conditional();
            case 3 -> loop(false);
            case 4 -> switchStatement();
            case 5 -> detour();
            default -> loop(true);
        }
    }

    private String newLabel() {
        return "L" + labels++;
    }

    /** Leaves the stack as it was. */
    private void branch(String label) {
        String relation = dice.pick("eq", "ne", "lt", "ge", "gt", "le");
        char type = "IIIJFDA".charAt(dice.between(0, 6));
        if (!dice.percent(60)) {
            code.emit("iload " + Operands.ITEM + "; ldc I " + dice.pick(1, 6, 16, 64) + "; iand; ifeq " + label);
            return;
        }
        code.push(type);
        code.push(type);
        String test = switch (type) {
            case 'I' -> "if_icmp" + relation;
            case 'A' -> dice.pick("if_acmpeq", "if_acmpne", "pop; ifnonnull");
            case 'J' -> "lcmp; if" + relation;
            default -> Operands.prefix(type) + dice.pick("cmpl", "cmpg") + "; if" + relation;
        };
        code.emit(test + " " + label, 2, "");
    }

    private void jump() {
        Target target = dice.pick(targets);
        String here = code.stack();
        if (here.equals(target.stack())) {
            branch(target.label());
            return;
        }
        String stays = newLabel();
        branch(stays);
        if (dice.percent(5)) {
            code.emit("return");
        } else {
            code.reshape(target.stack());
            code.emit("goto " + target.label());
        }
        code.assume(here);
        code.emit(stays + ":");
    }

    private void conditional() {
        String before = code.stack();
        String otherwise = newLabel();
        String end = newLabel();
        branch(otherwise);
        block(1, 4, null);
        String after = code.stack();
        code.emit("goto " + end + "; " + otherwise + ":");
        code.assume(before);
        block(0, 3, after);
        code.emit(end + ":");
    }

    private void loop(boolean hasTwoEntries) {
        int counter = Operands.FIRST_FREE_LOCAL + depth;
        String carried = code.stack();
        String top = newLabel();
        String side = newLabel();
        List<Target> own = List.of(new Target(newLabel(), carried), new Target(newLabel(), carried));
        String next = own.get(0).label();
        code.emit(dice.pick("ldc I 2", "iload " + Operands.ITEM + "; ldc I 3; iand",
                Operands.array(Parameter.FIRST) + "; arraylength; ldc I 7; iand") + "; istore " + counter);
        if (hasTwoEntries) {
            branch(side);
        } else if (dice.percent(50)) {
            code.emit("goto " + next);
        }
        code.emit(top + ":");
        targets.addAll(own);
        block(1, 5, carried);
        if (hasTwoEntries) {
            code.emit(side + ":");
            block(0, 3, carried);
        }
        targets.removeAll(own);
        code.emit(next + ":; iinc " + counter + " -1; iload " + counter + "; ifge " + top);
        code.emit(own.get(1).label() + ":");
    }

    /** Some keys share a label, and an arm may fall into the next. */
    private void switchStatement() {
        String carried = code.stack();
        List<String> arms = List.of(newLabel(), newLabel(), newLabel());
        int lowest = dice.pick(0, -2, Integer.MIN_VALUE, Integer.MAX_VALUE - 3);
        boolean isDense = dice.percent(50);
        code.push('I');
        code.emit("ldc I 7; iand; ldc I " + (lowest - 2) + "; iadd; "
                + (isDense ? "tableswitch " + dice.pick(arms) + " " + lowest : "lookupswitch " + dice.pick(arms))
                + IntStream.range(0, 4).mapToObj(key -> " " + (isDense ? "" : lowest + key + ":")
                        + (key < arms.size() ? arms.get(key) : dice.pick(arms))).collect(Collectors.joining()), 1, "");
        String end = newLabel();
        for (String arm : arms) {
            code.emit(arm + ":");
            block(0, 2, carried);
            code.emit(dice.percent(60) ? "goto " + end : "nop");
        }
        code.emit(end + ":");
    }

    private void detour() {
        String away = newLabel();
        String back = newLabel();
        code.emit("goto " + away);
        List<String> lines = new ArrayList<>();
        List<String> inLine = code.divert(lines);
        code.emit(away + ":");
        block(1, 4, null);
        code.emit("goto " + back);
        outOfLine.addAll(lines);
        code.divert(inLine);
        code.emit(back + ":");
    }
}
