package conformance.operators;

import conformance.harness.Primitive;
import java.util.List;
import java.util.stream.Stream;

/** The type of an operand, and the values to try. */
record Operand(Primitive type, List<Object> values) {
    static Operand any(Primitive type) {
        return new Operand(type, type.edges());
    }

    Operand nonZero() {
        return new Operand(type, values.stream().filter(value -> ((Number) value).longValue() != 0).toList());
    }

    Operand and(Object... more) {
        return new Operand(type, Stream.concat(values.stream(), Stream.of(more)).distinct().toList());
    }

    Operand first(int count) {
        return slice(0, count);
    }

    Operand slice(int start, int count) {
        return new Operand(type, values.subList(start, Math.min(start + count, values.size())));
    }
}
