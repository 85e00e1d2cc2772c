package conformance.generator;

import java.util.stream.Stream;

/**
 * Writes a kernel over {@link Things}, whose objects merge, loop, alias, escape and are live at deopts.
 *
 * <p>Each kernel has its own odds for each feature, since one that does everything leaves all of its objects on the
 * heap.
 */
final class ObjectKernelGenerator {
    private static final int ITEMS = 75;

    private final Dice dice;
    private final SourceText text = new SourceText();
    private final int escapes;
    private final int mutables;
    private final int oldObjects;
    private final int arrays;
    private final int recursion;
    private final int library;
    private final int failures;
    private final int monitors;
    /** The method being written, which may call only those with lower numbers unless it recurs. */
    private int method;
    private boolean isInHelper = true;
    private boolean isInMonitor;
    private int names;

    private ObjectKernelGenerator(Dice dice) {
        this.dice = dice;
        escapes = odds(15);
        mutables = odds(40);
        oldObjects = odds(25);
        arrays = odds(15);
        recursion = odds(100);
        library = odds(15);
        failures = odds(4);
        monitors = odds(10);
    }

    static String source(Dice dice, String className) {
        ObjectKernelGenerator generator = new ObjectKernelGenerator(dice);
        dice.repeat("helper", 1, 2, generator::writeHelper);
        generator.writeKernel();
        Captures captures = new Captures();
        captures.declare("Item[]", "items", () -> "items(" + ITEMS + ", in.caught())");
        SourceText call = new SourceText();
        call.line("calls.forEach(%d, Deopts.FAILURES_IF_ANY.excusing(\"call\", \"monitor\"), i -> run(items[i], i));",
                ITEMS);
        return captures.scenario(className, generator.text, call);
    }

    private int odds(int most) {
        int odds = dice.between(1, most);
        return dice.percent(60) ? odds : 0;
    }

    private void writeHelper() {
        text.open("static Thing helper%d(Item item, int i, int depth, int x0, Thing t0, Cell c0)", method);
        body(1, 2);
        text.line("return %s;", thing(2));
        text.close();
        method++;
    }

    private void writeKernel() {
        isInHelper = false;
        text.open("static void run(Item item, int i)");
        text.line("int depth = 2, x0 = i;");
        text.line("Thing t0 = %s;", dice.percent(oldObjects) ? "item.slots[i & 3]" : "new Leaf(i, 2)");
        text.line("Cell c0 = %s;", dice.percent(oldObjects) ? "item.cell" : "new Cell(i, null)");
        body(3, 6);
        Stream.of("leaveIf(i == 5, 0);", "item.note(x0 + 3 * x1);",
                "item.note(5 * numberOf(t0) + 7 * numberOf(t1) + 11 * numberOf(innerOf(t2)));",
                "item.note(c0.number + 3 * c1.number() + (t0 == t1 ? 5 : 0) + (t1 == t2 ? 7 : 0));")
                .forEach(ending -> dice.repeat("ending", 1, 1, () -> text.line(ending)));
        text.close();
    }

    private void body(int least, int most) {
        text.line("int x1 = i * 7 >> 2;");
        text.line("Thing t1 = null, t2 = t0;");
        text.line("Cell c1 = %s;", dice.pick("c0", "new Cell(x1, t0)"));
        String ints = dice.pick("new int[4]", "{x0, x1, 2, 3}", "new int[4 + (i & 1)]");
        if (arrays > 0) {
            text.line("int[] ints = %s;", ints);
            text.line("Thing[] things = new Thing[4];");
        }
        block(least, most, 2);
    }

    private void block(int least, int most, int nesting) {
        dice.repeat("statement", least, most, () -> {
            if (dice.percent(nesting > 0 ? 35 : 0)) {
                compound(nesting - 1);
            } else {
                text.line(simple() + ";");
            }
        });
    }

