package conformance.generator;

/**
 * Writes a random {@link Things.Body}, whose objects merge, loop, alias, escape and are live at deopts.
 *
 * <p>It never throws. Each kernel has its own odds for each feature, since one that does everything leaves all of its
 * objects on the heap.
 */
final class ObjectKernelGenerator {
    private static final int HELPERS = 2;

    private final Dice dice;
    private final SourceText text = new SourceText();
    private final int escapes;
    private final int mutables;
    private final int oldObjects;
    private final int arrays;
    private final int recursion;
    /** The method being written, which may call only those with lower numbers unless it recurs. */
    private int method;
    private int loops;

    private ObjectKernelGenerator(long seed) {
        dice = new Dice(seed);
        escapes = odds(15);
        mutables = odds(40);
        oldObjects = odds(25);
        arrays = odds(15);
        recursion = odds(100);
    }

    static String className(long seed) {
        return "Objects" + seed;
    }

    static String source(long seed) {
        return new ObjectKernelGenerator(seed).write(className(seed));
    }

    private int odds(int most) {
        return dice.percent(40) ? 0 : dice.between(1, most);
    }

    private String write(String name) {
        text.line("import static conformance.generator.Things.*;");
        text.open("public class %s implements Body", name);
        for (method = 0; method < HELPERS; method++) {
            text.open("static Thing helper%d(Item item, int i, int depth, int x0, Thing t0, Cell c0)", method);
            body(dice.between(1, 3));
            text.line("return %s;", thing(2));
            text.close();
        }
        text.line("public gpujit.Kernel over(Item[] items) { return i -> run(items[i], i); }");
        text.open("static void run(Item item, int i)");
        text.line("int depth = 2, x0 = i;");
        text.line("Thing t0 = %s;", dice.percent(oldObjects) ? "item.slots[i & 3]" : "new Leaf(i, 2)");
        text.line("Cell c0 = %s;", dice.percent(oldObjects) ? "item.cell" : "new Cell(i, null)");
        body(dice.between(3, 7));
        text.line("item.leaveIf(i == 5, 0);");
        text.line("item.note(x0 + 3 * x1 + 5 * numberOf(t0) + 7 * numberOf(t1) + 11 * numberOf(innerOf(t2)));");
        text.line("item.note(c0.number + 3 * c1.number() + (t0 == t1 ? 5 : 0) + (t1 == t2 ? 7 : 0));");
        text.close();
        text.close();
        return text.toString();
    }

    private void body(int statements) {
        text.line("int x1 = i * 7 >> 2;");
        text.line("Thing t1 = null, t2 = t0;");
        text.line("Cell c1 = %s;", dice.pick("c0", "new Cell(x1, t0)"));
        text.line("int[] ints = %s;", dice.pick("new int[4]", "{x0, x1, 2, 3}", "new int[4 + (i & 1)]"));
        text.line("Thing[] things = new Thing[4];");
        block(statements, 2);
    }

    private void block(int statements, int nesting) {
        for (int statement = 0; statement < statements; statement++) {
            if (nesting > 0 && dice.percent(35)) {
                compound(nesting - 1);
            } else {
                text.line("%s;", simple());
            }
        }
    }

    private void compound(int nesting) {
        if (dice.percent(55)) {
            text.open("if (%s)", condition(1));
            block(dice.between(1, 2), nesting);
            if (dice.percent(50)) {
                text.reopen("else");
                block(dice.between(1, 2), nesting);
            } else if (method < HELPERS && dice.percent(30)) {
                text.line("return %s;", thing(1));
            }
        } else {
            text.open("for (int k%d = %s; k%1$d > 0; k%1$d--)", loops++, dice.pick("2", "i % 3", "x0 & 3"));
            block(dice.between(1, 2), nesting);
            if (dice.percent(40)) {
                text.line("if (%s) %s;", condition(1), dice.pick("break", "continue"));
                block(1, 0);
            }
        }
        text.close();
    }

