package conformance.operators;

import conformance.harness.Inputs;
import gpujit.Kernel;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A kernel that evaluates a table's expressions on every combination of its operands' values, each operand in one form.
 *
 * <p>Varying operands are combined across work items, uniform ones in loops, and the rest line by line. The output
 * has a row for each expression in each turn of those loops and lines, and a column for each work item.
 */
final class OperatorKernel {
    private static final int WIDEST_GROUP = 64;
    private static final int TAIL = 11;

    /** By the number of unrolled operands: how many values each tries in all, and how many in one kernel. */
    private static final int[] UNROLLED_IN_ALL = {0, Integer.MAX_VALUE, 8, 6};
    private static final int[] UNROLLED_AT_ONCE = {0, 12, 4, 3};

    private final Table table;
    private final List<Form> forms;
    private final List<Operand> operands;
    private final List<Integer> varying;
    private final List<Integer> uniform;
    private final List<Integer> unrolled;

    private OperatorKernel(Table table, List<Form> forms, List<Operand> operands) {
        this.table = table;
        this.forms = forms;
        this.operands = operands;
        varying = operandNumbers().filter(k -> forms.get(k) == Form.VARYING).boxed().toList();
        uniform = operandNumbers().filter(k -> forms.get(k) == Form.UNIFORM).boxed().toList();
        unrolled = operandNumbers().filter(k -> forms.get(k).isUnrolled()).boxed().toList();
    }

    /** The kernels that between them cover a table in these forms. */
    static List<OperatorKernel> covering(Table table, List<Form> forms) {
        int unrolledCount = (int) forms.stream().filter(Form::isUnrolled).count();
        List<List<Operand>> shares = List.of(List.of());
        for (int k = 0; k < forms.size(); k++) {
            Operand operand = table.operands().get(k);
            int inAll = operand.values().size();
            int atOnce = inAll;
            if (forms.get(k).isUnrolled()) {
                inAll = Math.min(inAll, UNROLLED_IN_ALL[unrolledCount]);
                atOnce = UNROLLED_AT_ONCE[unrolledCount];
            }
            List<List<Operand>> longer = new ArrayList<>();
            for (List<Operand> share : shares) {
                for (int start = 0; start < inAll; start += atOnce) {
                    longer.add(new ArrayList<>(share));
                    longer.get(longer.size() - 1).add(operand.slice(start, atOnce));
                }
            }
            shares = longer;
        }
        return shares.stream().map(share -> new OperatorKernel(table, forms, share)).toList();
    }

    /** Every combination falls in a full group, and the first few come again in the tail. */
    int itemCount() {
        return (combinations(varying) + WIDEST_GROUP - 1) / WIDEST_GROUP * WIDEST_GROUP + TAIL;
    }

    String source(String className) {
        String parameters = join(k -> operands.get(k).type() + " " + name(k));
        StringBuilder text = new StringBuilder("public final class " + className + " {\n");
        text.append("public static gpujit.Kernel build(%s[] out, %s) {\n"
                .formatted(table.result(), join(k -> operands.get(k).type() + "[] " + name(k))));
        operandNumbers().filter(k -> forms.get(k) == Form.CAPTURED).forEach(k -> IntStream.range(0, valueCount(k))
                .forEach(v -> text.append("var %s%d = %s[%d];\n".formatted(name(k), v, name(k), v))));
        text.append("return i -> {\nint row = 0;\n");
        for (int k : uniform) {
            text.append("for (int j%d = 0; j%d < %s.length; j%d++)\n".formatted(k, k, name(k), k));
        }
        text.append("{\n");
        for (int line = 0; line < combinations(unrolled); line++) {
            int combination = line;
            text.append("row = evaluate(out, row, i, %s);\n".formatted(join(k -> argument(k, combination))));
        }
        text.append("}\n};\n}\n");
        text.append("static int evaluate(%s[] out, int row, int i, %s) {\n".formatted(table.result(), parameters));
        for (int e = 0; e < table.expressions().size(); e++) {
            text.append("out[row++ * %d + i] = expression%d(%s);\n".formatted(itemCount(), e, join(this::name)));
        }
        text.append("return row;\n}\n");
        for (int e = 0; e < table.expressions().size(); e++) {
            text.append("static %s expression%d(%s) { return %s; }\n"
                    .formatted(table.result(), e, parameters, table.expressions().get(e)));
        }
        return text.append("}\n").toString();
    }

    /** Makes the inputs, and the kernel from the class that {@link #source} became. */
    Kernel build(Inputs in, Class<?> compiled) {
        int rows = combinations(uniform) * combinations(unrolled) * table.expressions().size();
        List<Object> arrays = new ArrayList<>();
        arrays.add(in.track(table.result().newArray(rows * itemCount()), this::describeOutput));
        operandNumbers().forEach(k -> arrays.add(in.track(operandArray(k))));
        Method build = Arrays.stream(compiled.getMethods()).filter(m -> m.getName().equals("build")).findAny().get();
        try {
            return (Kernel) build.invoke(null, arrays.toArray());
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private Object operandArray(int k) {
        boolean perItem = forms.get(k) == Form.VARYING;
        Object array = operands.get(k).type().newArray(perItem ? itemCount() : valueCount(k));
        for (int i = 0; i < Array.getLength(array); i++) {
            Array.set(array, i, operands.get(k).values().get(perItem ? choice(k, varying, i) : i));
        }
        return array;
    }

    private String argument(int k, int line) {
        return switch (forms.get(k)) {
            case VARYING -> name(k) + "[i]";
            case UNIFORM -> name(k) + "[j" + k + "]";
            case STRIDED -> converted(k, "i - 21");
            case WRAPPING -> converted(k, "3 * i + (Integer.MAX_VALUE - 61)");
            case CAPTURED -> name(k) + choice(k, unrolled, line);
            case CONSTANT -> literal(k, unrolled, line);
        };
    }

    private String converted(int k, String expression) {
        String type = operands.get(k).type().toString();
        return type.equals("boolean") ? expression + " < 0" : "(" + type + ") (" + expression + ")";
    }

    private String describeOutput(int index) {
        int item = index % itemCount();
        int row = index / itemCount();
        int turn = row / table.expressions().size();
        String values = join(k -> name(k) + " = " + switch (forms.get(k)) {
            case VARYING -> literal(k, varying, item);
            case UNIFORM -> literal(k, uniform, turn / combinations(unrolled));
            case STRIDED, WRAPPING -> argument(k, 0);
            case CAPTURED, CONSTANT -> literal(k, unrolled, turn);
        });
        return table.expressions().get(row % table.expressions().size()) + " with " + values + ", i = " + item;
    }

    private String literal(int k, List<Integer> group, int combination) {
        return operands.get(k).type().literal(operands.get(k).values().get(choice(k, group, combination)));
    }

    /** Which value operand {@code k} has in one of its group's combinations. The last operand changes fastest. */
    private int choice(int k, List<Integer> group, int combination) {
        return combination / combinations(group.subList(group.indexOf(k) + 1, group.size())) % valueCount(k);
    }

    private int combinations(List<Integer> group) {
        return group.stream().mapToInt(this::valueCount).reduce(1, Math::multiplyExact);
    }

    private int valueCount(int k) {
        return operands.get(k).values().size();
    }

    private String name(int k) {
        return Character.toString('a' + k);
    }

    private IntStream operandNumbers() {
        return IntStream.range(0, forms.size());
    }

    private String join(IntFunction<String> forOperand) {
        return operandNumbers().mapToObj(forOperand).collect(Collectors.joining(", "));
    }
}
