package conformance.operators;

import conformance.harness.Primitive;
import java.util.List;

/** Expressions in the operands {@code a}, {@code b} and {@code c}, none of which may throw. */
record Table(String name, Primitive result, List<Operand> operands, List<String> expressions) {
    Table(String name, Primitive result, List<Operand> operands, String... expressions) {
        this(name, result, operands, List.of(expressions));
    }
}