    private String simple() {
        if (dice.percent(escapes)) {
            return dice.pick("item.slots[" + index() + "]", "item.cell.inner") + " = " + thing(1);
        }
        if (dice.percent(arrays)) {
            return dice.pick("ints[" + index() + "] += " + number(1), "things[" + index() + "] = " + thing(1));
        }
        if (dice.percent(mutables)) {
            return dice.pick(cell(1) + ".number += " + number(1), cell(1) + ".inner = " + thing(1),
                    dice.pick("c0", "c1") + " = " + cell(2));
        }
        return switch (dice.between(0, 5)) {
            case 0 -> dice.pick("x0", "x1") + " += " + number(2);
            case 1 -> "item.note(" + number(2) + ")";
            case 2 -> leave("0");
            default -> dice.pick("t0", "t1", "t2") + " = " + thing(2);
        };
    }

    private String leave(String value) {
        return "item.leaveIf((i + x0) % 23 == " + dice.between(0, 22) + ", " + value + ")";
    }

    private String index() {
        return dice.pick("0", "1", "i & 3", "x0 & 3");
    }

    private String condition(int depth) {
        return switch (dice.between(0, 6)) {
            case 0 -> "(Object) " + thing(depth - 1) + " == " + thing(depth - 1);
            case 1 -> dice.pick("t0", "t1", "t2") + dice.pick(" == null", " instanceof Leaf", " instanceof Cell");
            case 2 -> "(" + number(depth) + " & 2) == 0";
            case 3 -> "depth == 1";
            default -> "(i & " + (1 << dice.between(0, 5)) + ") == 0";
        };
    }

    private String number(int depth) {
        if (depth <= 0) {
            return dice.percent(arrays) ? "ints[" + index() + "]" : dice.pick("i", "x0", "x1", "3");
        }
        return switch (dice.between(0, 7)) {
            case 0 -> leave(number(depth - 1));
            case 1 -> "item.note(" + number(depth - 1) + ")";
            case 2 -> dice.percent(mutables) ? cell(depth - 1) + dice.pick(".number", ".number()") : number(0);
            case 3 -> "(" + number(depth - 1) + dice.pick(" + ", " ^ ") + number(depth - 1) + ")";
            default -> "numberOf(" + thing(depth - 1) + ")";
        };
    }

    private String thing(int depth) {
        if (dice.percent(mutables / 2)) {
            return cell(depth);
        }
        if (depth <= 0) {
            return dice.percent(oldObjects) ? "item.slots[" + index() + "]"
                    : dice.percent(arrays) ? "things[" + index() + "]" : dice.pick("t0", "t1", "t2");
        }
        return switch (dice.between(0, 9)) {
            case 0, 1 -> "new Leaf(" + number(depth - 1) + ", " + number(depth - 1) + ")";
            case 2 -> "new Wrapper(" + thing(depth - 1) + ", " + number(depth - 1) + ")";
            case 3 -> "new Frozen(" + number(depth - 1) + ", " + thing(depth - 1) + ")";
            case 4 -> "innerOf(" + thing(depth - 1) + ")";
            case 5 -> "(" + condition(depth - 1) + " ? " + thing(depth - 1) + " : "
                    + dice.pick("null", thing(depth - 1)) + ")";
            case 6 -> "throughLambda(" + thing(depth - 1) + ", " + thing(depth - 1) + ", " + number(0) + ")";
            case 7, 8 -> call(depth - 1);
            default -> thing(0);
        };
    }

    private String call(int depth) {
        String arguments = number(depth) + ", " + thing(depth) + ", " + cell(depth);
        if (dice.percent(recursion)) {
            int callee = dice.between(0, HELPERS - 1);
            return "(depth > 0 ? helper" + callee + "(item, i, depth - 1, " + arguments + ") : t0)";
        }
        return method == 0 ? thing(depth)
                : "helper" + dice.between(0, method - 1) + "(item, i, depth, " + arguments + ")";
    }

    private String cell(int depth) {
        if (depth <= 0) {
            return dice.percent(oldObjects) ? "item.cell" : dice.pick("c0", "c1");
        }
        return switch (dice.between(0, 4)) {
            case 0 -> dice.pick("new Cell(", "new CountingCell(") + number(depth - 1) + ", " + thing(depth - 1) + ")";
            case 1 -> "cellOr(" + thing(depth - 1) + ", " + cell(depth - 1) + ")";
            case 2 -> "(" + condition(depth - 1) + " ? " + cell(depth - 1) + " : " + cell(depth - 1) + ")";
            default -> cell(0);
        };
    }
}