    private void compound(int nesting) {
        int name = names++;
        switch (dice.choose(55, 45, 8 * failures, isInMonitor ? 0 : monitors)) {
            case 0 -> {
                text.open("if (%s)", condition(1));
                block(1, 2, nesting);
                if (dice.percent(50)) {
                    text.reopen("else");
                    block(1, 2, nesting);
                } else if (dice.percent(isInHelper ? 30 : 0)) {
                    text.line("return %s;", thing(1));
                }
            }
            case 1 -> {
                text.open("for (int k%d = %s; k%1$d > 0; k%1$d--)", name, dice.pick("2", "i % 3", "x0 & 3"));
                block(1, 2, nesting);
                if (dice.percent(40)) {
                    text.line("if (%s) %s;", condition(1), dice.pick("break", "continue"));
                    block(1, 1, 0);
                }
            }
            case 2 -> {
                text.open("try");
                block(1, 2, nesting);
                text.line("x1 += %s;", mayFail(1));
                text.reopen("catch (RuntimeException e" + name + ")");
                text.line("item.handle(e%d);", name);
                block(0, 1, 0);
                text.reopen("finally");
                block(0, 1, 0);
            }
            default -> {
                text.open("synchronized (%s)", cell(1));
                isInMonitor = true;
                block(1, 2, nesting);
                isInMonitor = false;
            }
        }
        text.close();
    }

    private String simple() {
        return switch (dice.choose(45, 15, 15, 4, 2 * escapes, 2 * arrays, 2 * mutables)) {
            case 0 -> dice.pick("t0", "t1", "t2") + " = " + thing(2);
            case 1 -> dice.pick("x0", "x1") + " += " + number(2);
            case 2 -> "item.note(" + number(2) + ")";
            case 3 -> leave("0");
            case 4 -> dice.pick("item.cell.inner", "item.slots[" + index() + "]") + " = " + thing(1);
            case 5 -> switch (dice.choose(4, 4, 1)) {
                case 0 -> "ints[" + index() + "] += " + number(1);
                case 1 -> "things[" + index() + "] = " + thing(1);
                default -> dice.pick("ints = ints.clone()", "things = things.clone()",
                        "java.util.Arrays.fill(ints, x0)", "System.arraycopy(ints, i & 1, ints, x0 & 1, 3)",
                        "System.arraycopy(item.slots, 1, things, 0, 2)",
                        "ints = new int[][] {ints, new int[5]}[i & 1]", "ints = (new int[2][4])[x0 & 1]");
            };
            default -> switch (dice.between(0, 2)) {
                case 0 -> cell(1) + ".number += " + number(1);
                case 1 -> cell(1) + ".inner = " + thing(1);
                default -> dice.pick("c0", "c1") + " = " + cell(2);
            };
        };
    }

    private String leave(String value) {
        return "leaveIf((i + x0) % 47 == " + dice.between(0, 46) + ", " + value + ")";
    }

    private String index() {
        return dice.pick("0", "1", "i & 3", "x0 & 3");
    }

    private String condition(int depth) {
        return dice.part("condition", () -> switch (dice.choose(3, 1, 1, 1, 1)) {
            case 0 -> "(i & " + (1 << dice.between(0, 5)) + ") == 0";
            case 1 -> "(Object) " + thing(depth - 1) + " == " + thing(depth - 1);
            case 2 -> dice.pick("t0", "t1", "t2") + dice.pick(" == null", " instanceof Leaf", " instanceof Cell");
            case 3 -> "(" + number(depth) + " & 2) == 0";
            default -> "depth == 1";
        });
    }

    private String number(int depth) {
        int deep = depth > 0 ? 1 : 0;
        return dice.part("number", () -> switch (dice.choose(deep > 0 ? 0 : 100, deep > 0 ? 0 : arrays, 5 * deep,
                12 * deep, mutables * deep / 4, 12 * deep, 50 * deep, 2 * library * deep, failures * deep)) {
            case 0 -> dice.pick("i", "x0", "x1", "3");
            case 1 -> "ints[" + index() + "]";
            case 2 -> leave(number(depth - 1));
            case 3 -> "item.note(" + number(depth - 1) + ")";
            case 4 -> cell(depth - 1) + dice.pick(".number", ".number()");
            case 5 -> "(" + number(depth - 1) + dice.pick(" + ", " ^ ") + number(depth - 1) + ")";
            case 6 -> "numberOf(" + thing(depth - 1) + ")";
            case 7 -> dice.pick("((Integer) (# & 255) == (Integer) (x1 & 255) ? 1 : 0)", "((Long) (long) #).hashCode()",
                    "WORD.charAt(# & 7)", "WORD.indexOf('a' + (# & 15))", "colourOf(#).weight()",
                    "(switch (colourOf(#)) { case RED -> x0; case GREEN -> x1; })",
                    "(new Leaf(#, 2).equals(t0) ? 1 : 0)", "CONSTANTS.get(# & 1).number()")
                    .replace("#", number(depth - 1));
            default -> mayFail(depth - 1);
        });
    }

    /** One work item in eight meets a check that may fail. */
    private String mayFail(int depth) {
        String form = dice.pick("@.number()", "((Leaf) @).number()", "((Cell) @).number", "new int[#% 4].length",
                "numberOf(((Thing[]) new Cell[2])[i & 1] = @)", "numberOf(item.slots[#& 7])", "7 / (#& 1)");
        return "((i & 7) == " + dice.between(0, 7) + " ? "
                + (form.contains("@") ? form.replace("@", "((Thing) " + thing(depth) + ")")
                        : form.replace("#", number(depth) + " ")) + " : 0)";
    }

    private String thing(int depth) {
        int deep = depth > 0 ? 10 : 0;
        int shallow = depth > 0 ? 1 : 10;
        return dice.part("thing", () -> switch (dice.choose(10 * shallow, oldObjects * shallow / 10,
                arrays * shallow / 10, mutables / 2, 2 * deep, deep, deep, deep, deep, deep, 2 * deep)) {
            case 0 -> dice.pick("t0", "t1", "t2");
            case 1 -> "item.slots[" + index() + "]";
            case 2 -> "things[" + index() + "]";
            case 3 -> cell(depth);
            case 4 -> "new Leaf(" + number(depth - 1) + ", " + number(depth - 1) + ")";
            case 5 -> "new Wrapper(" + thing(depth - 1) + ", " + number(depth - 1) + ")";
            case 6 -> "new Frozen(" + number(depth - 1) + ", " + thing(depth - 1) + ")";
            case 7 -> "innerOf(" + thing(depth - 1) + ")";
            case 8 -> "(" + condition(depth - 1) + " ? " + thing(depth - 1) + " : "
                    + (dice.percent(50) ? thing(depth - 1) : "null") + ")";
            case 9 -> "throughLambda(" + thing(depth - 1) + ", " + thing(depth - 1) + ", " + number(0) + ")";
            default -> call(depth - 1);
        });
    }

    private String call(int depth) {
        boolean recurs = dice.percent(isInHelper ? recursion : 0);
        if (!recurs && method == 0) {
            return thing(depth);
        }
        String callee = "helper" + dice.between(0, recurs ? method : method - 1);
        String arguments = number(depth) + ", " + thing(depth) + ", " + cell(depth);
        return recurs ? "(depth > 0 ? " + callee + "(item, i, depth - 1, " + arguments + ") : t0)"
                : callee + "(item, i, depth, " + arguments + ")";
    }

    private String cell(int depth) {
        int deep = depth > 0 ? 50 : 0;
        return dice.part("cell", () -> switch (dice.choose(100, oldObjects, deep, deep, deep)) {
            case 0 -> dice.pick("c0", "c1");
            case 1 -> "item.cell";
            case 2 -> dice.pick("new Cell(", "new CountingCell(") + number(depth - 1) + ", " + thing(depth - 1) + ")";
            case 3 -> "cellOr(" + thing(depth - 1) + ", " + cell(depth - 1) + ")";
            default -> "(" + condition(depth - 1) + " ? " + cell(depth - 1) + " : " + cell(depth - 1) + ")";
        });
    }
}
